#include "tests/support/Mutation.h"

#include <QDir>

#include <iostream>

// Stands in for libFuzzer in any build: it gives a target its seeds, and seeded mutations of them.

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size);
extern "C" [[gnu::weak]] int LLVMFuzzerInitialize(int* argc, char*** argv);

int main(int argc, char** argv)
{
    QByteArrayList seeds;
    if (argc == 2) {
        for (const QFileInfo& entry : QDir(QFile::decodeName(argv[1])).entryInfoList(QDir::Files))
            if (QFile file(entry.filePath()); file.open(QIODevice::ReadOnly))
                seeds << file.readAll();
    }
    if (seeds.isEmpty()) {
        std::cerr << "Name a folder of seeds.\n";
        return 2;
    }
    if (LLVMFuzzerInitialize != nullptr)
        LLVMFuzzerInitialize(&argc, &argv);

    QRandomGenerator random(1);
    constexpr int mutations = 500;
    for (qsizetype round = 0; round < seeds.size() + mutations; ++round) {
        const QByteArray& seed = seeds[round % seeds.size()];
        const QByteArray input = round < seeds.size() ? seed : vitrine::test::mutated(seed, random);
        LLVMFuzzerTestOneInput(reinterpret_cast<const std::uint8_t*>(input.constData()), input.size());
    }
    return 0;
}

#pragma once

#include "core/checkpoint/Checkpoint.h"
#include "core/model/Forward.h"
#include "tests/core/checkpoint/Expected.h"

// For the cases in tests/fixtures/checkpoints, which are named as "group/case".
namespace vitrine::test {

inline std::filesystem::path ownFixture(const QString& name)
{
    return fixture("checkpoints/" + name).toStdU16String();
}

/// MinGW's std::filesystem::copy refuses a folder that exists.
inline void copyOwnFiles(const QString& name, const std::filesystem::path& folder)
{
    for (const auto& file : std::filesystem::directory_iterator(ownFixture(name)))
        if (file.is_regular_file())
            copy_file(file, folder / file.path().filename());
}

/// What the case's own library computed.
inline Matrix libraryAnswer(const QString& name, const std::string& value, const std::vector<int>& indices = {})
{
    const Expected expected(ownFixture(name.section('/', 0, 0) + ".safetensors"));
    return expected.matrix(name.section('/', 1).toStdString() + "." + value, indices);
}

inline float gapFromLibrary(const Model& model, const QString& name, std::optional<Size> size = std::nullopt)
{
    return largestGap(forward(model, fixtureInput(model, size)).logits, libraryAnswer(name, "logits"));
}

/// The flags that `work` asks for, each with its likeliest answer, as in "attention-heads=6 normalize=half".
template <typename Work>
QString askedBy(Work&& work)
{
    const std::optional<Error> error = errorOf(work);
    QStringList pairs;
    for (const Question& question : error ? error->questions() : Questions())
        pairs << QString::fromStdString(question.flag + '=' + question.likeliest);
    return error && pairs.isEmpty() ? error->what() : pairs.join(' ');
}

inline QString askedAbout(const std::filesystem::path& model, const LoadOptions& options = {})
{
    return askedBy([&] { describeModel(model, options); });
}

/// Empty if the model's warnings are these and no others, each given by a part of its text. Otherwise they are listed.
inline QString unexpectedWarnings(const Model& model, const QStringList& parts)
{
    QStringList texts;
    for (const Warning& warning : model.warnings)
        texts << QString::fromStdString(warning.text());
    const auto isSaidOnce = [&](const QString& part) { return texts.filter(part).size() == 1; };
    const bool agrees = texts.size() == parts.size() && std::all_of(parts.begin(), parts.end(), isSaidOnce);
    return agrees ? QString() : "The warnings were: " + texts.join('\n');
}

} // namespace vitrine::test

#define VERIFY_WARNINGS(model, ...)                                                                                    \
    do {                                                                                                               \
        const QString unexpected = vitrine::test::unexpectedWarnings(model, __VA_ARGS__);                              \
        QVERIFY2(unexpected.isEmpty(), qPrintable(unexpected));                                                        \
    } while (false)

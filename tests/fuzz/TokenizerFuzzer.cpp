#include "core/text/Tokenizer.h"
#include "tests/fuzz/Fuzzing.h"

#include <QTemporaryDir>

#include <algorithm>
#include <fstream>

// The input is a text for each kind of tokenizer; then CLIP's tokenizer.json if it starts with a brace, or else its
// merges.txt.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size)
{
    namespace fs = std::filesystem;
    using namespace vitrine;
    static const fs::path fixtures = VITRINE_FIXTURES "/tokenizers";
    static const auto clip = loadTokenizer(fixtures / "clip", TokenizerKind::BytePairs);
    static const auto siglip = loadTokenizer(fixtures / "siglip", TokenizerKind::SentencePieces);
    static const auto gemma = loadTokenizer(fixtures / "siglip2", TokenizerKind::Gemma);
    static const QTemporaryDir scratch;

    const std::string_view input(reinterpret_cast<const char*>(data), size);
    const auto check = [&](const Tokenizer& tokenizer) {
        constexpr int length = 32;
        const TokenizedText text = tokenizer.tokenize(input.substr(0, 400), length);
        const auto [lowest, highest] = std::ranges::minmax(text.ids);
        fuzz::require(text.ids.size() == length && lowest >= 0 && highest < tokenizer.vocabularySize(),
                      "the ids fill the length and are in the vocabulary");
        fuzz::require(!text.kept || text.pieces.size() == length, "only a text that fills the length is cut");
    };
    for (const Tokenizer* tokenizer : {clip.get(), siglip.get(), gemma.get()})
        check(*tokenizer);

    const fs::path folder = scratch.path().toStdString();
    if (!fs::exists(folder / "vocab.json"))
        fs::copy_file(fixtures / "clip-older/vocab.json", folder / "vocab.json");
    const fs::path file = folder / (input.starts_with('{') ? "tokenizer.json" : "merges.txt");
    std::ofstream(file, std::ios::binary) << input;
    fuzz::accepts([&] { check(*loadTokenizer(folder, TokenizerKind::BytePairs)); });
    fs::remove(file);
    return 0;
}

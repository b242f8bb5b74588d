#include "core/text/Tokenizer.h"

#include "core/base/FileSize.h"
#include "core/text/TokenizerFiles.h"
#include "core/text/Unicode.h"

#include <algorithm>
#include <array>
#include <cstdio>
#include <fstream>

namespace vitrine {
namespace {

std::string nameOfTokenizerPath(const std::filesystem::path& path)
{
    const std::u8string name = path.u8string();
    return {name.begin(), name.end()};
}

std::string readablePiece(const std::string& bytes)
{
    if (unicode::encoded(unicode::decoded(bytes)) == bytes)
        return bytes;
    std::string text;
    for (const unsigned char byte : bytes) {
        std::array<char, 8> code{};
        std::snprintf(code.data(), code.size(), byte < 0x80 ? "%c" : "<0x%02X>", byte);
        text += code.data();
    }
    return text;
}

} // namespace

TokenizedText Tokenizer::tokenize(std::string_view text, int length) const
{
    const Markers marks = markers();
    const int room = length - 1 - int(marks.start.has_value());
    if (text.size() > maximumTextBytes || room < 1)
        throw Error(Error::Code::Limit, "text", "The text is far longer than the model can read.", "Shorten it.");

    TokenizedText result;
    result.ids = split(text);
    if (std::ssize(result.ids) > room) {
        result.ids.resize(room);
        std::string bytes;
        for (const int id : result.ids)
            bytes += bytesOfToken(id);
        result.kept = unicode::encoded(unicode::decoded(bytes));
    }
    result.hasUnknown = std::ranges::count(result.ids, marks.unknown) > 0;

    if (marks.start)
        result.ids.insert(result.ids.begin(), *marks.start);
    result.ids.push_back(marks.end);
    for (const int id : result.ids)
        result.pieces.push_back(readablePiece(bytesOfToken(id)));
    result.ids.resize(length, marks.padding);
    return result;
}

Error brokenTokenizer(const std::filesystem::path& file, const std::string& reason)
{
    return {Error::Code::Model, nameOfTokenizerPath(file), "The tokenizer's file is broken: " + reason + '.',
            "Download or save the model again."};
}

std::string readTokenizerFile(const std::filesystem::path& file)
{
    std::error_code failed;
    const std::uintmax_t size = fileSize(file, failed);
    if (!failed && size > (16 << 20))
        throw brokenTokenizer(file, "it is over the limit of 16 MB");
    std::string bytes(failed ? 0 : size, '\0');
    if (failed || !std::ifstream(file, std::ios::binary).read(bytes.data(), std::ssize(bytes)))
        throw brokenTokenizer(file, "it cannot be read");
    return bytes;
}

std::vector<Config> addedTokensBeside(const std::filesystem::path& file)
{
    const std::filesystem::path added = file.parent_path() / "added_tokens.json";
    std::error_code unknown;
    return std::filesystem::is_regular_file(added, unknown) ? Config::read(added).members() : std::vector<Config>();
}

bool hasTokenizer(const std::filesystem::path& folder)
{
    std::error_code unknown;
    return std::ranges::any_of(
        std::array{"tokenizer.json", "vocab.json", "spiece.model", "tokenizer.model"},
        [&](const char* name) { return std::filesystem::is_regular_file(folder / name, unknown); });
}

std::unique_ptr<Tokenizer> loadTokenizer(const std::filesystem::path& folder, TokenizerKind kind)
{
    const auto has = [&](const char* name) {
        std::error_code unknown;
        return std::filesystem::is_regular_file(folder / name, unknown);
    };
    const bool isClip = kind == TokenizerKind::BytePairs;
    if (isClip && has("tokenizer.json"))
        return readBytePairs(folder / "tokenizer.json");
    if (isClip && has("vocab.json") && has("merges.txt"))
        return readBytePairs(folder / "vocab.json", folder / "merges.txt");
    if (!isClip && has("spiece.model"))
        return readSentencePieces(folder / "spiece.model", TextCleaning::LowerCaseAndPlain);
    if (!isClip && has("tokenizer.model"))
        return readSentencePieces(folder / "tokenizer.model", TextCleaning::LowerCase);

    const std::string missing = isClip                         ? "tokenizer.json, or vocab.json with merges.txt"
                                : kind == TokenizerKind::Gemma ? "tokenizer.model"
                                                               : "spiece.model";
    throw Error(Error::Code::Model, nameOfTokenizerPath(folder),
                "The model cannot read words, since its tokenizer's file is missing: " + missing + '.',
                "Copy it into this folder from the published model, or download the model again.");
}

} // namespace vitrine

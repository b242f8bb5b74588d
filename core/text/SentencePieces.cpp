// SigLIP's and SigLIP 2's tokenizers (Kudo and Richardson 2018).

#include "core/text/TokenizerFiles.h"
#include "core/text/Unicode.h"

#include <sentencepiece_processor.h>

#include <algorithm>

namespace vitrine {
namespace {

/// SentencePiece writes a space as this.
constexpr char32_t spaceSign = 0x2581;

/// No ASCII punctuation, and one space between words.
std::string withPlainWords(std::string_view text)
{
    constexpr std::u32string_view punctuation = UR"(!"#$%&'()*+,-./:;<=>?@[\]^_`{|}~)";
    std::u32string plain;
    bool isParted = false;
    for (const char32_t character : unicode::decoded(text)) {
        const bool isSeparator = character >= 0x1C && character <= 0x1F; // Spaces to Python, and not to Unicode.
        if (isSeparator || character == spaceSign || unicode::categoryOf(character) == unicode::Category::Space) {
            isParted = !plain.empty();
        } else if (punctuation.find(character) == std::u32string_view::npos) {
            plain.append(isParted ? 1 : 0, U' ').push_back(character);
            isParted = false;
        }
    }
    return unicode::encoded(plain);
}

class SentencePieceTokenizer : public Tokenizer {
public:
    SentencePieceTokenizer(const std::filesystem::path& file, TextCleaning cleaning)
        : m_file(file), m_cleaning(cleaning)
    {
        if (!m_pieces.LoadFromSerializedProto(readTokenizerFile(file)).ok())
            throw brokenTokenizer(file, "it is not a SentencePiece model");
        if (m_pieces.eos_id() < 0)
            throw brokenTokenizer(file, "it has no end token");
        for (const Config& token : addedTokensBeside(file)) {
            if (token.integer(0, 0, 1 << 30) >= m_pieces.GetPieceSize())
                token.refuse("is a token that was added to SentencePiece's, which is not supported");
        }
    }

    int vocabularySize() const override { return m_pieces.GetPieceSize(); }

private:
    Markers markers() const override
    {
        const bool padsWithEnd = m_cleaning == TextCleaning::LowerCaseAndPlain || m_pieces.pad_id() < 0;
        return {{}, m_pieces.eos_id(), padsWithEnd ? m_pieces.eos_id() : m_pieces.pad_id(), m_pieces.unk_id()};
    }

    std::vector<int> split(std::string_view text) const override
    {
        const std::string clean = m_cleaning == TextCleaning::LowerCase ? unicode::lowerCaseByCharacter(text)
                                                                        : withPlainWords(unicode::lowerCase(text));
        std::vector<int> ids;
        if (!m_pieces.Encode(clean, &ids).ok())
            throw brokenTokenizer(m_file, "it cannot split a text");
        return ids;
    }

    std::string bytesOfToken(int id) const override
    {
        const std::string& piece = m_pieces.IdToPiece(id);
        if (m_pieces.IsByte(id)) // "<0xE2>"
            return {char(std::stoi(piece.substr(3, 2), nullptr, 16))};
        std::u32string characters = unicode::decoded(piece);
        std::ranges::replace(characters, spaceSign, U' ');
        return unicode::encoded(characters);
    }

    std::filesystem::path m_file;
    TextCleaning m_cleaning;
    sentencepiece::SentencePieceProcessor m_pieces;
};

} // namespace

std::unique_ptr<Tokenizer> readSentencePieces(const std::filesystem::path& file, TextCleaning cleaning)
{
    return std::make_unique<SentencePieceTokenizer>(file, cleaning);
}

} // namespace vitrine

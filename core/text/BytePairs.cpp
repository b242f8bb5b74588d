// CLIP's tokenizer: byte-pair encoding (Sennrich et al. 2016) of each word's UTF-8 bytes.

#include "core/checkpoint/Config.h"
#include "core/text/TokenizerFiles.h"
#include "core/text/Unicode.h"

#include <algorithm>
#include <array>
#include <iterator>
#include <map>
#include <sstream>
#include <unordered_map>

namespace vitrine {
namespace {

constexpr std::string_view endOfWord = "</w>";

/// The vocabulary writes each byte as a printable character: its own if it has one, or else the next from 256 on.
constexpr std::array<char32_t, 256> byteCharacters = [] {
    std::array<char32_t, 256> characters{};
    char32_t spare = 256;
    for (char32_t byte = 0; byte < 256; ++byte) {
        const bool isPrintable = (byte > 32 && byte < 127) || (byte > 160 && byte != 173);
        characters[byte] = isPrintable ? byte : spare++;
    }
    return characters;
}();

/// The length of the word that `text` starts with: an English contraction, a run of letters, one digit, or a run of
/// anything else.
std::size_t firstWordLength(std::u32string_view text)
{
    for (const std::u32string_view contraction : {U"'s", U"'t", U"'re", U"'ve", U"'m", U"'ll", U"'d"})
        if (text.starts_with(contraction))
            return contraction.size();
    const unicode::Category category = unicode::categoryOf(text[0]);
    if (category == unicode::Category::Number)
        return 1;
    return std::ranges::find_if(text, [&](char32_t next) { return unicode::categoryOf(next) != category; }) -
           text.begin();
}

class BytePairTokenizer : public Tokenizer {
public:
    /// `vocabulary` maps each token to its id.
    explicit BytePairTokenizer(const Config& vocabulary)
    {
        if (!vocabulary.isObject())
            throw brokenTokenizer(vocabulary.file(), "it has no vocabulary of byte pairs");
        const std::vector<Config> entries = vocabulary.members();
        m_tokens.resize(entries.size());
        for (const Config& entry : entries) {
            const int id = entry.integer(0, 0, int(entries.size()) - 1);
            m_tokens[id] = entry.key();
            m_ids[entry.key()] = id;
        }
        m_start = idOf("<|startoftext|>", vocabulary.file());
        m_end = idOf("<|endoftext|>", vocabulary.file());
        for (std::size_t byte = 0; byte < byteCharacters.size(); ++byte) {
            const std::string token = unicode::encoded({&byteCharacters[byte], 1});
            m_byteIds[byte] = idOf(token, vocabulary.file());
            m_lastByteIds[byte] = idOf(token + std::string(endOfWord), vocabulary.file());
        }
    }

    /// Two tokens with a space between them. Merges that are added first are made first.
    void addMerge(const std::string& pair, const std::filesystem::path& file)
    {
        const std::size_t space = pair.find(' ');
        if (space == std::string::npos)
            throw brokenTokenizer(file, "a merge is not two tokens");
        const std::string left = pair.substr(0, space);
        const std::string right = pair.substr(space + 1);
        m_merges.try_emplace({idOf(left, file), idOf(right, file)},
                             Merge{int(m_merges.size()), idOf(left + right, file)});
    }

    /// A text that was added to the vocabulary later, and is one token wherever it stands.
    void addToken(const std::string& content, int id, bool ignoresCase, const std::filesystem::path& file)
    {
        if (id == m_start || id == m_end)
            return;
        if (content.empty() || id > std::ssize(m_tokens) + 100'000)
            throw brokenTokenizer(file, "an added token is empty or has an impossible id");
        m_tokens.resize(std::max<std::size_t>(m_tokens.size(), id + 1));
        m_addedTexts[id] = content;
        (ignoresCase ? m_addedInAnyCase : m_addedAsWritten)[ignoresCase ? normalised(content) : content] = id;
    }

    int vocabularySize() const override { return int(m_tokens.size()); }

private:
    struct Merge {
        int rank;
        int id;
    };

    int idOf(const std::string& token, const std::filesystem::path& file) const
    {
        const auto found = m_ids.find(token);
        if (found == m_ids.end())
            throw brokenTokenizer(file, "the vocabulary lacks the token “" +
                                            unicode::encoded(unicode::decoded(token).substr(0, 40)) + "”");
        return found->second;
    }

    Markers markers() const override { return {m_start, m_end, m_end, -1}; }

    using AddedTokens = std::map<std::string, int, std::less<>>;

    static std::string normalised(std::string_view text)
    {
        return unicode::lowerCaseByCharacter(unicode::composed(text));
    }

    /// At each place the longest added token is taken, and `splitRest` gets the text between them.
    template <typename SplitRest>
    static std::vector<int> splitAround(const AddedTokens& added, std::string_view text, const SplitRest& splitRest)
    {
        std::vector<int> ids;
        std::size_t from = 0;
        for (std::size_t at = 0; at < text.size();) {
            const AddedTokens::value_type* longest = nullptr;
            for (auto next = added.lower_bound(text.substr(at, 1)); next != added.end() && next->first[0] == text[at];
                 ++next)
                longest = text.substr(at).starts_with(next->first) ? &*next : longest;
            if (!longest) {
                ++at;
                continue;
            }
            std::ranges::copy(splitRest(text.substr(from, at - from)), std::back_inserter(ids));
            ids.push_back(longest->second);
            from = at += longest->first.size();
        }
        std::ranges::copy(splitRest(text.substr(from)), std::back_inserter(ids));
        return ids;
    }

    std::vector<int> split(std::string_view text) const override
    {
        return splitAround(m_addedAsWritten, text, [&](std::string_view part) {
            return splitAround(m_addedInAnyCase, normalised(part),
                               [&](std::string_view rest) { return splitWords(rest); });
        });
    }

    std::vector<int> splitWords(std::string_view text) const
    {
        const std::u32string characters = unicode::decoded(text);
        std::vector<int> ids;
        for (std::u32string_view rest = characters; !rest.empty();) {
            const std::u32string_view word = rest.substr(0, firstWordLength(rest));
            if (unicode::categoryOf(word[0]) != unicode::Category::Space)
                std::ranges::copy(splitWord(unicode::encoded(word)), std::back_inserter(ids));
            rest.remove_prefix(word.size());
        }
        return ids;
    }

    /// Starts from single bytes, and merges the best pair of neighbours until no pair has a merge.
    std::vector<int> splitWord(const std::string& word) const
    {
        std::vector<int> ids;
        ids.reserve(word.size());
        for (const unsigned char byte : word)
            ids.push_back((ids.size() + 1 == word.size() ? m_lastByteIds : m_byteIds)[byte]);

        while (true) {
            auto best = m_merges.end();
            for (std::size_t i = 0; i + 1 < ids.size(); ++i)
                if (const auto merge = m_merges.find({ids[i], ids[i + 1]});
                    merge != m_merges.end() && (best == m_merges.end() || merge->second.rank < best->second.rank))
                    best = merge;
            if (best == m_merges.end())
                return ids;

            std::size_t count = 0;
            for (std::size_t i = 0; i < ids.size(); ++i) {
                const bool isPair = i + 1 < ids.size() && std::pair(ids[i], ids[i + 1]) == best->first;
                ids[count++] = isPair ? best->second.id : ids[i];
                i += isPair ? 1 : 0;
            }
            ids.resize(count);
        }
    }

    std::string bytesOfToken(int id) const override
    {
        if (const auto added = m_addedTexts.find(id); added != m_addedTexts.end())
            return added->second + ' ';
        std::string_view token = m_tokens[id];
        const bool endsWord = token.ends_with(endOfWord);
        token.remove_suffix(endsWord ? endOfWord.size() : 0);
        std::string bytes;
        for (const char32_t character : unicode::decoded(token))
            bytes += char(std::ranges::find(byteCharacters, character) - byteCharacters.begin());
        return endsWord ? bytes + ' ' : bytes;
    }

    std::vector<std::string> m_tokens; ///< A token's index is its id.
    std::unordered_map<std::string, int> m_ids;
    std::map<std::pair<int, int>, Merge> m_merges;
    std::array<int, 256> m_byteIds{};
    std::array<int, 256> m_lastByteIds{}; ///< For a byte that ends a word.
    AddedTokens m_addedAsWritten;
    AddedTokens m_addedInAnyCase;
    std::map<int, std::string> m_addedTexts;
    int m_start = 0;
    int m_end = 0;
};

} // namespace

std::unique_ptr<Tokenizer> readBytePairs(const std::filesystem::path& file)
{
    const Config whole = Config::read(file);
    const Config model = whole["model"];
    if (!model["merges"].isList())
        throw brokenTokenizer(file, "it has no list of merges");
    auto tokenizer = std::make_unique<BytePairTokenizer>(model["vocab"]);
    for (const Config& merge : model["merges"].members()) {
        // Older files hold each merge as one string, and newer ones as a list of two.
        const std::vector<Config> parts = merge.isList() ? merge.members() : std::vector<Config>();
        tokenizer->addMerge(parts.size() == 2 ? parts[0].text() + ' ' + parts[1].text() : merge.text(), file);
    }
    for (const Config& token : whole["added_tokens"].members()) {
        if (token["single_word"].flag(false))
            token["single_word"].refuse("must be false");
        tokenizer->addToken(token["content"].text(), token["id"].integer(0, 0, 1 << 30), token["normalized"].flag(true),
                            file);
    }
    return tokenizer;
}

std::unique_ptr<Tokenizer> readBytePairs(const std::filesystem::path& vocabulary, const std::filesystem::path& merges)
{
    auto tokenizer = std::make_unique<BytePairTokenizer>(Config::read(vocabulary));
    std::istringstream lines(readTokenizerFile(merges));
    for (std::string line; std::getline(lines, line);) {
        line.erase(line.find_last_not_of('\r') + 1);
        if (!line.empty() && !line.starts_with("#version")) // Some merges start with #.
            tokenizer->addMerge(line, merges);
    }
    for (const Config& token : addedTokensBeside(vocabulary))
        tokenizer->addToken(token.key(), token.integer(0, 0, 1 << 30), true, token.file());
    return tokenizer;
}

} // namespace vitrine

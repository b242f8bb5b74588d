#pragma once

#include "core/model/ModelShape.h"

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace vitrine {

inline constexpr std::size_t maximumTextBytes = 8192;

/// A text as a text encoder reads it. All strings are UTF-8.
struct TokenizedText {
    std::vector<int> ids; ///< [length]: the text between its markers, then padding
    /// One for each id before the padding. A space stands where words part, and "<0xE2>" for a part of a character.
    std::vector<std::string> pieces;
    std::optional<std::string> kept; ///< If the text was too long, this is what the model reads of it.
    bool hasUnknown = false;         ///< The vocabulary lacks some of its characters.
};

/// Splits text into the tokens of a vocabulary. Safe to use from many threads.
class Tokenizer {
public:
    virtual ~Tokenizer() = default;

    /// The ids are those of transformers with padding and truncation to `length`, except that a marker's name, such as
    /// "</s>", is read as text. Throws Error::Code::Limit past maximumTextBytes.
    TokenizedText tokenize(std::string_view text, int length) const;
    /// Every id is below this.
    virtual int vocabularySize() const = 0;

protected:
    struct Markers {
        std::optional<int> start;
        int end = 0;
        int padding = 0;
        int unknown = 0;
    };

    virtual Markers markers() const = 0;
    virtual std::vector<int> split(std::string_view text) const = 0;
    /// The bytes that a token stands for, which need not be whole characters.
    virtual std::string bytesOfToken(int id) const = 0;
};

/// Whether the folder has a file of any supported tokenizer.
bool hasTokenizer(const std::filesystem::path& folder);

/// From the files in a checkpoint's folder. Throws Error::Code::Model if they are
/// missing or broken.
std::unique_ptr<Tokenizer> loadTokenizer(const std::filesystem::path& folder, TokenizerKind kind);

} // namespace vitrine

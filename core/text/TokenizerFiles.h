#pragma once

#include "core/base/Error.h"
#include "core/checkpoint/Config.h"
#include "core/text/Tokenizer.h"

// The readers behind loadTokenizer.

namespace vitrine {

/// CLIP's, from tokenizer.json.
std::unique_ptr<Tokenizer> readBytePairs(const std::filesystem::path& file);
/// Reads CLIP's tokenizer from vocab.json and merges.txt.
std::unique_ptr<Tokenizer> readBytePairs(const std::filesystem::path& vocabulary, const std::filesystem::path& merges);

/// What is done to a text before SentencePiece reads it.
enum class TextCleaning {
    LowerCase,        ///< SigLIP 2
    LowerCaseAndPlain ///< SigLIP: also no ASCII punctuation, and single spaces
};
std::unique_ptr<Tokenizer> readSentencePieces(const std::filesystem::path& file, TextCleaning cleaning);

/// The entries of the added_tokens.json in the same folder, if there is one: each token with its id.
std::vector<Config> addedTokensBeside(const std::filesystem::path& file);

/// Up to 16 MB.
std::string readTokenizerFile(const std::filesystem::path& file);
Error brokenTokenizer(const std::filesystem::path& file, const std::string& reason);

} // namespace vitrine

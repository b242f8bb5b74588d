#pragma once

#include <string>
#include <string_view>

// What the tokenizers need of Unicode, from ICU.

namespace vitrine::unicode {

/// From UTF-8. What is not valid becomes U+FFFD.
std::u32string decoded(std::string_view text);
/// To UTF-8.
std::string encoded(std::u32string_view text);

/// Normalisation form C.
std::string composed(std::string_view text);
/// As Python's str.lower: a sigma at the end of a word becomes ς.
std::string lowerCase(std::string_view text);
/// As the tokenizers library: each character by itself.
std::string lowerCaseByCharacter(std::string_view text);

enum class Category { Letter, Number, Space, Other };
Category categoryOf(char32_t character);

} // namespace vitrine::unicode

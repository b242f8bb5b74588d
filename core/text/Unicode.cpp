#include "core/text/Unicode.h"

#include <unicode/locid.h>
#include <unicode/normalizer2.h>
#include <unicode/uchar.h>
#include <unicode/unistr.h>

#include <new>

namespace vitrine::unicode {
namespace {

icu::UnicodeString toIcu(std::string_view text)
{
    return icu::UnicodeString::fromUTF8({text.data(), int(text.size())});
}

std::string fromIcu(const icu::UnicodeString& text)
{
    std::string bytes;
    return text.toUTF8String(bytes);
}

} // namespace

std::u32string decoded(std::string_view text)
{
    const icu::UnicodeString units = toIcu(text);
    std::u32string characters;
    for (int i = 0; i < units.length(); i = units.moveIndex32(i, 1))
        characters += char32_t(units.char32At(i));
    return characters;
}

std::string encoded(std::u32string_view text)
{
    icu::UnicodeString units;
    for (const char32_t character : text)
        units.append(UChar32(character));
    return fromIcu(units);
}

std::string composed(std::string_view text)
{
    UErrorCode status = U_ZERO_ERROR;
    const icu::Normalizer2* normalizer = icu::Normalizer2::getNFCInstance(status);
    if (!normalizer) // ICU has this table compiled in.
        throw std::bad_alloc();
    return fromIcu(normalizer->normalize(toIcu(text), status));
}

std::string lowerCase(std::string_view text)
{
    return fromIcu(toIcu(text).toLower(icu::Locale::getRoot()));
}

std::string lowerCaseByCharacter(std::string_view text)
{
    std::string lower;
    for (const char32_t character : decoded(text))
        lower += lowerCase(encoded({&character, 1}));
    return lower;
}

Category categoryOf(char32_t character)
{
    const auto point = UChar32(character);
    if (u_isUWhiteSpace(point))
        return Category::Space;
    const auto mask = U_GET_GC_MASK(point);
    return mask & U_GC_L_MASK ? Category::Letter : mask & U_GC_N_MASK ? Category::Number : Category::Other;
}

} // namespace vitrine::unicode

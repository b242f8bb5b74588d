#include "core/checkpoint/Config.h"

#include "core/checkpoint/formats/CheckpointFile.h"

#include <nlohmann/json.hpp>

#include <locale>
#include <sstream>

namespace vitrine {
namespace {

constexpr int longestConfiguredSide = 16'384;
constexpr std::size_t maximumJsonValues = 500'000;
constexpr std::size_t longestJsonKey = 1024;

/// Checks the limits before the parser allocates anything.
void checkJsonLimits(std::string_view text, const std::filesystem::path& file, const std::string& remedy)
{
    int depth = 0;
    std::size_t values = 0;
    bool inString = false;
    for (std::size_t i = 0; i < text.size(); ++i) {
        const char letter = text[i];
        if (letter == '"') {
            inString = !inString;
        } else if (inString) {
            i += letter == '\\' ? 1 : 0;
        } else if (letter == '{' || letter == '[') {
            ++values;
            if (++depth > maximumJsonDepth)
                refuseCheckpoint(file, "Its JSON is nested over " + std::to_string(maximumJsonDepth) + " deep.",
                                 remedy);
        } else if (letter == '}' || letter == ']') {
            --depth;
        } else if (letter == ',') {
            ++values;
        }
    }
    if (values > maximumJsonValues)
        refuseCheckpoint(file, "Its JSON has over " + std::to_string(maximumJsonValues) + " values.", remedy);
}

std::string rangeText(double least, double most)
{
    std::ostringstream text;
    text.imbue(std::locale::classic());
    text.precision(10);
    text << "from " << least << " to " << most;
    return text.str();
}

} // namespace

struct Config::Document {
    std::filesystem::path file;
    std::string remedy;
    std::unique_ptr<nlohmann::json> root;
};

Config Config::read(const std::filesystem::path& file)
{
    const std::string remedy = "Correct the file, or download it again.";
    const CheckpointFile source(file);
    if (source.size() > maximumJsonBytes)
        refuseCheckpoint(file, "The file is over the limit of 16 MB for JSON.", remedy);
    return parse(source.start(maximumJsonBytes), file, remedy);
}

Config Config::parse(std::string_view text, const std::filesystem::path& file, const std::string& remedy)
{
    if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF"))
        refuseCheckpoint(file, "The text is UTF-16.", "Save it as UTF-8.");
    checkJsonLimits(text, file, remedy);
    auto root = std::make_unique<nlohmann::json>();
    try {
        *root = nlohmann::json::parse(text);
    } catch (const nlohmann::json::parse_error& error) {
        refuseCheckpoint(file, "Its JSON is not valid at byte " + std::to_string(error.byte) + ".", remedy);
    } catch (const nlohmann::json::out_of_range&) {
        refuseCheckpoint(file, "Its JSON has a number that is too large.", remedy);
    }
    if (!root->is_object())
        refuseCheckpoint(file, "Its JSON is not an object.", remedy);

    Config config;
    config.m_value = root.get();
    config.m_document = std::make_shared<Document>(Document{file, remedy, std::move(root)});
    return config;
}

const std::filesystem::path& Config::file() const
{
    return m_document->file;
}

Config::operator bool() const
{
    return m_value != nullptr && !m_value->is_null();
}

bool Config::isList() const
{
    return *this && m_value->is_array();
}

bool Config::isObject() const
{
    return *this && m_value->is_object();
}

bool Config::isText() const
{
    return *this && m_value->is_string();
}

bool Config::isNumber() const
{
    return *this && m_value->is_number();
}

std::string Config::written() const
{
    return *this ? m_value->dump() : "null";
}

Config Config::member(const nlohmann::json* value, const std::string& key) const
{
    if (key.size() > longestJsonKey)
        refuseCheckpoint(file(), "The key " + inQuotes(key) + " is too long.", m_document->remedy);
    Config result;
    result.m_document = m_document;
    result.m_value = value;
    result.m_key = key;
    result.m_parentKey = m_key;
    return result;
}

Config Config::operator[](const std::string& key) const
{
    if (!*this)
        return member(nullptr, key);
    if (!isObject())
        refuse("must be an object");
    const auto found = m_value->find(key);
    return member(found == m_value->end() ? nullptr : &*found, key);
}

std::vector<Config> Config::members() const
{
    std::vector<Config> result;
    if (!*this)
        return result;
    if (!m_value->is_structured())
        refuse("must be a list or an object");
    for (const auto& item : m_value->items())
        result.push_back(member(&item.value(), item.key()));
    return result;
}

bool Config::flag(bool fallback) const
{
    if (*this && !m_value->is_boolean())
        refuse("must be true or false");
    return *this ? m_value->get<bool>() : fallback;
}

std::string Config::text(const std::string& fallback) const
{
    if (*this && !isText())
        refuse("must be text");
    return *this ? m_value->get<std::string>() : fallback;
}

double Config::number(double fallback, double least, double most) const
{
    if (!*this)
        return fallback;
    if (!m_value->is_number() || m_value->get<double>() < least || m_value->get<double>() > most)
        refuse("must be a number " + rangeText(least, most));
    return m_value->get<double>();
}

int Config::integer(int fallback, int least, int most) const
{
    const double value = number(fallback, least, most);
    if (value != int(value))
        refuse("must be a whole number");
    return int(value);
}

std::int64_t Config::count() const
{
    if (!*this || !m_value->is_number_unsigned() || m_value->get<std::uint64_t>() >> 60 != 0)
        refuse("is not a possible size or offset");
    return m_value->get<std::int64_t>();
}

Size Config::size(Size fallback) const
{
    if (!*this)
        return fallback;
    const auto side = [](const Config& value) {
        if (!value)
            value.refuse("is missing");
        return value.integer(0, 1, longestConfiguredSide);
    };
    if (isObject())
        return {side((*this)["width"]), side((*this)["height"])};
    if (!isList())
        return {side(*this), side(*this)};
    const std::vector<Config> sides = members();
    if (sides.size() != 2 && sides.size() != 3)
        refuse("must give a height and a width");
    return {side(sides.back()), side(sides[sides.size() - 2])};
}

void Config::refuse(const std::string& complaint) const
{
    const std::string place = m_parentKey.empty() ? m_key : m_parentKey + "." + m_key;
    refuseCheckpoint(file(), "The value of " + inQuotes(place) + " " + complaint + ".", m_document->remedy);
}

} // namespace vitrine

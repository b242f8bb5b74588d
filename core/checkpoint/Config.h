#pragma once

#include "core/base/Shapes.h"

#include <nlohmann/json_fwd.hpp>

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace vitrine {

inline constexpr std::size_t maximumJsonBytes = std::size_t(16) << 20;
inline constexpr int maximumJsonDepth = 32;

/// A value in a checkpoint's JSON. One that is absent or null gives the fallback; one of the wrong kind, or out of
/// range, is refused with its file and key.
class Config {
public:
    /// No file: every key is absent.
    Config() = default;
    static Config read(const std::filesystem::path& file);
    /// `text` must hold an object. `remedy` ends every refusal of it.
    static Config parse(std::string_view text, const std::filesystem::path& file, const std::string& remedy);

    const std::filesystem::path& file() const;
    /// This value's key in its object, or its index in its list.
    const std::string& key() const { return m_key; }

    explicit operator bool() const;
    bool isList() const;
    bool isObject() const;
    bool isText() const;
    bool isNumber() const;
    /// The value as JSON writes it.
    std::string written() const;

    Config operator[](const std::string& key) const;
    /// The members of a list or an object.
    std::vector<Config> members() const;

    bool flag(bool fallback) const;
    std::string text(const std::string& fallback = {}) const;
    double number(double fallback, double least, double most) const;
    int integer(int fallback, int least, int most) const;
    /// A whole number that is not negative, and has to be there.
    std::int64_t count() const;
    /// From a side, [height, width], [channels, height, width] or {"height", "width"}.
    Size size(Size fallback) const;

    /// Throws, saying that this value `complaint`.
    [[noreturn]] void refuse(const std::string& complaint) const;

private:
    struct Document;
    Config member(const nlohmann::json* value, const std::string& key) const;

    std::shared_ptr<const Document> m_document;
    const nlohmann::json* m_value = nullptr;
    std::string m_key;
    std::string m_parentKey;
};

} // namespace vitrine

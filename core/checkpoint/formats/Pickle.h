#pragma once

#include <cstdint>
#include <deque>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace vitrine {

inline constexpr std::size_t maximumPickleBytes = std::size_t(16) << 20;

/// One value of a Python pickle. A call is only written down: nothing is ever imported or run.
struct PickleValue {
    enum class Kind {
        Other, ///< None or raw bytes.
        Integer,
        Float,
        Text,
        Sequence,   ///< A tuple, list or set of `items`.
        Dictionary, ///< `items` holds key, value, key, value ...
        Global,     ///< The function or class "module.name" in `text`.
        Call,       ///< items[0] called with the sequence items[1].
        Persistent, ///< items[0] names data that is stored outside the pickle.
    };

    Kind kind = Kind::Other;
    std::int64_t integer = 0;
    std::string text;
    std::vector<PickleValue*> items;
    double real = 0;
    const PickleValue* state = nullptr; ///< The attributes of the object that a Call makes.

    /// The entry of a dictionary or the attribute of an object that has this name, or null.
    const PickleValue* find(std::string_view name) const;
    /// "module.name" for a Call, and otherwise empty.
    std::string_view calledName() const
    {
        return kind == Kind::Call ? std::string_view(items[0]->text) : std::string_view();
    }
};

/// The values of one pickle, which may share each other and form cycles.
class Pickle {
public:
    /// Reads up to the first STOP. `file` is named in refusals.
    Pickle(std::string_view bytes, const std::filesystem::path& file);
    Pickle(const Pickle&) = delete;
    Pickle& operator=(const Pickle&) = delete;

    const PickleValue& root() const { return *m_root; }
    const std::deque<PickleValue>& values() const { return m_values; }
    /// How many of the bytes were this pickle.
    std::size_t length() const { return m_length; }

private:
    std::deque<PickleValue> m_values;
    const PickleValue* m_root = nullptr;
    std::size_t m_length = 0;
};

} // namespace vitrine

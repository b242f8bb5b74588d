#include "core/checkpoint/formats/PickledNotes.h"

#include "core/checkpoint/formats/CheckpointFile.h"

#include <nlohmann/json.hpp>

namespace vitrine {
namespace {

class NoteCollector {
public:
    using Kind = PickleValue::Kind;

    nlohmann::json convert(const PickleValue& value, int depth)
    {
        constexpr int deepest = 5;
        if (depth > deepest || !spend(value))
            return nullptr;
        switch (value.kind) {
        case Kind::Integer: return value.integer;
        case Kind::Float: return value.real;
        case Kind::Text: return value.text;
        case Kind::Sequence: return convertSequence(value, depth);
        case Kind::Dictionary: return convertDictionary(value, depth);
        case Kind::Call: return value.state ? convertDictionary(*value.state, depth) : nlohmann::json();
        default: return nullptr;
        }
    }

private:
    /// Values may be shared, so a small pickle can stand for an endless document.
    bool spend(const PickleValue& value)
    {
        m_bytesLeft -= 32 + 6 * std::ssize(value.text);
        return m_bytesLeft > 0;
    }

    nlohmann::json convertSequence(const PickleValue& sequence, int depth)
    {
        nlohmann::json list = nlohmann::json::array();
        for (const PickleValue* item : sequence.items) {
            list.push_back(convert(*item, depth + 1));
            if (m_bytesLeft <= 0)
                return nullptr;
        }
        return list;
    }

    nlohmann::json convertDictionary(const PickleValue& dictionary, int depth)
    {
        nlohmann::json object = nlohmann::json::object();
        for (std::size_t i = 0; i < dictionary.items.size() && spend(*dictionary.items[i]); i += 2) {
            const PickleValue& key = *dictionary.items[i];
            const std::string name = key.kind == Kind::Integer ? std::to_string(key.integer) : key.text;
            if (name.empty() || name.size() > 256 || name.starts_with("optimizer") || name == "_modules")
                continue;
            if (nlohmann::json value = convert(*dictionary.items[i + 1], depth + 1); !value.is_null())
                object[name] = std::move(value);
        }
        return object;
    }

    std::int64_t m_bytesLeft = 7'000'000;
};

} // namespace

Config notesOfPickle(const PickleValue& root, const std::filesystem::path& file)
{
    const nlohmann::json notes = NoteCollector().convert(root, 0);
    return notes.is_object()
               ? Config::parse(notes.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace), file, fetchAgain)
               : Config();
}

} // namespace vitrine

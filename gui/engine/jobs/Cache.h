#pragma once

#include "core/base/Progress.h"
#include "gui/engine/jobs/SourceFile.h"

#include <condition_variable>
#include <list>
#include <memory>
#include <mutex>
#include <typeindex>

namespace vitrine {

/// Models, photos, traces and analyses by type and key, for any thread. What is in use always stays; of the rest, the
/// most recently used stay, up to the budget.
///
/// A value with a member `source` was read from that file. If the file changes, an idle value is dropped, while one in
/// use stays as it is until reload().
class Cache {
public:
    explicit Cache(std::size_t idleBudget = std::size_t(448) << 20) : m_idleBudget(idleBudget) {}

    template <typename T>
    std::shared_ptr<const T> find(const QString& key)
    {
        return std::static_pointer_cast<const T>(findValue({typeid(T), key}));
    }

    /// While another thread makes the same value, this waits for it. Throws Cancelled, and what `make` throws.
    /// A transient value is never kept once it is idle.
    template <typename T, typename Make, typename Measure>
    std::shared_ptr<const T> findOrMake(const QString& key, const Progress& progress, const Make& make,
                                        const Measure& bytes, bool isTransient = false)
    {
        return std::static_pointer_cast<const T>(findOrMakeValue({typeid(T), key}, progress, [&] {
            const std::shared_ptr<const T> value(new T(make()));
            Stored stored{value, bytes(*value)};
            if constexpr (requires { value->source; })
                stored.source = &value->source;
            stored.isTransient = isTransient;
            return stored;
        }));
    }

    /// Forgets what was read from the file or model of that name, if it has changed since.
    void reload(const QString& name);
    /// Frees what is idle beyond the budget. Every insertion does so too.
    void trim() { trimTo(m_idleBudget); }

private:
    using Value = std::shared_ptr<const void>;

    struct Key {
        std::type_index type;
        QString text;

        bool operator==(const Key&) const = default;
    };

    struct Stored {
        Value value;
        std::size_t bytes = 0;
        const SourceFile* source = nullptr; ///< Inside the value.
        bool isTransient = false;
    };

    struct Entry : Stored {
        Key key;

        bool isIdle() const { return value.use_count() == 1; }
    };

    Value findValue(const Key& key);
    /// Looks at the file without the lock. `stored` keeps the value alive, so it is not freed under the lock either.
    bool forgetIfChanged(const Stored& stored);
    Value findOrMakeValue(const Key& key, const Progress& progress, const std::function<Stored()>& make);
    /// Tries once more, with nothing idle left, if memory is short.
    Stored makeRoomAnd(const std::function<Stored()>& make);
    /// Returns whether it dropped anything.
    bool trimTo(std::size_t budget);

    std::mutex m_mutex;
    std::list<Entry> m_entries; ///< The most recently used first.
    std::vector<Key> m_beingMade;
    std::condition_variable_any m_madeOne;
    std::size_t m_idleBudget;
    std::size_t m_freedBytes = 0; ///< Since the heap last gave memory back to the system.
};

} // namespace vitrine

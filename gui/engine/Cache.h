#pragma once

#include <QString>

#include <list>
#include <memory>
#include <mutex>

namespace vitrine {

/// Models, photos, runs and analyses by key, for any thread. What is in use always stays; of the rest, the most
/// recently used stay, up to the budget.
class Cache {
public:
    using Value = std::shared_ptr<const void>;

    explicit Cache(std::size_t idleBudget = std::size_t(512) << 20) : m_idleBudget(idleBudget) {}

    Value find(const QString& key);
    void insert(const QString& key, const Value& value, std::size_t bytes);
    void trim();

private:
    struct Entry {
        QString key;
        Value value;
        std::size_t bytes;
    };

    std::mutex m_mutex;
    std::list<Entry> m_entries; ///< The most recently used first.
    std::size_t m_idleBudget;
};

} // namespace vitrine

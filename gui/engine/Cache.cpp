#include "gui/engine/Cache.h"

#include <algorithm>

namespace vitrine {

Cache::Value Cache::find(const QString& key)
{
    const std::scoped_lock lock(m_mutex);
    const auto found = std::ranges::find(m_entries, key, &Entry::key);
    if (found == m_entries.end())
        return {};
    m_entries.splice(m_entries.begin(), m_entries, found);
    return found->value;
}

void Cache::insert(const QString& key, const Value& value, std::size_t bytes)
{
    // Small entries are charged a floor, which bounds their number and so the time that find takes.
    constexpr std::size_t floor = std::size_t(256) << 10;
    {
        const std::scoped_lock lock(m_mutex);
        m_entries.push_front({key, value, std::max(bytes, floor)});
    }
    trim();
}

void Cache::trim()
{
    // Dropping a run can leave its model and photo idle, so this repeats. Memory is freed outside the lock.
    for (bool again = true; again;) {
        std::list<Entry> dropped;
        const std::scoped_lock lock(m_mutex);
        std::size_t idle = 0;
        for (auto next = m_entries.begin(); next != m_entries.end();) {
            const auto entry = next++;
            if (entry->value.use_count() > 1)
                continue;
            if (idle + entry->bytes > m_idleBudget)
                dropped.splice(dropped.end(), m_entries, entry);
            else
                idle += entry->bytes;
        }
        again = !dropped.empty();
    }
}

} // namespace vitrine

#include "gui/engine/jobs/Cache.h"

#include "core/base/Memory.h"

#include <QScopeGuard>

#include <algorithm>

namespace vitrine {

Cache::Value Cache::findValue(const Key& key)
{
    std::list<Entry> dropped; // Memory is freed outside the lock.
    const std::scoped_lock lock(m_mutex);
    const auto found = std::ranges::find(m_entries, key, &Entry::key);
    if (found == m_entries.end())
        return {};
    if (found->source && found->isIdle() && found->source->hasChanged()) {
        dropped.splice(dropped.end(), m_entries, found);
        return {};
    }
    m_entries.splice(m_entries.begin(), m_entries, found);
    return found->value;
}

Cache::Value Cache::findOrMakeValue(const Key& key, const Progress& progress, const std::function<Stored()>& make)
{
    if (Value known = findValue(key))
        return known;
    {
        std::unique_lock lock(m_mutex);
        if (!m_madeOne.wait(lock, progress.stop, [&] { return std::ranges::count(m_beingMade, key) == 0; }))
            throw Cancelled();
        m_beingMade.push_back(key);
    }
    const auto wakeOthers = qScopeGuard([&] {
        const std::scoped_lock lock(m_mutex);
        std::erase(m_beingMade, key);
        m_madeOne.notify_all();
    });
    if (Value madeMeanwhile = findValue(key))
        return madeMeanwhile;

    // Small entries are charged a floor, which bounds their number and so the time that a search takes.
    constexpr std::size_t floor = std::size_t(256) << 10;
    Stored made = makeRoomAnd(make);
    made.bytes = std::max(made.bytes, floor);
    {
        const std::scoped_lock lock(m_mutex);
        m_entries.push_front({made, key});
    }
    trim();
    return made.value;
}

Cache::Stored Cache::makeRoomAnd(const std::function<Stored()>& make)
{
    trim();
    try {
        return make();
    } catch (const NotEnoughMemory&) {
        if (!trimTo(0))
            throw;
    } catch (const std::bad_alloc&) {
        if (!trimTo(0))
            throw;
    }
    releaseFreeMemory();
    return make();
}

void Cache::reload(const QString& name)
{
    const std::scoped_lock lock(m_mutex);
    m_entries.remove_if(
        [&](const Entry& entry) { return entry.source && entry.source->name == name && entry.source->hasChanged(); });
}

bool Cache::trimTo(std::size_t budget)
{
    constexpr std::size_t worthReleasing = std::size_t(32) << 20;
    bool droppedAny = false;
    bool releases = false;
    // Dropping a taught model can leave the model under it idle, so this repeats.
    for (bool again = true; again; droppedAny |= again) {
        std::list<Entry> dropped;
        const std::scoped_lock lock(m_mutex);
        std::size_t idle = 0;
        for (auto next = m_entries.begin(); next != m_entries.end();) {
            const auto entry = next++;
            if (entry->isIdle() && entry->isTransient) { // Its memory stays in the heap, for the next frame.
                dropped.splice(dropped.end(), m_entries, entry);
            } else if (entry->isIdle() && idle + entry->bytes > budget) {
                m_freedBytes += entry->bytes;
                dropped.splice(dropped.end(), m_entries, entry);
            } else if (entry->isIdle()) {
                idle += entry->bytes;
            }
        }
        again = !dropped.empty();
        if (m_freedBytes >= worthReleasing) {
            m_freedBytes = 0;
            releases = true;
        }
    }
    if (releases)
        releaseFreeMemory();
    return droppedAny;
}

} // namespace vitrine

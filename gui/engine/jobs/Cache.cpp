#include "gui/engine/jobs/Cache.h"

#include "core/base/Memory.h"
#include "core/base/Parallel.h"

#include <QScopeGuard>

#include <algorithm>

namespace vitrine {

Cache::Value Cache::findValue(const Key& key)
{
    std::unique_lock lock(m_mutex);
    const auto found = std::ranges::find(m_entries, key, &Entry::key);
    if (found == m_entries.end())
        return {};
    m_entries.splice(m_entries.begin(), m_entries, found);
    const bool wasIdle = found->isIdle();
    const Stored stored = *found;
    lock.unlock();
    return wasIdle && forgetIfChanged(stored) ? nullptr : stored.value;
}

bool Cache::forgetIfChanged(const Stored& stored)
{
    if (!stored.source || !stored.source->hasChanged())
        return false;
    const std::scoped_lock lock(m_mutex);
    m_entries.remove_if([&](const Entry& entry) { return entry.value == stored.value; });
    return true;
}

Cache::Value Cache::findOrMakeValue(const Key& key, const Progress& progress, const std::function<Stored()>& make)
{
    if (Value known = findValue(key))
        return known;
    {
        const PriorityScope waiting(Priority::Normal); // Background work that makes this value must not give way.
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
    std::vector<Stored> named;
    {
        const std::scoped_lock lock(m_mutex);
        std::ranges::copy_if(m_entries, std::back_inserter(named),
                             [&](const Entry& entry) { return entry.source && entry.source->name == name; });
    }
    for (const Stored& stored : named)
        forgetIfChanged(stored);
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

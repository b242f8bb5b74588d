#include "gui/engine/jobs/Scheduler.h"

#include <limits>

namespace vitrine {

std::shared_ptr<Scheduler> Scheduler::shared()
{
    static std::weak_ptr<Scheduler> living;
    std::shared_ptr<Scheduler> scheduler = living.lock();
    if (!scheduler)
        living = scheduler = std::make_shared<Scheduler>();
    return scheduler;
}

Scheduler::Scheduler()
{
    m_threads.setMaxThreadCount(std::numeric_limits<int>::max());
    m_threads.setExpiryTimeout(-1); // Qt keeps its font caches by thread.
}

void Scheduler::run(Priority priority, std::function<void()> work)
{
    // Work changes threads under a lock of our own: ThreadSanitizer cannot see into Qt's queue.
    const std::scoped_lock lock(m_mutex);
    m_waiting.emplace(priority, std::move(work));
    m_threads.start([this] { runNext(); });
}

void Scheduler::runNext()
{
    std::unique_lock lock(m_mutex);
    const auto next = m_waiting.extract(m_waiting.begin());
    lock.unlock();
    const PriorityScope scope(next.key());
    next.mapped()();
}

} // namespace vitrine

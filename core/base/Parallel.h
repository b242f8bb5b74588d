#pragma once

namespace vitrine {

/// The threads that parallelFor uses, the caller included. By default, every core that this process may run on.
int threadCount();
void setThreadCount(int count);
/// The threads that a parallelFor would get now: 1 inside another, and for background work that gives way.
int availableThreads();

enum class Priority {
    Background, ///< Its loops run on its own thread alone while any work of the highest priority is under way.
    Normal,
    Awaited ///< A user is waiting for it.
};

/// The priority of the calling thread's work.
Priority currentPriority();

/// Gives the calling thread's work a priority for as long as the object lives. Priorities never change a result.
class PriorityScope {
public:
    explicit PriorityScope(Priority priority);
    ~PriorityScope();
    PriorityScope(const PriorityScope&) = delete;
    PriorityScope& operator=(const PriorityScope&) = delete;

private:
    Priority m_before;
};

namespace detail {
void runParallel(int count, const void* body, void (*call)(const void* body, int index));
}

/// Calls body(0) ... body(count - 1) on a persistent pool, and rethrows the first exception. Each thread starts on
/// its own run of indices, and then helps the others.
/// Any thread may call it. A call that finds the pool busy, a nested one included, runs on its own thread alone.
template <typename Body>
void parallelFor(int count, const Body& body)
{
    detail::runParallel(count, &body,
                        [](const void* erased, int index) { (*static_cast<const Body*>(erased))(index); });
}

} // namespace vitrine

#include "core/base/Parallel.h"

#include "core/base/ControlGroups.h"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <span>
#include <thread>
#include <utility>
#include <vector>

#ifdef __MINGW32__
#include <cxxabi.h>

// As a thread ends, MinGW frees the memory of its thread_local objects and runs their destructors, in the order in
// which the program first had a use for each job (GCC bug 83562). Asking for a destructor first makes that order the
// right one, for Qt's objects too.
[[gnu::constructor(101)]] static void destroyThreadLocalsFirst()
{
    abi::__cxa_thread_atexit([](void*) {}, nullptr, nullptr);
}
#endif

#ifdef __linux__
#include <sched.h>
#endif

namespace vitrine {
namespace {

/// A number that threads wait on. Outside Linux, libstdc++ 12's atomic::wait can miss a change and sleep for ever.
class Counter {
public:
    int value() const { return m_value; }

    void add(int step)
    {
        m_value += step;
        if (m_sleepers > 0) {
            const std::scoped_lock lock(m_mutex);
            m_changed.notify_all();
        }
    }

    /// The next product follows the last within microseconds, so a thread looks for it briefly before it sleeps.
    void waitForChange(int old)
    {
        const auto deadline = std::chrono::steady_clock::now() + std::chrono::milliseconds(1);
        while (m_value == old && std::chrono::steady_clock::now() < deadline)
            std::this_thread::yield();
        if (m_value != old)
            return;
        std::unique_lock lock(m_mutex);
        ++m_sleepers;
        m_changed.wait(lock, [&] { return m_value != old; });
        --m_sleepers;
    }

private:
    std::atomic<int> m_value = 0;
    std::atomic<int> m_sleepers = 0;
    std::mutex m_mutex;
    std::condition_variable m_changed;
};

/// The indices that one thread starts on.
struct alignas(64) Share {
    std::atomic<int> next = 0;
    int end = 0;
};

struct Loop {
    const void* body;
    void (*call)(const void*, int);
    std::span<Share> shares;
    std::atomic<bool> failed = false;
    std::exception_ptr error;

    /// Its own share first, whose rows it is likely to have in its cache from the last loop, and then the others'.
    void drain(std::size_t thread) noexcept
    {
        try {
            for (std::size_t offset = 0; offset < shares.size(); ++offset) {
                Share& share = shares[(thread + offset) % shares.size()];
                for (int index = share.next++; index < share.end && !failed; index = share.next++)
                    call(body, index);
            }
        } catch (...) {
            if (!failed.exchange(true))
                error = std::current_exception();
        }
    }
};

class Pool {
public:
    ~Pool() { stopWorkers(); }

    bool isBusy() const { return m_busy; }

    /// False, with nothing done, if it is busy.
    bool tryRun(Loop& loop, int count, int threads)
    {
        if (m_busy.exchange(true))
            return false;
        if (int(m_shares.size()) != threads) {
            stopWorkers();
            m_shares = std::vector<Share>(threads);
            for (int i = 1; i < threads; ++i)
                m_workers.emplace_back([this, i, seen = m_generation.value()] { work(i, seen); });
        }
        for (int i = 0; i < threads; ++i) {
            m_shares[i].next = int(std::int64_t(count) * i / threads);
            m_shares[i].end = int(std::int64_t(count) * (i + 1) / threads);
        }
        loop.shares = m_shares;
        m_loop = &loop;
        m_generation.add(1);
        loop.drain(0);
        m_loop = nullptr;
        for (int visitors = m_visitors.value(); visitors != 0; visitors = m_visitors.value())
            m_visitors.waitForChange(visitors);
        m_busy = false;
        return true;
    }

private:
    void work(int thread, int seen)
    {
        while (!m_stopping) {
            m_generation.waitForChange(seen);
            seen = m_generation.value();
            m_visitors.add(1);
            if (Loop* loop = m_loop)
                loop->drain(thread);
            m_visitors.add(-1);
        }
    }

    void stopWorkers()
    {
        m_stopping = true;
        m_generation.add(1);
        m_workers.clear();
        m_stopping = false;
    }

    std::atomic<bool> m_busy = false;
    std::atomic<bool> m_stopping = false;
    Counter m_generation;
    Counter m_visitors; ///< Workers that may be looking at m_loop.
    std::atomic<Loop*> m_loop = nullptr;
    std::vector<Share> m_shares;
    std::vector<std::jthread> m_workers;
};

Pool& sharedPool()
{
    static Pool pool;
    return pool;
}

int usableCores()
{
#ifdef __wasm__ // Threads need headers that a file on a disk cannot send.
    return 1;
#else
    int cores = int(std::thread::hardware_concurrency());
#ifdef __linux__
    if (cpu_set_t allowed; sched_getaffinity(0, sizeof(allowed), &allowed) == 0)
        cores = CPU_COUNT(&allowed);
#endif
    return std::max(1, std::min(cores, controlGroupCores().value_or(cores)));
#endif
}

std::atomic<int>& chosenThreads()
{
    static std::atomic<int> count = usableCores();
    return count;
}

thread_local Priority threadPriority = Priority::Normal;
std::atomic<int> awaitedThreads = 0;

Priority exchangePriority(Priority priority)
{
    awaitedThreads += int(priority == Priority::Awaited) - int(threadPriority == Priority::Awaited);
    return std::exchange(threadPriority, priority);
}

bool givesWay()
{
    return threadPriority == Priority::Background && awaitedThreads > 0;
}

} // namespace

Priority currentPriority()
{
    return threadPriority;
}

PriorityScope::PriorityScope(Priority priority) : m_before(exchangePriority(priority)) {}

PriorityScope::~PriorityScope()
{
    exchangePriority(m_before);
}

int threadCount()
{
    return chosenThreads();
}

void setThreadCount(int count)
{
    chosenThreads() = std::max(1, count);
}

int availableThreads()
{
    return sharedPool().isBusy() || givesWay() ? 1 : threadCount();
}

void detail::runParallel(int count, const void* body, void (*call)(const void*, int))
{
    Loop loop{body, call};
    if (count < 2 || givesWay() || !sharedPool().tryRun(loop, count, threadCount()))
        for (int index = 0; index < count; ++index)
            call(body, index);
    if (loop.error)
        std::rethrow_exception(loop.error);
}

} // namespace vitrine

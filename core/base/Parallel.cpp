#include "core/base/Parallel.h"

#include "core/base/ControlGroups.h"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <exception>
#include <thread>
#include <vector>

#ifdef __linux__
#include <sched.h>
#endif

namespace vitrine {
namespace {

/// The next product follows the last within microseconds, so a thread looks for it briefly before it sleeps.
void waitForChange(const std::atomic<int>& value, int old)
{
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::milliseconds(1);
    while (value == old) {
        if (std::chrono::steady_clock::now() > deadline)
            value.wait(old);
        else
            std::this_thread::yield();
    }
}

struct Loop {
    int count;
    const void* body;
    void (*call)(const void*, int);
    std::atomic<int> next = 0;
    std::atomic<bool> failed = false;
    std::exception_ptr error;

    void drain() noexcept
    {
        try {
            for (int index = next++; index < count && !failed; index = next++)
                call(body, index);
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

    void run(Loop& loop, int threads)
    {
        if (loop.count < 2 || m_busy.exchange(true)) {
            loop.drain();
            return;
        }
        if (int(m_workers.size()) != threads - 1) {
            stopWorkers();
            for (int i = 1; i < threads; ++i)
                m_workers.emplace_back([this, seen = m_generation.load()] { work(seen); });
        }
        m_loop = &loop;
        wake();
        loop.drain();
        m_loop = nullptr;
        for (int visitors = m_visitors; visitors != 0; visitors = m_visitors)
            waitForChange(m_visitors, visitors);
        m_busy = false;
    }

private:
    void work(int seen)
    {
        while (!m_stopping) {
            waitForChange(m_generation, seen);
            seen = m_generation;
            ++m_visitors;
            if (Loop* loop = m_loop)
                loop->drain();
            --m_visitors;
            m_visitors.notify_one();
        }
    }

    void wake()
    {
        ++m_generation;
        m_generation.notify_all();
    }

    void stopWorkers()
    {
        m_stopping = true;
        wake();
        m_workers.clear();
        m_stopping = false;
    }

    std::atomic<bool> m_busy = false;
    std::atomic<bool> m_stopping = false;
    std::atomic<int> m_generation = 0;
    std::atomic<int> m_visitors = 0; ///< Workers that may be looking at m_loop.
    std::atomic<Loop*> m_loop = nullptr;
    std::vector<std::jthread> m_workers;
};

Pool& sharedPool()
{
    static Pool pool;
    return pool;
}

int usableCores()
{
    int cores = int(std::thread::hardware_concurrency());
#ifdef __linux__
    if (cpu_set_t allowed; sched_getaffinity(0, sizeof(allowed), &allowed) == 0)
        cores = CPU_COUNT(&allowed);
#endif
    return std::max(1, std::min(cores, controlGroupCores().value_or(cores)));
}

std::atomic<int>& chosenThreads()
{
    static std::atomic<int> count = usableCores();
    return count;
}

} // namespace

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
    return sharedPool().isBusy() ? 1 : threadCount();
}

void detail::runParallel(int count, const void* body, void (*call)(const void*, int))
{
    Loop loop{count, body, call};
    sharedPool().run(loop, threadCount());
    if (loop.error)
        std::rethrow_exception(loop.error);
}

} // namespace vitrine

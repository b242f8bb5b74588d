#include "gui/commands/Interruption.h"

#include <atomic>
#include <condition_variable>
#include <csignal>
#include <mutex>

namespace vitrine {
namespace {

std::atomic<int> caughtSignal = 0;

std::stop_source& interruptionSource()
{
    static std::stop_source source;
    return source;
}

} // namespace

Interruption::Interruption()
{
    const auto note = [](int number) { caughtSignal = number; };
    std::vector<int> ending{SIGINT, SIGTERM};
#ifdef SIGHUP
    ending.push_back(SIGHUP);
#endif
#ifdef SIGBREAK
    ending.push_back(SIGBREAK);
#endif
    for (const int number : ending) {
        if (std::signal(number, note) == SIG_IGN) // nohup ignores the signal, and it stays ignored.
            std::signal(number, SIG_IGN);
        else
            m_signals.push_back(number);
    }
    // A signal handler may neither request a stop nor wake a thread, so one looks now and then.
    m_watcher = std::jthread([](const std::stop_token& end) {
        std::mutex mutex;
        std::condition_variable_any ended;
        std::unique_lock lock(mutex);
        while (caughtSignal == 0 && !end.stop_requested())
            ended.wait_for(lock, end, std::chrono::milliseconds(50), [] { return false; });
        if (caughtSignal > 0)
            interruptionSource().request_stop();
    });
}

Interruption::~Interruption()
{
    for (const int number : m_signals)
        std::signal(number, SIG_DFL);
    m_watcher = {};
    if (const int caught = caughtSignal.exchange(0); caught != 0)
        std::raise(caught);
}

std::stop_token Interruption::token()
{
    return interruptionSource().get_token();
}

} // namespace vitrine

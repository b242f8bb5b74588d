#include "gui/commands/Interruption.h"

#include <atomic>
#include <csignal>

namespace vitrine {
namespace {

std::atomic<int> caughtSignal = 0; // -1 ends the watcher.

std::stop_source& interruptionSource()
{
    static std::stop_source source;
    return source;
}

} // namespace

Interruption::Interruption()
{
    const auto note = [](int number) {
        caughtSignal = number;
        caughtSignal.notify_one();
    };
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
    // A signal handler may not request a stop itself.
    m_watcher = std::jthread([] {
        caughtSignal.wait(0);
        if (caughtSignal > 0)
            interruptionSource().request_stop();
    });
}

Interruption::~Interruption()
{
    for (const int number : m_signals)
        std::signal(number, SIG_DFL);
    const int caught = caughtSignal.exchange(-1);
    caughtSignal.notify_one();
    m_watcher.join();
    caughtSignal = 0;
    if (caught != 0)
        std::raise(caught);
}

std::stop_token Interruption::token()
{
    return interruptionSource().get_token();
}

} // namespace vitrine

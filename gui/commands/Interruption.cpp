#include "gui/commands/Interruption.h"

#include <atomic>
#include <csignal>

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
    for (const int number : ending) {
        if (std::signal(number, note) == SIG_IGN) // As under nohup.
            std::signal(number, SIG_IGN);
        else
            m_signals.push_back(number);
    }
    // A signal handler may not request a stop itself.
    m_watcher = std::jthread([](std::stop_token ends) {
        while (!ends.stop_requested() && caughtSignal == 0)
            std::this_thread::sleep_for(std::chrono::milliseconds(20));
        if (caughtSignal != 0)
            interruptionSource().request_stop();
    });
}

Interruption::~Interruption()
{
    for (const int number : m_signals)
        std::signal(number, SIG_DFL);
    if (caughtSignal != 0)
        std::raise(caughtSignal);
}

std::stop_token Interruption::token()
{
    return interruptionSource().get_token();
}

} // namespace vitrine

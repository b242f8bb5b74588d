#pragma once

#include <stop_token>
#include <thread>
#include <vector>

namespace vitrine {

/// While it lives, Ctrl+C and the other signals that end a program cancel the work instead, so that destructors remove
/// what they own. Its own destructor then ends the program by that signal.
class Interruption {
public:
    Interruption();
    ~Interruption();

    static std::stop_token token();

private:
    std::vector<int> m_signals;
    std::jthread m_watcher;
};

} // namespace vitrine

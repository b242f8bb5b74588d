#pragma once

#include "core/base/Parallel.h"

#include <QThreadPool>

#include <functional>
#include <map>
#include <memory>
#include <mutex>

namespace vitrine {

/// Runs every job of the window. A job never waits for a thread, since many block on a file, the network or the camera;
/// a priority decides who gets the other cores.
class Scheduler {
public:
    /// Returns the one Scheduler, whose threads end with its last user, and so before Qt does. Call it on the window's
    /// thread.
    static std::shared_ptr<Scheduler> shared();

    Scheduler();
    void run(Priority priority, std::function<void()> work);

private:
    void runNext();

    std::mutex m_mutex;
    std::multimap<Priority, std::function<void()>, std::greater<>> m_waiting;
    QThreadPool m_threads;
};

} // namespace vitrine

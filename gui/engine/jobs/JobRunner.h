#pragma once

#include "core/base/Error.h"
#include "core/base/Progress.h"
#include "gui/engine/jobs/Scheduler.h"

#include <QObject>

#include <condition_variable>
#include <deque>
#include <mutex>

namespace vitrine {

/// What the exception being handled means to a user. Call it inside a catch block.
Error currentError();

/// Hands one part's jobs to the Scheduler, one at a time. A new job cancels the one before, whose progress,
/// result and error are then dropped.
class JobRunner : public QObject {
    Q_OBJECT
public:
    /// Runs on the worker thread, and returns a function to call afterwards on the owner's thread.
    using Job = std::function<std::function<void()>(const Progress&)>;

    explicit JobRunner(Priority priority = Priority::Normal, QObject* parent = nullptr);
    ~JobRunner() override;

    void start(Job job);
    void cancel();
    bool isBusy() const { return m_busy; }

signals:
    void progressed(qint64 done, qint64 total);
    void failed(const vitrine::Error& error);
    void posted(QPrivateSignal);

private:
    void work();
    void post(std::function<void()> action);
    void runPosted();

    Priority m_priority;
    std::shared_ptr<Scheduler> m_scheduler = Scheduler::shared();
    // This lock guards the next three members. Qt only does the waking, since ThreadSanitizer cannot see into its
    // queues.
    std::mutex m_mutex;
    std::function<void()> m_next;
    bool m_isScheduled = false;
    std::deque<std::function<void()>> m_posted;
    std::condition_variable m_ended;
    std::stop_source m_stop;
    bool m_busy = false;
};

} // namespace vitrine

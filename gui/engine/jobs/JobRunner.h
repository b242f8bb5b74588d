#pragma once

#include "core/base/Error.h"
#include "core/base/Progress.h"

#include <QObject>
#include <QThreadPool>

#include <deque>
#include <mutex>

namespace vitrine {

/// What the exception being handled means to a user. Call it inside a catch block.
Error currentError();

/// Runs jobs on a thread of its own, one at a time. A new job cancels the one before, whose progress,
/// result and error are then dropped.
class JobRunner : public QObject {
    Q_OBJECT
public:
    /// Runs on the worker thread, and returns a function to call afterwards on the owner's thread.
    using Job = std::function<std::function<void()>(const Progress&)>;

    explicit JobRunner(QObject* parent = nullptr);
    ~JobRunner() override;

    void start(Job job);
    void cancel();
    bool isBusy() const { return m_busy; }

signals:
    void progressed(qint64 done, qint64 total);
    void failed(const vitrine::Error& error);
    void posted(QPrivateSignal);

private:
    using Queue = std::deque<std::function<void()>>;

    void push(Queue& queue, std::function<void()> action);
    void runNext(Queue& queue);

    // Work changes threads here, and Qt only does the waking: ThreadSanitizer cannot see into Qt's own queues.
    std::mutex m_mutex;
    Queue m_forWorker;
    Queue m_forOwner;
    QThreadPool m_thread;
    std::stop_source m_stop;
    bool m_busy = false;
};

} // namespace vitrine

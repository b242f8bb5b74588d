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

/// Runs jobs on a thread of its own, one at a time. The newest wins: it cancels the one before, of which no more is
/// heard.
class JobRunner : public QObject {
    Q_OBJECT
public:
    /// Runs on the lane's thread, and returns what to do afterwards on the lane's owner's.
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

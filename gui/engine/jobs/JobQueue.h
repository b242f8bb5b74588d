#pragma once

#include "gui/engine/jobs/JobRunner.h"

namespace vitrine {

/// Runs jobs off the owner's thread, in order. Unlike a JobRunner, it drops none of them for a newer one.
class JobQueue : public QObject {
    Q_OBJECT
public:
    JobQueue();

    /// `makeJob` is called on the owner's thread when its turn comes, so it sees what the earlier jobs did.
    void add(std::function<JobRunner::Job()> makeJob);
    /// Puts these jobs ahead of those that are waiting.
    void addFirst(const std::vector<JobRunner::Job>& jobs);
    void cancel();
    bool isBusy() const { return m_runner.isBusy() || !m_waiting.empty(); }
    /// Waits for all of them, handling every event but the user's input. False if one failed meanwhile.
    bool finish();

signals:
    void failed(const vitrine::Error& error);
    /// A job began or ended.
    void changed();

private:
    void next();

    std::deque<std::function<JobRunner::Job()>> m_waiting;
    int m_failures = 0;
    JobRunner m_runner;
};

} // namespace vitrine

#include "gui/engine/jobs/JobQueue.h"

#include <QCoreApplication>

namespace vitrine {

JobQueue::JobQueue()
{
    connect(&m_runner, &JobRunner::failed, this, [this](const Error& error) {
        ++m_failures;
        emit failed(error);
        next();
    });
}

void JobQueue::add(std::function<JobRunner::Job()> makeJob)
{
    m_waiting.push_back(std::move(makeJob));
    next();
}

void JobQueue::addFirst(const std::vector<JobRunner::Job>& jobs)
{
    for (auto job = jobs.rbegin(); job != jobs.rend(); ++job)
        m_waiting.emplace_front([job = *job] { return job; });
    next();
}

void JobQueue::cancel()
{
    m_waiting.clear();
    m_runner.cancel();
}

bool JobQueue::finish()
{
    const int failuresBefore = m_failures;
    while (isBusy())
        QCoreApplication::processEvents(QEventLoop::ExcludeUserInputEvents | QEventLoop::WaitForMoreEvents);
    return m_failures == failuresBefore;
}

void JobQueue::next()
{
    if (!m_runner.isBusy() && !m_waiting.empty()) {
        m_runner.start([this, job = m_waiting.front()()](const Progress& progress) {
            return [this, ending = job(progress)] {
                ending();
                next();
            };
        });
        m_waiting.pop_front();
    }
    emit changed();
}

} // namespace vitrine

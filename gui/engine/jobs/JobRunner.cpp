#include "gui/engine/jobs/JobRunner.h"

namespace vitrine {

Error currentError()
{
    try {
        throw;
    } catch (const Error& error) {
        return error;
    } catch (const std::bad_alloc&) {
        return {Error::Code::Limit, {}, "The computer ran out of memory.", "Try a smaller size or model."};
    } catch (const std::exception& exception) {
        return {Error::Code::Read, {}, std::string("Something unexpected went wrong: ") + exception.what()};
    }
}

JobRunner::JobRunner(Priority priority, QObject* parent) : QObject(parent), m_priority(priority)
{
    connect(this, &JobRunner::posted, this, &JobRunner::runPosted, Qt::QueuedConnection);
}

JobRunner::~JobRunner()
{
    cancel();
    std::unique_lock lock(m_mutex);
    m_ended.wait(lock, [this] { return !m_isScheduled; });
}

void JobRunner::start(Job job)
{
    cancel();
    m_stop = {};
    m_busy = true;
    const std::scoped_lock lock(m_mutex);
    m_next = [this, job = std::move(job), stop = m_stop.get_token()] {
        const auto tell = [&](std::function<void()> action) {
            post([stop, action = std::move(action)] {
                if (!stop.stop_requested())
                    action();
            });
        };
        std::function<void()> ending;
        try {
            ending = job({stop, [&](qint64 done, qint64 total) { tell([=, this] { emit progressed(done, total); }); }});
        } catch (...) {
            ending = [this, error = currentError()] { emit failed(error); };
        }
        tell([this, ending = std::move(ending)] {
            m_busy = false;
            ending();
        });
    };
    if (!std::exchange(m_isScheduled, true))
        m_scheduler->run(m_priority, [this] { work(); });
}

void JobRunner::cancel()
{
    m_stop.request_stop();
    m_busy = false;
    std::function<void()> unstarted; // What it holds is freed outside the lock.
    const std::scoped_lock lock(m_mutex);
    unstarted.swap(m_next);
}

void JobRunner::work()
{
    std::unique_lock lock(m_mutex);
    while (std::function<void()> next = std::exchange(m_next, nullptr)) {
        lock.unlock();
        std::exchange(next, nullptr)();
        lock.lock();
    }
    m_isScheduled = false;
    m_ended.notify_all();
}

void JobRunner::post(std::function<void()> action)
{
    const std::scoped_lock lock(m_mutex);
    m_posted.push_back(std::move(action));
    emit posted(QPrivateSignal());
}

void JobRunner::runPosted()
{
    std::unique_lock lock(m_mutex);
    const std::function<void()> action = std::move(m_posted.front());
    m_posted.pop_front();
    lock.unlock();
    action();
}

} // namespace vitrine

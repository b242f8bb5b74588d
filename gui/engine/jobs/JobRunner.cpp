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

JobRunner::JobRunner(QObject* parent) : QObject(parent)
{
    m_thread.setMaxThreadCount(1);
    m_thread.setExpiryTimeout(-1); // Qt keeps its font caches by thread.
    connect(
        this, &JobRunner::posted, this, [this] { runNext(m_forOwner); }, Qt::QueuedConnection);
}

JobRunner::~JobRunner()
{
    cancel();
    m_thread.waitForDone();
}

void JobRunner::start(Job job)
{
    cancel();
    m_stop = {};
    m_busy = true;
    push(m_forWorker, [this, job = std::move(job), stop = m_stop.get_token()] {
        const auto post = [&](std::function<void()> action) {
            push(m_forOwner, [stop, action = std::move(action)] {
                if (!stop.stop_requested())
                    action();
            });
            emit posted(QPrivateSignal());
        };
        std::function<void()> ending;
        try {
            ending = job({stop, [&](qint64 done, qint64 total) { post([=, this] { emit progressed(done, total); }); }});
        } catch (...) {
            ending = [this, error = currentError()] { emit failed(error); };
        }
        post([this, ending = std::move(ending)] {
            m_busy = false;
            ending();
        });
    });
    m_thread.start([this] { runNext(m_forWorker); });
}

void JobRunner::cancel()
{
    m_stop.request_stop();
    m_busy = false;
    Queue unstarted;
    const std::scoped_lock lock(m_mutex);
    unstarted.swap(m_forWorker);
}

void JobRunner::push(Queue& queue, std::function<void()> action)
{
    const std::scoped_lock lock(m_mutex);
    queue.push_back(std::move(action));
}

void JobRunner::runNext(Queue& queue)
{
    std::unique_lock lock(m_mutex);
    if (queue.empty())
        return;
    const std::function<void()> action = std::move(queue.front());
    queue.pop_front();
    lock.unlock();
    action();
}

} // namespace vitrine

#include "gui/engine/jobs/Lane.h"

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

Lane::Lane(QObject* parent) : QObject(parent)
{
    m_thread.setMaxThreadCount(1);
    m_thread.setExpiryTimeout(-1); // Qt keeps its font caches by thread.
    connect(
        this, &Lane::posted, this, [this] { runNext(m_forOwner); }, Qt::QueuedConnection);
}

Lane::~Lane()
{
    cancel();
    m_thread.waitForDone();
}

void Lane::start(Job job)
{
    cancel();
    m_stop = {};
    m_busy = true;
    push(m_forLane, [this, job = std::move(job), stop = m_stop.get_token()] {
        const auto post = [&](std::function<void()> action) {
            push(m_forOwner, [stop, action = std::move(action)] {
                if (!stop.stop_requested())
                    action();
            });
            emit posted({});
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
    m_thread.start([this] { runNext(m_forLane); });
}

void Lane::cancel()
{
    m_stop.request_stop();
    m_busy = false;
    Queue unstarted;
    const std::scoped_lock lock(m_mutex);
    unstarted.swap(m_forLane);
}

void Lane::push(Queue& queue, std::function<void()> action)
{
    const std::scoped_lock lock(m_mutex);
    queue.push_back(std::move(action));
}

void Lane::runNext(Queue& queue)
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

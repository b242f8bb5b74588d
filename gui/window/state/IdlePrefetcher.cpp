#include "gui/window/state/IdlePrefetcher.h"

#include "core/model/Cost.h"
#include "gui/engine/models/Explanations.h"
#include "gui/views/Selection.h"

namespace vitrine {
namespace {

constexpr int idleMilliseconds = 600;
/// About four of ViT-B/16's. Beyond that, a guess costs too much battery and memory.
constexpr double mostPrefetchedFlops = 150e9;

bool isWorthGuessing(const Run& run)
{
    return forwardFlops(run.shape(), run.geometry.input) <= mostPrefetchedFlops &&
           backwardBytes(run.shape(), run.geometry.input) <= defaultAttentionBudget;
}

} // namespace

IdlePrefetcher::IdlePrefetcher(Session& session, const RenderLoop& renderLoop)
    : m_session(session), m_renderLoop(renderLoop)
{
    m_delay.setSingleShot(true);
    m_delay.setInterval(idleMilliseconds);
    connect(&m_delay, &QTimer::timeout, this, &IdlePrefetcher::start);
    connect(&session, &Session::renderedChanged, this, [this] {
        const auto& run = m_session.rendered().run;
        if (run && run->readOutKey != m_doneKey)
            m_delay.start();
    });
    // On the Explain page, the other work is probably waiting for this very result.
    connect(&renderLoop, &RenderLoop::progressed, this, [this](double share) {
        const auto& run = m_session.rendered().run;
        if (share < 1 && (m_session.page() != Page::Explain || !run || run->spec != m_session.scene().run))
            m_work.cancel();
    });
}

void IdlePrefetcher::start()
{
    const std::shared_ptr<const Run> run = m_session.rendered().run;
    if (!run || m_work.isBusy() || !m_renderLoop.isSettled() || m_session.talk().isOn() || run->logits.empty() ||
        run->model->words || !isWorthGuessing(*run))
        return;
    // A failure is not reported: if the user does ask, it happens again.
    m_work.start([this, run, &cache = m_session.cache()](const Progress& progress) {
        {
            CacheAccess access(cache, Progress{progress.stop});
            explain(access, run, usualMethod(run->shape()), run->classOrder().front(), readOutToken(run->shape()));
        }
        cache.trim();
        return [this, key = run->readOutKey] { m_doneKey = key; };
    });
}

} // namespace vitrine

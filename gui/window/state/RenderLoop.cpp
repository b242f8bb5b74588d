#include "gui/window/state/RenderLoop.h"

namespace vitrine {
namespace {

struct Order {
    Scene scene;
    Viewport viewport;
    QString whyUnavailable; ///< Why the model cannot run, if it cannot.
    bool hasFigure = false; ///< There is one on screen, which may stay meanwhile.
    std::shared_ptr<Smoothing> smoothing;
};

std::optional<RenderedFigure> compose(const Order& order, CacheAccess& access)
{
    const RunSpec& run = order.scene.run;
    if (run.photo.isEmpty()) { // The model loads while the user picks a photo.
        if (order.whyUnavailable.isEmpty())
            tryGetModel(access, run);
        return std::nullopt;
    }
    try {
        if (order.whyUnavailable.isEmpty())
            return renderFigure(order.scene, access, order.viewport);
    } catch (const Pending&) {
        if (order.hasFigure)
            return std::nullopt;
    }
    return renderPhoto(run, order.whyUnavailable.isEmpty() ? "running the model…" : order.whyUnavailable, access,
                       order.viewport);
}

} // namespace

Scene LiveFrame::appliedTo(Scene scene) const
{
    scene.run.photo.frame = frame;
    if (scene.figure.query == pin)
        scene.figure.query = followed;
    return scene;
}

RenderLoop::RenderLoop(Session& session) : m_session(session)
{
    connect(&session, &Session::sceneChanged, this, &RenderLoop::draw);
    connect(&session.preferences(), &Preferences::themeChanged, this, &RenderLoop::draw);
    connect(&m_work, &JobRunner::progressed, this,
            [this](qint64 done, qint64 total) { emit progressed(double(done) / double(std::max<qint64>(1, total))); });
    connect(&m_draw, &JobRunner::failed, this, [this](const Error& error) { fail(m_drawScene, error); });
    connect(&m_work, &JobRunner::failed, this, [this](const Error& error) { fail(m_workScene, error); });
}

void RenderLoop::fail(const Scene& scene, const Error& error)
{
    if (scene == m_session.scene())
        emit failed(error);
    else // If the newer scene has the same fault, it fails in its turn.
        draw();
}

void RenderLoop::setViewport(const Viewport& viewport)
{
    m_viewport = viewport;
    draw();
}

bool RenderLoop::abandon(bool keepsFigure)
{
    m_draw.cancel();
    m_work.cancel();
    emit progressed(1);
    m_keepsFigure = keepsFigure;
    return std::exchange(m_abandoned, m_session.scene()) != m_session.scene();
}

void RenderLoop::draw()
{
    // A drawing takes milliseconds, so it is left to finish: a moving pointer would otherwise never get a frame.
    m_isStale = m_draw.isBusy();
    if (m_isStale)
        return;
    if (m_abandoned != m_session.scene())
        m_abandoned.reset();

    Order order{m_session.liveScene(), m_viewport, {}, m_session.rendered().run != nullptr};
    const RunSpec& run = m_session.scene().run;
    const bool isLive = m_live && m_live->photo == run.photo.name && m_live->startFrame == run.photo.frame;
    if (isLive) {
        order.scene = m_live->appliedTo(order.scene);
        order.smoothing = m_live->access ? m_live->access->smoothing() : nullptr;
    } else if (run.photo.isCamera() && run.photo.frame == 0) {
        m_work.cancel();
        return;
    }
    order.viewport.dark = m_session.preferences().isDark();
    order.viewport.slide = m_session.talk().dress();
    order.viewport.textTitle = m_session.slideTitle();
    order.viewport.size = order.viewport.size.expandedTo({320, 240});
    if (!m_session.missingModel().isEmpty())
        order.whyUnavailable = "its map follows once the model is downloaded";
    else if (m_abandoned && !m_keepsFigure)
        order.whyUnavailable = "the model has not run";

    m_drawScene = m_session.scene();
    m_draw.start([this, order, scene = m_drawScene, &cache = m_session.cache()](const Progress& progress) {
        const auto access = std::make_shared<CacheAccess>(cache, Progress{progress.stop}, CacheAccess::Mode::Defer);
        access->setSmoothing(order.smoothing);
        return [=, this, &cache, rendered = compose(order, *access)] {
            if (rendered && rendered->run && m_veto && m_veto(*rendered->run))
                return;
            if (!m_isStale)
                m_held.clear();
            else if (m_held.size() > 8)
                m_held.erase(m_held.begin());
            m_held.push_back(access);
            if (rendered && rendered->run)
                emit drew(scene, order.viewport.slide);
            // A figure that was cancelled half way stays as it is, until the scene changes.
            if (!m_abandoned || !order.whyUnavailable.isEmpty())
                startFirstOf(*access, scene);
            if (m_isStale)
                draw();
            if (rendered && !m_session.photos().all().empty())
                m_session.setRendered(*rendered, scene);
            if (rendered || access->pendingJobs().empty())
                m_session.messages().setFigureWarnings(access->warnings());
            if (order.smoothing && (access->pendingJobs().empty() || m_abandoned))
                emit liveFrameShown(order.scene.run.photo.frame);
            if (isSettled()) // What the last figure used may be idle now.
                m_trim.start([&cache](const Progress&) {
                    cache.trim();
                    return [] {};
                });
        };
    });
}

void RenderLoop::startFirstOf(const CacheAccess& drawing, const Scene& scene)
{
    const std::vector<CacheAccess::PendingJob>& pendingJobs = drawing.pendingJobs();
    m_workScene = scene;
    if (m_work.isBusy() && std::ranges::count(pendingJobs, m_workKey, &CacheAccess::PendingJob::key) > 0)
        return;
    m_work.cancel();
    if (pendingJobs.empty()) {
        emit progressed(1);
        return;
    }
    m_workKey = pendingJobs[0].key;
    m_work.start([this, job = pendingJobs[0], smoothing = drawing.smoothing(),
                  &cache = m_session.cache()](const Progress& progress) {
        const auto access = std::make_shared<CacheAccess>(cache, progress);
        access->setSmoothing(smoothing);
        job.run(*access);
        return [=, this] {
            m_held.push_back(access);
            draw();
        };
    });
    emit progressed(drawing.shareDone());
}

} // namespace vitrine

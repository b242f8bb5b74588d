#include "gui/window/state/Presenter.h"

namespace vitrine {
namespace {

struct Order {
    Scene scene;
    Viewport viewport;
    QString obstacle;       ///< Why the model cannot run, if it cannot.
    bool hasFigure = false; ///< There is one on screen, which may stay meanwhile.
};

std::optional<Stage> compose(const Order& order, Inquiry& inquiry)
{
    const RunSpec& run = order.scene.run;
    if (run.photo.isEmpty()) { // The model loads while the user picks a photo.
        if (order.obstacle.isEmpty())
            wantModel(inquiry, run.model);
        return std::nullopt;
    }
    try {
        if (order.obstacle.isEmpty())
            return composeStage(order.scene, inquiry, order.viewport);
    } catch (const Pending&) {
        if (order.hasFigure)
            return std::nullopt;
    }
    return composePhotoStage(run.photo, order.obstacle.isEmpty() ? "running the model…" : order.obstacle, inquiry,
                             order.viewport);
}

} // namespace

Presenter::Presenter(Session& session) : m_session(session)
{
    connect(&session, &Session::sceneChanged, this, &Presenter::draw);
    connect(&session, &Session::themeChanged, this, &Presenter::draw);
    connect(&m_work, &Lane::progressed, this,
            [this](qint64 done, qint64 total) { emit progressed(double(done) / double(std::max<qint64>(1, total))); });
    connect(&m_draw, &Lane::failed, this, [this](const Error& error) { fail(m_drawScene, error); });
    connect(&m_work, &Lane::failed, this, [this](const Error& error) { fail(m_workScene, error); });
}

void Presenter::fail(const Scene& scene, const Error& error)
{
    if (scene != m_session.scene()) { // If the newer scene has the same fault, it fails in its turn.
        draw();
        return;
    }
    goBack();
    emit m_session.problem(error);
}

void Presenter::setViewport(const Viewport& viewport)
{
    m_viewport = viewport;
    draw();
}

void Presenter::cancel()
{
    m_draw.cancel();
    goBack();
}

void Presenter::goBack()
{
    m_work.cancel();
    emit progressed(1);
    const Scene scene = m_session.scene();
    if (m_abandoned == scene) // Even the photo alone failed.
        return;
    m_abandoned = scene;
    if (m_lastShown && m_lastShown != scene &&
        std::ranges::count(m_session.photos(), m_lastShown->run.photo, &OpenPhoto::path) > 0) {
        if (m_slideTitle)
            m_slideTitle = m_lastTitle;
        m_session.setScene(*std::exchange(m_lastShown, std::nullopt));
    } else if (!m_session.stage().run && scene.run.inputSize != InputSize()) { // Its control comes only with a result.
        m_session.edit([](Scene& edited) { edited.run.inputSize = {}; });
    } else {
        draw();
    }
}

void Presenter::draw()
{
    // A drawing takes milliseconds, so it is left to finish: a moving pointer would otherwise never get a frame.
    m_isStale = m_draw.isBusy();
    if (m_isStale)
        return;
    if (m_abandoned != m_session.scene())
        m_abandoned.reset();

    Order order{m_session.liveScene(), m_viewport, {}, m_session.stage().run != nullptr};
    order.viewport.dark = m_session.isDark();
    order.viewport.slideTitle = m_slideTitle;
    order.viewport.size = order.viewport.size.expandedTo({320, 240});
    if (!m_session.missingModel().isEmpty())
        order.obstacle = "its map follows once the model is downloaded";
    else if (m_abandoned && m_abandoned != m_lastShown)
        order.obstacle = "the model has not run";

    m_drawScene = m_session.scene();
    m_draw.start([this, order, scene = m_drawScene, &cache = m_session.cache()](const Progress& progress) {
        const auto inquiry = std::make_shared<Inquiry>(cache, Progress{progress.stop}, Inquiry::Mode::Defer);
        return [=, this, &cache, stage = compose(order, *inquiry)] {
            if (!m_isStale)
                m_held.clear();
            else if (m_held.size() > 8)
                m_held.erase(m_held.begin());
            m_held.push_back(inquiry);
            if (stage && stage->run) {
                m_lastShown = scene;
                m_lastTitle = order.viewport.slideTitle.value_or(QString());
            }
            // A figure that was cancelled half way stays as it is, until the scene changes.
            if (!m_abandoned || !order.obstacle.isEmpty())
                fulfil(inquiry->wishes(), scene);
            if (m_isStale)
                draw();
            if (stage && !m_session.photos().empty())
                m_session.setStage(*stage);
            if (isSettled()) // What the last figure used may be idle now.
                m_trim.start([&cache](const Progress&) {
                    cache.trim();
                    return [] {};
                });
        };
    });
}

void Presenter::fulfil(const std::vector<Inquiry::Wish>& wishes, const Scene& scene)
{
    m_workScene = scene;
    if (m_work.isBusy() && std::ranges::count(wishes, m_workKey, &Inquiry::Wish::key) > 0)
        return;
    m_work.cancel();
    if (wishes.empty()) {
        emit progressed(1);
        return;
    }
    m_workKey = wishes[0].key;
    m_work.start([this, wish = wishes[0], &cache = m_session.cache()](const Progress& progress) {
        const auto inquiry = std::make_shared<Inquiry>(cache, progress);
        wish.fulfil(*inquiry);
        return [=, this] {
            m_held.push_back(inquiry);
            draw();
        };
    });
    emit progressed(0);
}

} // namespace vitrine

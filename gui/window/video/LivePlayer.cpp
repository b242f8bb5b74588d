#include "gui/window/video/LivePlayer.h"

#include "gui/engine/KeptFiles.h"
#include "gui/window/state/FileOpener.h"
#include "gui/window/video/CameraChoice.h"

#include <QEvent>
#include <QWidget>

namespace vitrine {

void showCamera(Session& session)
{
    if (!session.photos().paths().contains(Source::camera().name))
        session.addPhoto({Source::camera().name}); // The camera's thumbnail comes with its figure.
    session.edit([](Scene& scene) { scene.run.photo = Source::camera(); });
}

LivePlayer::LivePlayer(Session& session, RenderLoop& renderLoop, const FileOpener& opener, QWidget* window)
    : m_session(session), m_renderLoop(renderLoop)
{
    m_clock.start();
    window->installEventFilter(this);
    connect(&session, &Session::sceneChanged, this, &LivePlayer::followScene);
    connect(&session, &Session::reloaded, this, &LivePlayer::openVideo);
    connect(&session, &Session::renderedChanged, this, &LivePlayer::seekIfSettled, Qt::QueuedConnection);
    connect(&opener, &FileOpener::videoOpened, this, [this] {
        changeSource(); // It may be the same file, changed.
        m_playsVideo = m_session.scene().run.photo.frame == 1;
        m_startFrame = 1;
    });
    connect(&renderLoop, &RenderLoop::liveFrameShown, this, [this](int frame) {
        if (!m_live || m_live->frame != frame || std::exchange(m_isLiveShown, true))
            return;
        m_shownTimes.push_back(m_clock.elapsed());
        while (m_shownTimes.size() > 3 && m_shownTimes.back() - m_shownTimes.front() > 3000)
            m_shownTimes.pop_front();
        showNext();
        emit changed();
    });
    connect(&m_next, &JobRunner::failed, this, &LivePlayer::fail);
    connect(&m_opening, &JobRunner::failed, this, &LivePlayer::fail);
    connect(&m_keeping, &JobRunner::failed, &session.messages(), &Messages::report);
}

LivePlayer::~LivePlayer()
{
    stopFeed();
}

bool LivePlayer::eventFilter(QObject*, QEvent* event)
{
    const QEvent::Type type = event->type();
    if (type == QEvent::Hide || type == QEvent::Show)
        m_isHidden = type == QEvent::Hide;
    else if (type == QEvent::WindowBlocked || type == QEvent::WindowUnblocked)
        m_isBlocked = type == QEvent::WindowBlocked;
    else
        return false;
    // A dialog that is closing may not have let go of the camera yet.
    QMetaObject::invokeMethod(this, &LivePlayer::followScene,
                              m_isHidden || m_isBlocked ? Qt::DirectConnection : Qt::QueuedConnection);
    return false;
}

void LivePlayer::setCovered(bool covered)
{
    if (std::exchange(m_isCovered, covered) != covered)
        followScene();
}

void LivePlayer::openCamera()
{
    const QString before = m_session.scene().run.photo.name;
    emit started();
    showCamera(m_session);
    if (!Source{before}.isCamera())
        m_photoBeforeCamera = before;
    setPlaying(true);
}

void LivePlayer::restartCamera()
{
    stopFeed();
    openCamera();
}

bool LivePlayer::isPlaying() const
{
    return m_source.isCamera() ? m_session.scene().run.photo.frame == 0 && !m_cameraFailed : m_playsVideo;
}

void LivePlayer::setPlaying(bool playing)
{
    if (playing == isPlaying() || !m_source.moves())
        return;
    if (!playing) {
        if (shownFrame() > 0)
            freeze(shownFrame());
        return;
    }
    const int from = m_source.isCamera() ? 0 : video() && frame() == video()->frameCount() ? 1 : frame();
    m_sought = 0;
    m_startFrame = from;
    m_playsVideo = m_source.isVideo();
    m_cameraFailed = false;
    emit started();
    m_session.edit([&](Scene& scene) { scene.run.photo.frame = from; });
    followScene();
}

int LivePlayer::shownFrame() const
{
    const auto& run = m_session.rendered().run;
    return run && run->spec.photo.name == m_source.name ? run->spec.photo.frame
           : m_live                                     ? m_live->frame
                                                        : m_session.scene().run.photo.frame;
}

int LivePlayer::frame() const
{
    return m_sought > 0 ? m_sought : isPlaying() && m_live ? shownFrame() : m_session.scene().run.photo.frame;
}

void LivePlayer::seek(int frame)
{
    if (!video())
        return;
    setPlaying(false);
    m_sought = std::clamp(frame, 1, video()->frameCount());
    if (m_renderLoop.isSettled())
        seekIfSettled();
    emit changed();
}

void LivePlayer::seekIfSettled()
{
    if (m_sought > 0 && (m_renderLoop.isSettled() || shownFrame() == m_session.scene().run.photo.frame))
        freeze(std::exchange(m_sought, 0));
}

void LivePlayer::freeze(int frame)
{
    stopFeed();
    m_playsVideo = false;
    const std::optional<LiveFrame> live = std::exchange(m_live, std::nullopt);
    m_renderLoop.setLiveFrame(std::nullopt);
    m_session.edit([&](Scene& scene) {
        if (const RenderedFigure& shown = m_session.rendered();
            live && live->followed != live->pin && scene.figure.query == live->pin && shown.at.patch)
            scene.figure.query = m_followerPin =
                Query::at(placeOf(shown.run->geometryAt(shown.at.layer), *shown.at.patch));
        scene.run.photo.frame = frame;
    });
    m_renderLoop.draw();
    emit changed();
}

void LivePlayer::followScene()
{
    const RunSpec& run = m_session.scene().run;
    if (run.photo.name != m_source.name) {
        changeSource();
    } else if (run.photo.frame != m_startFrame && (m_live || m_feed || m_playsVideo)) { // Someone else chose a frame.
        stopFeed();
        m_playsVideo = false;
        m_live.reset();
        m_renderLoop.setLiveFrame(std::nullopt);
    }
    if (!m_source.moves())
        return;
    if (!isPlaying() || m_isHidden || m_isBlocked || m_isCovered) {
        stopFeed();
    } else if (!m_feed && (m_source.isCamera() || m_video)) {
        m_startFrame = run.photo.frame;
        m_feed =
            m_video ? std::make_shared<FrameFeed>(playVideo(m_video->file, std::max(1, frame()))) : startChosenCamera();
        computeNext();
    } else if (m_next.isBusy() && run != m_computing) {
        computeNext();
    }
    emit changed();
}

void LivePlayer::changeSource()
{
    stopFeed();
    m_source = {m_session.scene().run.photo.name};
    m_playsVideo = m_cameraFailed = false;
    m_photoBeforeCamera.reset();
    m_sought = 0;
    m_live.reset();
    m_renderLoop.setLiveFrame(std::nullopt);
    m_recent.clear();
    m_video.reset();
    openVideo();
    emit changed();
}

void LivePlayer::openVideo()
{
    m_opening.cancel();
    if (!m_source.isVideo())
        return;
    m_opening.start([this, path = m_source.name, &cache = m_session.cache()](const Progress& progress) {
        CacheAccess access(cache, progress);
        return [this, video = tryGetVideo(access, path)] {
            if (std::exchange(m_video, video) != video)
                stopFeed();
            followScene();
        };
    });
}

void LivePlayer::stopFeed()
{
    m_next.cancel();
    if (const auto feed = std::exchange(m_feed, nullptr))
        m_source.isCamera() ? FrameFeed::closeLater(feed) : feed->close();
    m_ready.reset();
    m_isLiveShown = true;
    m_shownTimes.clear();
}

void LivePlayer::computeNext()
{
    const FrameOrder order{m_session.scene(), m_session.missingModel().isEmpty(), m_feed,
                           m_live ? m_live->access : nullptr, follower()};
    m_computing = order.scene.run;
    m_next.start([this, order, &cache = m_session.cache()](const Progress& progress) {
        return [this, scene = order.scene, computed = computeNextFrame(order, cache, progress)] {
            if (!computed) {
                freeze(video()->frameCount());
                return;
            }
            m_photoBeforeCamera.reset();
            m_recent.push_back(computed->photo);
            if (m_recent.size() > 4)
                m_recent.pop_front();
            if (computed->hasFailed && scene == m_session.scene()) {
                freeze(computed->live.frame);
                return;
            }
            m_ready = computed;
            showNext();
        };
    });
}

void LivePlayer::showNext()
{
    if (!m_ready || !m_isLiveShown)
        return;
    m_live = std::exchange(m_ready, std::nullopt)->live;
    m_isLiveShown = false;
    computeNext();
    m_renderLoop.setLiveFrame(m_live);
    m_renderLoop.draw();
}

void LivePlayer::fail(const Error& error)
{
    if (const auto before = std::exchange(m_photoBeforeCamera, std::nullopt)) {
        m_session.edit([&](Scene& scene) { scene.run.photo.name = *before; });
        m_session.closePhoto(int(m_session.photos().paths().indexOf(Source::camera().name)));
    } else if (shownFrame() > 0 && (m_source.isVideo() || !m_recent.empty())) {
        freeze(shownFrame());
    } else { // A slide's camera that gave no picture. Its view is shown on the photo that stands in.
        stopFeed();
        m_cameraFailed = true;
        m_renderLoop.setLiveFrame(LiveFrame{m_source.name});
        m_renderLoop.draw();
        emit changed();
    }
    m_session.messages().report(error);
}

double LivePlayer::framesPerSecond() const
{
    const qint64 span = m_shownTimes.empty() ? 0 : m_shownTimes.back() - m_shownTimes.front();
    return span > 0 ? 1000.0 * double(m_shownTimes.size() - 1) / double(span) : 0;
}

void LivePlayer::setFollows(bool follows)
{
    m_follows = follows;
    emit changed();
}

std::shared_ptr<const QueryFollower> LivePlayer::follower()
{
    const Scene& scene = m_session.scene();
    const auto& run = m_session.rendered().run;
    if (!m_follows || !scene.figure.query.isPinned() || !run || run->spec.photo.name != m_source.name ||
        run->spec.model != scene.run.model)
        return m_follower = nullptr;
    // The object is the one under the pin in the frame that the user saw.
    const QString key = cacheKey(m_source.name, run->model->key);
    if (const Query& pin = scene.figure.query; !m_follower || m_followerKey != key || m_followerPin != pin) {
        const Selection& at = m_session.rendered().at;
        const std::optional<QPointF> place = pin.kind == Query::Kind::Place ? std::optional(pin.place)
                                             : at.patch ? std::optional(placeOf(run->geometryAt(at.layer), *at.patch))
                                                        : std::nullopt;
        m_follower = place ? std::make_shared<QueryFollower>(*run->trace, patchNear(run->geometry, *place)) : nullptr;
        m_followerKey = key;
        m_followerPin = pin;
    }
    return m_follower;
}

void LivePlayer::keepFrame()
{
    if (shownFrame() == 0)
        return;
    m_keeping.start([this, path = m_source.name, frame = shownFrame(), held = m_recent,
                     &cache = m_session.cache()](const Progress& progress) {
        CacheAccess access(cache, progress);
        const FrameFile file = frameFile(access, {path, frame});
        const QString kept = keepFile(keptFolder(), digestOf(file.png) + '/' + file.name, file.png);
        return [this, photo = openPhoto(access, kept)] {
            m_session.addPhoto(photo);
            m_session.messages().notify("Kept this frame among the open photos");
        };
    });
}

} // namespace vitrine

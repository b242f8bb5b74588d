#include "gui/engine/video/Smoothing.h"
#include "gui/export/Export.h"
#include "gui/io/SafeFile.h"
#include "gui/io/video/Animation.h"
#include "gui/window/video/Timeline.h"
#include "gui/window/video/VideoActions.h"
#include "tests/gui/window/Driver.h"
#include "tests/support/Videos.h"

#include <QDialog>
#include <QListWidget>
#include <QTemporaryDir>

using namespace vitrine;
using namespace vitrine::test;

class VideoWindowTest : public QObject {
    Q_OBJECT

    LivePlayer& player() { return m_user->window.player(); }
    int shownFrame() { return m_user->rendered().run ? m_user->rendered().run->spec.photo.frame : 0; }

    void openAt(int frame)
    {
        m_user->drop({m_video});
        player().seek(frame);
        m_user->settle();
        QCOMPARE(shownFrame(), frame);
    }

    QTemporaryDir m_folder;
    QString m_video;
    QList<QImage> m_frames;
    std::unique_ptr<Driver> m_user;

private slots:
    void initTestCase()
    {
        if (!canEncodeMp4())
            QSKIP("There is no ffmpeg.");
        m_video = makeVideo(m_folder.filePath("clip.mp4"), 30);
        m_frames = framesByFfmpeg(m_video, {96, 64});
    }

    void init() { startAfresh(m_user); }
    void cleanup() { m_user.reset(); }

    void aDroppedVideoPlaysToItsEndWithEachMapOnItsOwnFrame()
    {
        struct Shown {
            int frame;
            QImage pixels;
            std::vector<float> logits;
            std::weak_ptr<const Trace> trace;
            bool isSmoothed;
        };
        std::vector<Shown> shown;
        const QObject watcher;
        connect(&m_user->session(), &Session::renderedChanged, &watcher, [&] {
            if (const auto& run = m_user->rendered().run; run->spec.photo.name == m_video)
                shown.push_back({run->spec.photo.frame, run->photo->pixels, run->logits, run->trace,
                                 m_user->rendered().caption.subtitle.text().contains("smoothed")});
        });
        m_user->drop({m_video});
        QTRY_COMPARE_WITH_TIMEOUT(m_user->session().scene().run.photo.frame, 30, 60'000);
        m_user->settle();
        QVERIFY(!player().isPlaying());
        QVERIFY(std::ranges::is_sorted(shown, {}, &Shown::frame));
        QCOMPARE(shown.back().frame, 30);
        QVERIFY(!shown.back().isSmoothed && std::ranges::any_of(shown, &Shown::isSmoothed));
        QCOMPARE(m_user->banner("warnings"), "");

        for (const Shown& each : shown) {
            QVERIFY(meanDifference(each.pixels, m_frames[each.frame - 1]) < 0.5);
            QVERIFY2(each.frame == 1 || each.frame == 30 || each.trace.expired(), "a live frame was cached");
            Cache cache;
            CacheAccess access(cache);
            RunSpec still = sceneOf().run;
            still.photo = {m_folder.filePath("still.png")};
            QVERIFY(each.pixels.save(still.photo.name));
            QCOMPARE(each.logits, tryGetRun(access, still)->logits);
        }
        QVERIFY(!m_user->named<Timeline>("Timeline")->accessibleDescription().isEmpty());
    }

    void spacePausesOnTheFrameOnScreenAndGoesOn()
    {
        m_user->drop({makeVideo(m_folder.filePath("long.mp4"), 2000, "-pix_fmt yuv420p -preset ultrafast")});
        QTRY_VERIFY_WITH_TIMEOUT(shownFrame() > 2, 60'000);
        m_user->session().setPage(Page::Heads);
        QTRY_COMPARE_WITH_TIMEOUT(m_user->rendered().view->info().page, Page::Heads, 60'000);
        QVERIFY(player().isPlaying());
        m_user->press(Qt::Key_Space);
        const int paused = m_user->session().scene().run.photo.frame;
        QTest::qWait(150);
        QVERIFY(paused > 2 && !player().isPlaying());
        QCOMPARE(shownFrame(), paused);
        m_user->press(Qt::Key_Comma);
        QCOMPARE(shownFrame(), paused - 1);
        m_user->press(Qt::Key_Space);
        QTRY_VERIFY_WITH_TIMEOUT(shownFrame() > paused, 60'000);

        m_user->press(Qt::Key_PageUp);
        QVERIFY(!player().isPlaying());
        QCOMPARE(m_user->session().scene().run.photo.frame, 0);
    }

    void aVideoKeepsItsPlaceAndItsKeysWhileASlideIsVisited()
    {
        m_user->press(Qt::Key_L, Qt::ControlModifier);
        openAt(12);
        const int video = m_user->session().currentPhoto();
        m_user->session().showPhoto(0);
        m_user->settle();
        m_user->window.findChild<QListWidget*>()->setFocus();
        m_user->session().showPhoto(video);
        m_user->settle();
        QCOMPARE(shownFrame(), 12);
        QTest::mouseClick(m_user->named<Timeline>("Timeline"), Qt::LeftButton, {}, {2, 30});
        QCOMPARE(m_user->window.focusWidget(), &m_user->canvas());
    }

    void theTimelineScrubs()
    {
        openAt(1);
        auto* timeline = m_user->named<Timeline>("Timeline");
        QTest::mousePress(timeline, Qt::LeftButton, {}, {timeline->width() - 1, 30});
        QTest::mouseRelease(timeline, Qt::LeftButton, {}, {timeline->width() - 1, 30});
        QTest::mouseClick(timeline, Qt::LeftButton, {}, {timeline->width() * 31 / 60, 30});
        m_user->settle();
        QCOMPARE(shownFrame(), 16);
    }

    void everyViewDrawsAFrameWhilePlaying()
    {
        Cache cache;
        for (const View* view : views()) {
            Scene scene = sceneOf("frame=2 view=" + view->info().name);
            scene.run.photo.name = m_video;
            CacheAccess access(cache);
            access.setSmoothing(std::make_shared<Smoothing>(0, nullptr));
            const RenderedFigure figure = renderFigure(scene, access, {.size = {640, 400}});
            QVERIFY2(meanDifference(figure.run->photo->pixels, m_frames[1]) < 0.5, qPrintable(view->info().name));
        }
    }

    void aQueryFollowsItsPatchToAnotherPlace()
    {
        Cache cache;
        CacheAccess access(cache);
        const auto before = tryGetRun(access, sceneOf("no-positions").run);
        const Grid grid = before->geometry.grid();
        // Without positions, a shuffled patch has the token that it had. So each is found, in a place of its own.
        const auto after = tryGetRun(access, sceneOf("no-positions shuffle=1").run);
        QSet<int> places;
        int moved = 0;
        for (int index = 0; index < grid.count(); ++index) {
            const QueryFollower follower(*before->trace, {index / grid.columns, index % grid.columns});
            QCOMPARE(grid.index(follower.find(*before->trace)), index);
            places << grid.index(follower.find(*after->trace));
            moved += grid.index(follower.find(*after->trace)) != index;
        }
        QCOMPARE(places.size(), grid.count());
        QVERIFY(moved > grid.count() / 2);
    }

    void aFrameIsKeptAsAPhotoAndInASlide()
    {
        openAt(12);
        m_user->press(Qt::Key_K);
        const QString kept = m_user->session().photos().paths().back();
        QCOMPARE(photoTitle(kept), "clip, frame 12.png");
        QVERIFY(meanDifference(QImage(kept), m_frames[11]) < 0.5);

        m_user->press(Qt::Key_L, Qt::ControlModifier);
        const Slide slide = *m_user->editor().slide();
        QCOMPARE(slide.files.values(), {contents(kept)});
        QCOMPARE(slide.scene.run.photo.frame, 0);
    }

    void anExportedFigureReturnsToItsFrame()
    {
        openAt(7);
        CacheAccess access(m_user->session().cache());
        exportScene(m_user->session().exportableScene(), {m_video, m_folder.filePath("figure.png")}, access);
        m_user->press(Qt::Key_W, Qt::ControlModifier);
        m_user->drop({m_folder.filePath("figure.png")});
        QCOMPARE(shownFrame(), 7);
        QVERIFY(!player().isPlaying());
    }

    void theWindowExportsTheClip()
    {
        m_user->drop({makeVideo(m_folder.filePath("short.mp4"), 3)});
        player().seek(2);
        m_user->session().edit([](Scene& scene) { scene.sheet.width = 320; });
        m_user->settle();
        saveClip(m_user->session(), player(), m_folder.filePath("out.mp4"), &m_user->window);
        QTRY_VERIFY_WITH_TIMEOUT(!m_user->window.findChild<QDialog*>("clipDialog"), 60'000);
        QCOMPARE(m_user->banner(), "");
        QCOMPARE(probed(m_folder.filePath("out.mp4"), "frame=pts_time").size(), 3);
    }

    void aBrokenVideoLeavesTheFigure()
    {
        openAt(5);
        writeFile(m_folder.filePath("cut.mp4"), contents(m_video).left(2000));
        m_user->drop({m_folder.filePath("cut.mp4")});
        QVERIFY2(m_user->banner().contains("cut off"), qPrintable(m_user->banner()));
        QCOMPARE(shownFrame(), 5);
    }
};

VITRINE_TEST(VideoWindowTest)
#include "VideoWindowTest.moc"

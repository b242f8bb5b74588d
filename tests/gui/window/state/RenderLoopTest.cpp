#include "gui/window/state/IdlePrefetcher.h"
#include "tests/support/Scenes.h"

using namespace vitrine;
using namespace vitrine::test;

class RenderLoopTest : public QObject {
    Q_OBJECT
private slots:
    void aFailureTakesBackOnlyTheSceneThatFailed_data()
    {
        QTest::addColumn<bool>("failsWhileDrawing");
        QTest::newRow("while drawing") << true;
        QTest::newRow("while computing") << false;
    }

    void aFailureTakesBackOnlyTheSceneThatFailed()
    {
        QFETCH(bool, failsWhileDrawing);
        Session session;
        session.addPhoto({fixture("models/photo.png")});
        session.setScene(sceneOf());
        RenderLoop renderLoop(session);
        Scene good = session.scene();
        good.figure.view = "attention";
        Scene bad = session.scene();
        (failsWhileDrawing ? bad.run.labels : bad.run.model) = fixture("missing");
        renderLoop.draw();
        QTRY_VERIFY(renderLoop.isSettled());

        // The user moves on when the job has failed, and before the window's thread has heard so.
        bool moved = false;
        const auto moveOn = [&] {
            if (!std::exchange(moved, true)) {
                QTest::qSleep(50);
                session.setScene(good);
            }
        };
        connect(&renderLoop, &RenderLoop::progressed, this, moveOn);
        session.setScene(bad);
        if (failsWhileDrawing)
            moveOn();
        QTRY_VERIFY(moved && renderLoop.isSettled());
        QVERIFY(session.scene() == good);
        QCOMPARE(session.rendered().view->info().name, "attention");
    }

    void anIdleWindowPreparesTheTopClassOnceAndThenSleeps()
    {
        Session session;
        session.addPhoto({fixture("models/photo.png")});
        session.setScene(sceneOf());
        RenderLoop renderLoop(session);
        const IdlePrefetcher prefetcher(session, renderLoop);
        renderLoop.draw();
        QTRY_VERIFY(session.rendered().run && renderLoop.isSettled());
        QTRY_VERIFY(!prefetcher.isBusy());

        bool hasComputed = false;
        connect(&renderLoop, &RenderLoop::progressed, this, [&](double share) { hasComputed |= share < 1; });
        session.edit([](Scene& scene) { scene.figure.view = "relevance"; });
        QTRY_VERIFY(renderLoop.isSettled());
        QCOMPARE(session.rendered().view->info().name, "relevance");
        QVERIFY(!hasComputed && !prefetcher.isBusy());
    }
};

VITRINE_TEST(RenderLoopTest)
#include "RenderLoopTest.moc"

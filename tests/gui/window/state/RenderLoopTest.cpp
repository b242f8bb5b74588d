#include "gui/window/state/RenderLoop.h"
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
};

VITRINE_TEST(RenderLoopTest)
#include "RenderLoopTest.moc"

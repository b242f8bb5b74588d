#include "gui/window/state/IdlePrefetcher.h"
#include "gui/window/state/Recovery.h"
#include "tests/support/Scenes.h"

#include <QSettings>
#include <QSignalSpy>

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
        Recovery recovery(session, renderLoop);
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

    void anEditIsNeverSilentlyRewritten()
    {
        Session session;
        session.setScene(sceneOf("view=rollout mask=1,1 levels=own"));
        const Scene wanted = sceneOf("view=rollout mask=2,2 levels=0,9 frame=7 input-size=48 compare-model=b "
                                     "compare-setting=attention-heads=6");
        Scene elsewhere = wanted;
        elsewhere.run.photo.name = "/elsewhere/clip.mp4";
        const QSignalSpy notices(&session.messages(), &Messages::notice);
        session.edit([&](Scene& scene) { scene = elsewhere; });
        QVERIFY(session.scene() == elsewhere && notices.isEmpty());

        session.edit([](Scene& scene) { scene.run.inputSize = {}; });
        QVERIFY(session.scene().run.experiments.masked.empty() && notices.size() == 1);
    }

    void anAnsweredWarningIsKnownByItsCodeOrItsFormerWording()
    {
        const QString model = fixture("models/vit");
        Session().answers().keep({.model = model}, {}, {{"", "One wording.", "", Warning::Code::NoHead}});
        QVERIFY(KeptAnswers().isAnswered(model, {"", "Another wording.", "", Warning::Code::NoHead}));
        QVERIFY(!KeptAnswers().isAnswered(model, {"", "One wording.", "", Warning::Code::Labels}));

        QSettings().setValue("modelSettings",
                             QVariantMap{{model, QVariantMap{{"answered", QStringList{"Old words."}}}}});
        QVERIFY(KeptAnswers().isAnswered(model, {"", "Old words.", "", Warning::Code::Labels}));
        QSettings().clear();
    }

    void aFigureOfManyJobsShowsItsProgressAndGoesOnAfterAStop()
    {
        for (const QString view : {"sweep-heads", "sweep-layers", "deletion"}) {
            Session session;
            session.addPhoto({fixture("models/photo.png")});
            session.setScene(sceneOf("view=relevance"));
            RenderLoop renderLoop(session);
            Recovery recovery(session, renderLoop);
            renderLoop.draw();
            QTRY_VERIFY(session.rendered().run && renderLoop.isSettled());

            const QSignalSpy notices(&session.messages(), &Messages::notice);
            double last = 0;
            connect(&renderLoop, &RenderLoop::progressed, this, [&](double share) { last = share; });
            const auto stopping = connect(&session, &Session::renderedChanged, this, [&] {
                if (last >= 0.25 && last < 1 && renderLoop.isWorking())
                    recovery.cancel();
            });
            session.setView(view);
            QTRY_VERIFY(notices.size() == 1 && renderLoop.isSettled());
            disconnect(stopping);

            session.setView("relevance");
            QTRY_VERIFY(renderLoop.isSettled());
            std::vector<double> shares;
            connect(&renderLoop, &RenderLoop::progressed, this, [&](double share) { shares.push_back(share); });
            session.setView(view);
            QTRY_VERIFY(renderLoop.isSettled());
            QVERIFY2(shares.size() > 2 && std::ranges::is_sorted(shares), qPrintable(view));
            QVERIFY(shares.front() >= 0.25 && shares.front() < shares[shares.size() - 2] && shares.back() == 1);
        }
    }

    void anIdleWindowPreparesTheTopClassOnceAndThenSleeps()
    {
        Session session;
        session.addPhoto({fixture("models/photo.png")});
        session.setScene(sceneOf());
        RenderLoop renderLoop(session);
        Recovery recovery(session, renderLoop);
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

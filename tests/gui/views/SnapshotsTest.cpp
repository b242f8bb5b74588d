#include "gui/engine/lessons/LessonFile.h"
#include "gui/engine/lessons/SlideModels.h"
#include "gui/engine/training/TrainedModel.h"
#include "gui/engine/training/TrainingRun.h"
#include "gui/export/Export.h"
#include "gui/export/SheetLayout.h"
#include "gui/io/SafeFile.h"
#include "tests/gui/commands/CommandShell.h"
#include "tests/support/Colours.h"
#include "tests/support/Views.h"

#include <QImageReader>

using namespace vitrine;
using namespace vitrine::test;

/// A trained model's snapshots, as a setting and as a playback axis.
class SnapshotsTest : public QObject, CommandShell {
    Q_OBJECT

    Scene trained(const QString& flags = {}) const
    {
        Scene scene = sceneOf(flags);
        scene.run.model = inFolder("model");
        return scene;
    }

    std::vector<float> valuesOf(const Scene& scene) { return rawValuesOf(scene, m_cache).values; }

    Cache m_cache;
    std::vector<Snapshot> m_snapshots;

private slots:
    void initTestCase()
    {
        train({.classes = {{"blue", writeColours(inFolder("blue"), Qt::blue, 10)},
                           {"red", writeColours(inFolder("red"), Qt::red, 10)}},
               .output = inFolder("model"),
               .fromScratch = SmallVit{.grid = 4, .width = 16, .layers = 2, .heads = 2, .mlpSize = 16},
               .steps = 6,
               .batch = 6});
        m_snapshots = snapshotsOf(inFolder("model"));
        QVERIFY(m_snapshots.size() > 3);
    }

    void aViewShowsTheSnapshotsOwnWeights()
    {
        for (const QString view : {"rollout", "heads", "relevance", "lens", "filters", "positions", "features"}) {
            Scene folder = sceneOf("view=" + view);
            folder.run.model = m_snapshots[2].model;
            const std::vector<float> values =
                valuesOf(trained(QString("view=%1 snapshot=%2").arg(view).arg(m_snapshots[2].step)));
            QVERIFY2(values == valuesOf(folder) && values != valuesOf(trained("view=" + view)), qPrintable(view));
        }
        QCOMPARE(valuesOf(trained("view=attention snapshot=last")), valuesOf(trained("view=attention")));
    }

    void aSnapshotStandsBesideItsFinishedModel()
    {
        Scene scene = trained("view=attention snapshot=0");
        scene.compareModel = scene.run.model;
        CacheAccess access(m_cache);
        const ResolvedScene resolved(scene, access, OutOfRange::Refuse);
        QCOMPARE(resolved.view->values(resolved.inputs[0]).values, valuesOf(trained("view=attention snapshot=0")));
        QCOMPARE(resolved.view->values(resolved.inputs[1]).values, valuesOf(trained("view=attention")));
        QVERIFY(composeSheet(resolved, {}).words().contains("model, step 0"));
    }

    void anAnimationGoesThroughTrainingUnlessTheSnapshotIsHeld()
    {
        const auto frames = [&](const QString& flags) {
            const Outcome outcome = shell("vitrine export $P --model model --width 256 -o a.gif " + flags);
            return outcome.status == 0 ? QImageReader(inFolder("a.gif")).imageCount() : -1;
        };
        QVERIFY(frames("--view all-positions --snapshot last") >= std::ssize(m_snapshots));
        QVERIFY(frames("--view heads --layer 2 --snapshot 0") >= std::ssize(m_snapshots));
        QVERIFY(frames("--view training") >= std::ssize(m_snapshots));
        QCOMPARE(frames("--view heads --snapshot 0 --hold-snapshot"), 2);
        QCOMPARE(frames("--view heads"), 2);
    }

    void theTrainingViewHoldsTheRunsOwnNumbers()
    {
        const TrainingHistory history = readTrainingHistory(inFolder("model")).value_or(TrainingHistory());
        QCOMPARE(valuesOf(trained("view=training")), history.losses);
        for (const Snapshot& snapshot : m_snapshots) {
            CacheAccess access(m_cache);
            const Scene scene = trained(QString("view=training snapshot=%1").arg(snapshot.step));
            const QString words = composeSheet(ResolvedScene(scene, access, OutOfRange::Refuse), {}).words();
            QVERIFY2(words.contains(QString("step %1 of 6").arg(snapshot.step)), qPrintable(words));
            QVERIFY2(words.contains(QString::number(100 * snapshot.accuracy.value_or(-1), 'f', 1) + '%'),
                     qPrintable(words));
        }
    }

    void eachTileOfAllPositionsIsThatPatchsOwnMap()
    {
        const std::vector<float> all = valuesOf(trained("view=all-positions"));
        QCOMPARE(all.size(), 16U * 16);
        for (int tile = 0; tile < 16; ++tile)
            QCOMPARE(std::vector(all.begin() + 16 * tile, all.begin() + 16 * (tile + 1)),
                     valuesOf(trained(QString("view=positions query=%1,%2").arg(tile / 4 + 1).arg(tile % 4 + 1))));
    }

    void aSlideKeepsItsSnapshotAndFindsItsModel()
    {
        CacheAccess access(m_cache);
        Scene scene = trained("view=attention snapshot=0");
        scene.run.model = slideModelName(scene.run, access);
        QCOMPARE(scene.run.model, slideModelName(trained().run, access));
        Lesson lesson;
        lesson.slides.push_back(captureSlide(trained("view=attention snapshot=0")));
        writeFile(inFolder("a.vitrine-lesson"), encodeLesson(lesson));
        QCOMPARE(shell("vitrine export a.vitrine-lesson --model model -o slides").status, 0);
        QCOMPARE(shell("vitrine export $P --model model --view attention --snapshot 0 -o own.png").status, 0);
        QCOMPARE(QImage(inFolder("slides/slide-01.png")), QImage(inFolder("own.png")));
    }

    void aSnapshotThatIsNotThereIsRefused()
    {
        QVERIFY(shell("vitrine classify $P --model model --snapshot 99").err.contains("Choose one of 0, "));
        QVERIFY(shell("vitrine classify $P --model $M --snapshot 0").err.contains("has no snapshots"));
        QVERIFY(shell("vitrine classify $P --model model --snapshot first").err.contains("a step of training"));
    }

    void aDamagedHistoryCostsOnlyTheSnapshots()
    {
        QCOMPARE(shell("cp -r model damaged && echo '{vitrine-training' > damaged/training.json").status, 0);
        const Outcome outcome = shell("vitrine classify $P --model damaged");
        QCOMPARE(outcome.status, 0);
        QVERIFY2(outcome.err.contains("without its snapshots"), qPrintable(outcome.err));
        QVERIFY(shell("vitrine classify $P --model damaged --snapshot 0").status > 0);
    }
};

VITRINE_TEST(SnapshotsTest)
#include "SnapshotsTest.moc"

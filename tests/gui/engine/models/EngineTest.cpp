#include "gui/engine/jobs/JobRunner.h"
#include "gui/engine/models/ClassNames.h"
#include "gui/engine/models/ModelSource.h"
#include "gui/engine/models/Run.h"
#include "tests/support/Scenes.h"

#include <QSemaphore>
#include <QTemporaryDir>

using namespace vitrine;
using namespace vitrine::test;

class EngineTest : public QObject {
    Q_OBJECT
private slots:
    void keepingTheShapeKeepsTheNumberOfPatches()
    {
        const ModelShape shape{.patchSize = 16, .inputSize = {224, 224}};
        QCOMPARE(chosenInputSize(shape, {{}, true}, {4000, 1000}), (Size{448, 112}));
        QCOMPARE(chosenInputSize(shape, {{448, 448}, true}, {300, 1200}), (Size{224, 896}));
        QCOMPARE(chosenInputSize(shape, {{}, true}, {5000, 1}), (Size{196 * 16, 16}));
    }

    void namelessClassesGetNames()
    {
        const Labels imageNet = chooseLabels(std::vector<std::string>(1000), {});
        QCOMPARE(imageNet.full[281], "tabby, tabby cat");
        QCOMPARE(imageNet.brief[281], "tabby");
        QCOMPARE(chooseLabels({"", "dog"}, {}).brief, (QStringList{"class 0", "dog"}));
    }

    void classesAreFoundByAnySynonym()
    {
        const Labels labels = chooseLabels(std::vector<std::string>(1000), {});
        QCOMPARE(classNamed(labels, "Tripod"), 872);
        QCOMPARE(classNamed(labels, " tabby  CAT"), 281);
        QCOMPARE(classNamed(labels, "tabby, tabby cat"), 281);
        VERIFY_REFUSED(classNamed(labels, "cardigan"), "(474)");
        VERIFY_REFUSED(classNamed(labels, "expresso"), "espresso (967)");
        VERIFY_REFUSED(classNamed(labels, "cat"), "Egyptian cat (285)");
        VERIFY_REFUSED(classNamed(labels, "camera"), "reflex camera (759)");
    }

    void namesResolveInOrder()
    {
        QCOMPARE(modelSource("vit-b16").repo, "google/vit-base-patch16-224");
        QCOMPARE(modelSource("someone/model").repo, "someone/model");
        QCOMPARE(modelSource(fixture("models/vit/")).title, "vit");
        VERIFY_REFUSED(modelSource("vit-b17"), "models list");
        VERIFY_REFUSED(modelSource("vit-b16").require("vit-b16"), "has not been downloaded");
    }

    void theNewestJobWins()
    {
        JobRunner runner;
        QSemaphore started;
        QStringList heard;
        runner.start([&](const Progress& progress) {
            started.release();
            while (!progress.stop.stop_requested())
                std::this_thread::yield();
            return [&] { heard << "old"; };
        });
        started.acquire();
        runner.start([&](const Progress&) { return [&] { heard << "new"; }; });
        QTRY_VERIFY(!runner.isBusy());
        QCOMPARE(heard, QStringList{"new"});

        connect(&runner, &JobRunner::failed, this, [&](const Error& error) { heard << error.what(); });
        runner.start([](const Progress&) -> std::function<void()> { throw std::bad_alloc(); });
        QTRY_VERIFY(heard.back().contains("out of memory"));
    }
};

VITRINE_TEST(EngineTest)
#include "EngineTest.moc"

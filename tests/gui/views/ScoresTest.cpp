#include "gui/export/SheetLayout.h"
#include "gui/views/layout/RenderedFigure.h"
#include "tests/core/checkpoint/Expected.h"
#include "tests/support/Scenes.h"
#include "tests/support/Views.h"

using namespace vitrine;
using namespace vitrine::test;

/// Every view on models whose scores are not a softmax.
class ScoresTest : public QObject {
    Q_OBJECT

    Cache m_cache;

private slots:
    void viewsShowTheModelsOwnScores_data()
    {
        QTest::addColumn<QString>("model");
        QTest::addColumn<QString>("kind");
        QTest::newRow("several labels") << "multi-label"
                                        << "sigmoid";
        QTest::newRow("one output") << "one-output"
                                    << "sigmoid";
        QTest::newRow("regression") << "regression"
                                    << "logits";
    }

    void viewsShowTheModelsOwnScores()
    {
        QFETCH(QString, model);
        QFETCH(QString, kind);
        const float right = Expected(fixture("checkpoints/folders.safetensors").toStdU16String())
                                .matrix((model + '.' + kind).toStdString())(0, 0);
        const QString shown =
            kind == "logits" ? QString::number(right, 'g', 4) : QString::number(100 * right, 'f', 1) + '%';
        CacheAccess access(m_cache);
        for (const View* view : viewsFor()) {
            const QString name = view->info().name;
            if (view->info().page == Page::Folder) // Its scores are not those of one photo.
                continue;
            const bool takesClass = view->accepts(setting::classIndices);
            const Scene scene =
                sceneOf("view=" + name + (takesClass ? " class-index=0" : ""), "../checkpoints/folders/" + model);
            if (!view->suits(*tryGetModel(access, scene.run))) {
                QVERIFY(name == "probe" && model != "multi-label");
                continue;
            }
            const ResolvedScene resolved(scene, access, OutOfRange::Refuse);
            const QString words = composeSheet(resolved, {}).words();
            if (takesClass || view->hasPredictionsBeside() || name == "tour-classes" || name == "predictions")
                QVERIFY2(words.contains(shown), qPrintable(name + " lacks " + shown + ": " + words));
            if (kind == "logits" && takesClass)
                QVERIFY2(!words.contains("robability"), qPrintable(name + ": " + words));
            if (name == "deletion") // With nothing deleted.
                VERIFY_WITHIN(std::abs(view->values(resolved.inputs[0]).values[0] - right), 1e-4);
        }
    }

    void classesKeepTheirOrderWhereSigmoidsSaturate()
    {
        const Labels labels = chooseLabels({"a", "b", "c"}, {});
        QCOMPARE(topPredictions({30, 40, 35}, Scoring::Sigmoid, labels, 1)[0].label, "b");
        QCOMPARE(topPredictions({30, 40, 35}, Scoring::Raw, labels, 1)[0].label, "a");
    }
};

VITRINE_TEST(ScoresTest)
#include "ScoresTest.moc"

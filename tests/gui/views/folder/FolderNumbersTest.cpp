#include "core/model/Backward.h"
#include "gui/engine/folder/Evidence.h"
#include "gui/engine/folder/Judgements.h"
#include "gui/engine/folder/Survey.h"
#include "gui/engine/folder/UnitSearch.h"
#include "gui/engine/models/Explanations.h"
#include "tests/core/checkpoint/Expected.h"
#include "tests/support/Views.h"

#include <QTemporaryDir>
#include <QTransform>

using namespace vitrine;
using namespace vitrine::test;

/// The Folder page's numbers, against PyTorch's.
class FolderNumbersTest : public QObject {
    Q_OBJECT

    Scene sceneIn(const QString& flags) const
    {
        Scene scene = sceneOf(flags);
        scene.figure.folder = m_folder.path();
        return scene;
    }

    QTemporaryDir m_folder;
    Cache m_cache;
    const Expected m_expected{fixture("folder/folder.safetensors").toStdU16String()};

private slots:
    void initTestCase()
    {
        const QImage photo(fixture("models/photo.png"));
        for (int i = 0; i < 4; ++i)
            QVERIFY(photo.transformed(QTransform::fromScale(i % 2 == 1 ? -1 : 1, i > 1 ? -1 : 1))
                        .save(m_folder.filePath(QString("%1.png").arg(i))));
    }

    void everyUnitHasItsTopPatches()
    {
        CacheAccess access(m_cache);
        const Scene scene = sceneIn({});
        const FolderRun run = planFolderRun(access, scene.figure, scene.run);
        const auto search = passOf<UnitSearch>(access, "units", run);
        for (int layer = 0; layer < run.model->shape.layers; ++layer)
            for (int unit = 0; unit < run.model->shape.mlpSize; ++unit) {
                const std::vector<TopPatches::Entry> top = search->topPatchesOf({layer, unit});
                QSet<int> photos;
                QVERIFY(std::ranges::is_sorted(top, std::greater(), &TopPatches::Entry::value));
                for (const TopPatches::Entry& entry : top) {
                    const Matrix patches = m_expected.matrix("units", {entry.photo, layer}).bottomRows(16);
                    VERIFY_WITHIN(std::abs(entry.value - patches.col(unit).maxCoeff()), 1e-4);
                    VERIFY_WITHIN(std::abs(entry.value - patches(entry.patch, unit)), 1e-4);
                    photos << entry.photo;
                }
                QCOMPARE(photos.size(), 4);
            }
    }

    void anIdIsShownAsItsClass()
    {
        Judgements all{.labels = {"n01440764", "2", "healthy"}, .classes = {"tench", "not sick", "shark"}};
        QCOMPARE(all.labelName(0), "n01440764");
        all.truths = {0, 2, 1};
        QCOMPARE((QStringList{all.labelName(0), all.labelName(1), all.labelName(2)}),
                 (QStringList{"tench", "shark", "healthy"}));
    }

    void onlyTheHighestPhotosAreKept()
    {
        TopPatches top({.layers = 1, .mlpSize = 1});
        for (const int photo : seededOrder(100, 1))
            top.add(photo, Vector{{float(photo), 7}});
        QCOMPARE(top.of({}).size(), std::size_t(TopPatches::most));
        for (int place = 0; place < TopPatches::most; ++place)
            QCOMPARE(top.of({})[place].photo, 99 - place);
    }

    void theUnitsThatFireMostAreListed()
    {
        const RawValues table = rawValuesOf(sceneIn("view=neurons layer=2 query=2,3"), m_cache);
        const Vector expected = m_expected.matrix("units", {0, 1}).row(1 + 4 + 2);
        const std::vector<int> order = ranking({expected.begin(), expected.end()});
        QVERIFY(table.shape[0] >= 40);
        for (int row = 0; row < table.shape[0]; ++row) {
            QCOMPARE(table.values[4 * row], float(order[row / 4] + 1));
            VERIFY_WITHIN(std::abs(table.values[4 * row + 1] - expected[order[row / 4]]), 1e-4);
        }
    }

    void theMeansOfTheVotesAgree()
    {
        for (int time = 0; time < 2; ++time) { // The second time, the numbers come from the disk.
            Cache cache;
            CacheAccess access(cache);
            const Scene scene = sceneIn({});
            const Evidence evidence =
                evidenceOf(access, planFolderRun(access, scene.figure, scene.run), {3, 3, 3, 3}, 3, 100)->evidence();
            VERIFY_WITHIN(
                largestGap(Eigen::Map<const Vector>(evidence.meanMap.values.data(), 16), m_expected.matrix("mean_map")),
                1e-5);
            VERIFY_WITHIN(
                largestGap(Eigen::Map<const Matrix>(evidence.headVotes.data(), 4, 3), m_expected.matrix("head_votes")),
                1e-4);
        }
    }

    void mutedUnitsAgreeForwardsAndBackwards()
    {
        CacheAccess access(m_cache);
        RunSpec spec = sceneOf().run;
        spec.experiments.mutedUnits = {{1, 0}, {1, 5}, {1, 9}, {3, 2}};
        const auto run = tryGetRun(access, spec);
        const Model& model = *run->model->model;
        VERIFY_WITHIN(largestGap(run->trace->output().logits, m_expected.matrix("muted_logits")), 1e-4);
        VERIFY_WITHIN(
            largestGap(backward(model, *run->trace, 3).weightedAttention[0], m_expected.matrix("muted_weighted")),
            1e-5);

        // A sweep of the heads enters a block half way, and must keep its units muted.
        spec.experiments.mutedHeads = {{1, 2}};
        VERIFY_WITHIN(std::abs(scoreSilencing(access, run, 1, 2, 3).value() - tryGetRun(access, spec)->scores[3]),
                      1e-5);
        spec.experiments.mutedUnits = {{0, model.shape.mlpSize}};
        VERIFY_REFUSED(tryGetRun(access, spec), "There is no unit");
    }

    void aPassGoesOnFromWhereItWasCancelled()
    {
        const Scene scene = sceneIn("no-positions");
        CacheAccess access(m_cache);
        const FolderRun run = planFolderRun(access, scene.figure, scene.run);
        Survey survey(access, run);
        const std::stop_source stop;
        stop.request_stop();
        CacheAccess stopped(m_cache, {stop.get_token()});
        QVERIFY_THROWS_EXCEPTION(Cancelled, survey.advance(stopped));
        while (!survey.status().isDone)
            survey.advance(access);
        QCOMPARE(survey.judgements().entries.size(), 4U);
    }
};

VITRINE_TEST(FolderNumbersTest)
#include "FolderNumbersTest.moc"

#include "core/analysis/Explanation.h"
#include "core/analysis/Attention.h"
#include "core/analysis/Faithfulness.h"
#include "core/analysis/Lens.h"
#include "core/model/Backward.h"
#include "tests/core/analysis/WideRun.h"

using namespace vitrine;
using namespace vitrine::test;

class ExplanationTest : public QObject {
    Q_OBJECT

    /// To PyTorch's logits for one of the cases in tests/fixtures/gradients.
    static float gapToPyTorch(const std::vector<float>& logits, const std::string& name)
    {
        return gapTo({.values = logits},
                     Expected(fixture("gradients/vit.safetensors").toStdU16String()).matrix(name + ".logits"));
    }

    static std::vector<float> logitsBlanking(const WideRun& run, const PatchSet& missing)
    {
        return logitsWithout(run.model, run.trace, firstRowsOf(run.model, run.trace), missing);
    }

private slots:
    void classMapsMatchAutogradAndNumPy_data()
    {
        QTest::addColumn<QString>("name");
        for (const char* name : {"vit", "dinov2-registers", "timm-avg"})
            QTest::newRow(name) << name;
    }

    void classMapsMatchAutogradAndNumPy()
    {
        QFETCH(QString, name);
        const WideRun run(name);
        const InputGeometry& geometry = run.trace.geometry();
        const Gradients gradients = backward(run.model, run.trace, 3);
        const Expected expected(fixture("maps/" + name + ".safetensors").toStdU16String());
        const Matrix all = expected.matrix("relevance");
        for (int query = 0; query < geometry.tokenCount(); ++query)
            VERIFY_WITHIN(gapTo(relevance(gradients, geometry, query), all.row(query)), 1e-5);
        VERIFY_WITHIN(gapTo(relevance(gradients, geometry, meanOfPatches), all.bottomRows(15).colwise().mean()), 1e-5);
        const Matrix cam = expected.matrix("gradcam");
        VERIFY_WITHIN(gapTo(gradCam(gradients, geometry), cam), 1e-3 * cam.maxCoeff());
    }

    void curvesTakeTheRoundedShareInOrder()
    {
        QCOMPARE(missingPatches({2, 0, 3, 1}, 4, false), (PatchSet{true, false, true, false}));
        QCOMPARE(missingPatches({2, 0, 3, 1}, 3, true), (PatchSet{true, true, false, true}));
        QCOMPARE(std::ranges::count(missingPatches(seededOrder(196, 1), 1, false), true), 20);
        QCOMPARE(areaUnder({1, 0.5, 0.5}), 0.625);
    }

    void furtherChangesMatchPyTorch()
    {
        const WideRun plain("vit");
        PatchSet missing(15);
        missing[1] = missing[14] = true;
        VERIFY_WITHIN(gapToPyTorch(logitsBlanking(plain, missing), "mask"), 2e-4);
        VERIFY_WITHIN(gapToPyTorch(logitsSkipping(plain.model, plain.trace, 3), "skip-last"), 2e-4);
        const WideRun muted("vit", {.experiments = {.mutedHeads = {{0, 2}}}});
        VERIFY_WITHIN(
            gapToPyTorch(logitsMuting(muted.model, muted.trace, {3, 1}, joinedHeadsOf(muted.model, muted.trace, 3)),
                         "mute"),
            2e-4);

        // A curve's patches are places in what the model saw, so after a shuffle they are other patches of the photo.
        const Experiments rest{{}, 7, 1, true, {0}, {{1, 0}}};
        const WideRun shuffled("vit", {.experiments = rest});
        const std::vector<int> sources = shuffledPatches({3, 5}, rest);
        for (int place = 0; place < 15; ++place)
            missing[place] = sources[place] == 1 || sources[place] == 14;
        VERIFY_WITHIN(gapToPyTorch(logitsBlanking(shuffled, missing), "combined"), 2e-4);
    }

    void aCurvesSharedRowsGiveWhatAWholeRunDoes_data()
    {
        QTest::addColumn<QString>("name");
        for (const char* name : {"vit", "deit", "clip-classifier", "dinov2-registers", "timm-deit3", "timm-dinov3",
                                 "timm-hybrid", "timm-map"})
            QTest::newRow(name) << name;
    }

    void aCurvesSharedRowsGiveWhatAWholeRunDoes()
    {
        QFETCH(QString, name);
        for (const Experiments& before : {Experiments(), Experiments{.masked = {{1, 2}}, .noPositions = true},
                                          Experiments{.skippedLayers = {0}}, Experiments{.mutedHeads = {{0, 1}}}}) {
            WideRun run(name, {.experiments = before});
            for (const int step : {3, curveSteps}) {
                const PatchSet missing = missingPatches(seededOrder(15, step), step, false);
                Experiments whole = before;
                for (int i = 0; i < 15; ++i)
                    if (missing[i])
                        whole.masked.push_back(Grid{3, 5}.patch(i));
                const Vector logits = WideRun(name, {.experiments = whole}).trace.output().logits;
                QVERIFY(logits.size() > 0);
                VERIFY_WITHIN(gapTo({.values = logitsBlanking(run, missing)}, logits), 1e-5);
            }
        }
    }

    void aSweepsShortcutsGiveWhatAWholeRunDoes()
    {
        const Experiments before{.skippedLayers = {0}, .mutedHeads = {{1, 0}}};
        for (const char* name : {"vit", "dinov2-registers"}) {
            const WideRun run(name, {.experiments = before});
            const auto whole = [&](const Experiments& experiments) {
                const Vector logits = WideRun(name, {.experiments = experiments}).trace.output().logits;
                return std::vector<float>(logits.begin(), logits.end());
            };
            for (int layer = 0; layer < run.trace.layers(); ++layer) {
                Experiments skipping = before, muting = before;
                skipping.skippedLayers.push_back(layer);
                muting.mutedHeads.push_back({layer, 1});
                QCOMPARE(logitsSkipping(run.model, run.trace, layer), whole(skipping));
                QCOMPARE(logitsMuting(run.model, run.trace, {layer, 1}, joinedHeadsOf(run.model, run.trace, layer)),
                         whole(muting));
            }
        }
    }

    void theLensIsTheModelCutShort()
    {
        const WideRun run("vit");
        const auto layers = logitLens(run.model, run.trace);
        VERIFY_WITHIN(gapToPyTorch(layers[3], "plain"), 2e-4);
        VERIFY_WITHIN(gapToPyTorch(layers[2], "skip-last"), 2e-4);

        const std::vector<int> probed = patchProbe(run.model, run.trace, 1);
        for (int patch = 0; patch < 15; ++patch) {
            int best = 0;
            readOut(run.model, Expected::forModel("vit").matrix("wide.hidden", {2, 1 + patch})).logits.maxCoeff(&best);
            QCOMPARE(probed[patch], best);
        }
    }

    void mapsLeaveOutWhatIsSilenced()
    {
        const WideRun plain("vit");
        const WideRun skipped("vit", {.experiments = {.skippedLayers = {3}}});
        QCOMPARE(rollout(skipped.trace, 0, {0, 3}).values, rollout(plain.trace, 0, {0, 2}).values);
        const WideRun muted("vit", {.experiments = {.mutedHeads = {{0, 0}, {0, 2}}}});
        VERIFY_WITHIN(gapTo(fusedMap(muted.trace, 0, Fusion::Mean, 0),
                            Expected::forModel("vit").matrix("wide.attention", {0, 1, 0})),
                      1e-5);
        QCOMPARE(headMap(muted.trace, {0, 2}, 0).values, std::vector<float>(15));
    }
};

VITRINE_TEST(ExplanationTest)
#include "ExplanationTest.moc"

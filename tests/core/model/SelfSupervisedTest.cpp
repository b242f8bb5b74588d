#include "core/analysis/Explanation.h"
#include "core/analysis/Faithfulness.h"
#include "core/analysis/ModelStatistics.h"
#include "core/base/Error.h"
#include "core/checkpoint/Checkpoint.h"
#include "core/model/Backward.h"
#include "core/model/Reconstruction.h"
#include "core/model/Walkthrough.h"
#include "tests/core/checkpoint/Expected.h"

#include <numbers>

using namespace vitrine;
using namespace vitrine::test;

class SelfSupervisedTest : public QObject {
    Q_OBJECT

private slots:
    void rotaryGradientsAgreeWithAutograd()
    {
        for (const char* name : {"timm-dinov3", "timm-dinov3-gated"}) {
            const Model model = loadModel(modelFixture(name));
            const Expected expected = Expected::forModel(name);
            for (const int variant : {0, 1, 2, 3}) {
                const bool noPositions = variant % 2 == 1;
                const std::string at = noPositions ? "unturned." : "";
                const Trace trace(model, fixtureInput(model, Size{40, 24}),
                                  {.experiments = {.noPositions = noPositions}, .keepForBackward = variant > 1});
                VERIFY_WITHIN(largestGap(trace.output().logits, expected.matrix(at + "wide.logits")), 2e-4);
                const PatchMap ours = relevance(backward(model, trace, 3), trace.geometry(), 0);
                const Matrix theirs = expected.matrix(at + "relevance").rightCols(15);
                QVERIFY(theirs.maxCoeff() > 1e-4F);
                VERIFY_WITHIN(largestGap(Vector::Map(ours.values.data(), 15), theirs) / theirs.maxCoeff(), 2e-4);
            }
        }
    }

    void partsThatRunAgainKnowTheGrid()
    {
        // As many tokens as at the model's own size, so that a forgotten grid would raise no error.
        const Model model = loadModel(modelFixture("timm-dinov3"));
        const ModelInput input = fixtureInput(model, Size{64, 16});
        const Trace trace(model, input);
        VERIFY_WITHIN(largestGap(blockValues(model, trace, 1).output, trace.hidden(2)), 0);
        const Trace muted(model, input, {.experiments = {.mutedHeads = {{0, 1}}}});
        VERIFY_WITHIN(
            largestGap(Vector::Map(logitsMuting(model, trace, {0, 1}, joinedHeadsOf(model, trace, 0)).data(), 10),
                       muted.output().logits),
            1e-5);
    }

    void encodeWithoutAGridTakesTheModelsOwn()
    {
        const Model model = loadModel(modelFixture("dinov3"));
        const Expected expected = Expected::forModel("dinov3");
        VERIFY_WITHIN(largestGap(encode(model, expected.matrix("hidden", {0}), {.grid = Grid{4, 4}}, 0, 2),
                                 expected.matrix("hidden", {2})),
                      2e-4);
        QVERIFY_THROWS_EXCEPTION(Error, encode(model, expected.matrix("hidden", {0}), {}, 0, 2));
        QVERIFY_THROWS_EXCEPTION(Error, encode(model, expected.matrix("wide.hidden", {0}), {.grid = Grid{4, 4}}, 0, 2));

        const Matrix batch = expected.matrix("wide.hidden", {0}).replicate(2, 1);
        VERIFY_WITHIN(largestGap(encode(model, batch, {.count = 2, .grid = Grid{3, 5}}, 0, 2),
                                 expected.matrix("wide.hidden", {2}).replicate(2, 1)),
                      2e-4);
    }

    void rotarySimilarityDependsOnTheOffsetAlone()
    {
        // Heads of width 8 have the frequencies 2π and 2π/10 along each side.
        const Model model = loadModel(modelFixture("dinov3"));
        const InputGeometry geometry = fixtureInput(model, Size{40, 24}).geometry;
        const double turn = 2 * std::numbers::pi * 2 / 5;
        for (const Patch patch : {Patch{0, 0}, {2, 3}}) {
            const PatchMap map = positionSimilarity(model, geometry, geometry.token(patch));
            const int index = geometry.grid().index(patch);
            VERIFY_WITHIN(std::abs(map.values[index] - 1), 1e-6);
            VERIFY_WITHIN(std::abs(map.values[index + 1] - (2 + std::cos(turn) + std::cos(turn / 10)) / 4), 1e-6);
        }
    }

    void reconstructsAsItsLibrary()
    {
        for (const char* name : {"mae", "mae-standardised"}) {
            const Model model = loadModel(modelFixture(name));
            const Expected expected = Expected::forModel(name);
            const Matrix hidden = expected.matrix("hidden_patches");
            Experiments experiments;
            for (int index = 0; index < 16; ++index) {
                if (hidden(0, index) > 0)
                    experiments.masked.push_back(Grid{4, 4}.patch(index));
            }
            const Reconstruction result = reconstruct(model, fixtureInput(model), experiments);
            VERIFY_WITHIN(largestGap(result.predicted, expected.matrix("predicted")), 1e-4);
            VERIFY_WITHIN(largestGap(result.filled, expected.matrix("filled")), 1e-4);
            VERIFY_WITHIN(std::abs(result.loss - expected.matrix("loss")(0, 0)), 1e-4);
        }
    }

    void theEncoderNeverSeesHiddenPatches()
    {
        const Model model = loadModel(modelFixture("mae"));
        for (const Experiments& experiments :
             {Experiments{.masked = {{0, 1}}}, Experiments{.masked = {{0, 1}}, .shuffleSeed = 3},
              Experiments{.masked = randomPatches({3, 5}, 1, 0)}}) {
            ModelInput input = fixtureInput(model, Size{40, 24});
            const Matrix before = reconstruct(model, input, experiments).predicted;
            input.pixels.block(0, 8, 8, 8).setConstant(9);
            VERIFY_WITHIN(largestGap(reconstruct(model, input, experiments).predicted, before), 0);
        }
        QVERIFY_THROWS_EXCEPTION(Error, reconstruct(model, fixtureInput(model), {.masked = {{4, 0}}}));
        QVERIFY_THROWS_EXCEPTION(Error, reconstruct(loadModel(modelFixture("msn")), fixtureInput(model), {}));
    }

    void aLargerShareHidesMoreOfTheSamePatches()
    {
        const std::vector<Patch> most = randomPatches({14, 14}, 0.75, 1);
        const std::vector<Patch> half = randomPatches({14, 14}, 0.5, 1);
        QCOMPARE(most.size(), 147U);
        QVERIFY(half.size() == 98 && std::equal(half.begin(), half.end(), most.begin()));
        QVERIFY(most != randomPatches({14, 14}, 0.75, 2));
        QVERIFY(randomPatches({14, 14}, 0, 1).empty());
    }
};

VITRINE_TEST(SelfSupervisedTest)
#include "SelfSupervisedTest.moc"

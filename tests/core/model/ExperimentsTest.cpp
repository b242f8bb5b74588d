#include "core/checkpoint/Checkpoint.h"
#include "core/model/ExperimentHooks.h"
#include "core/model/Trace.h"
#include "tests/core/checkpoint/Expected.h"

#include <numeric>

using namespace vitrine;
using namespace vitrine::test;

/// BackwardTest compares each experiment's logits with PyTorch's.
class ExperimentsTest : public QObject {
    Q_OBJECT

private slots:
    void seedGivesTheSameOrderEverywhere()
    {
        // From seeded_order in tests/fixtures/gradients/make_gradients.py, which draws from NumPy's generator.
        QCOMPARE(seededOrder(10, 7), (std::vector{9, 3, 1, 5, 4, 7, 8, 6, 2, 0}));
        QCOMPARE(seededOrder(1, 7), std::vector{0});
        QVERIFY(seededOrder(0, 7).empty());
    }

    void blocksMoveWholeAndEdgesStay()
    {
        const Grid grid{7, 10};
        std::vector<int> places(grid.count());
        std::iota(places.begin(), places.end(), 0);
        QCOMPARE(shuffledPatches(grid, {.shuffleBlock = 3}), places);

        const std::vector<int> sources = shuffledPatches(grid, {.shuffleSeed = 5, .shuffleBlock = 3});
        QVERIFY(sources != places && std::is_permutation(sources.begin(), sources.end(), places.begin()));
        for (const int place : places) {
            const auto [row, column] = grid.patch(place);
            const int corner = grid.index({row / 3 * 3, column / 3 * 3});
            QCOMPARE(sources[place], row == 6 || column == 9 ? place : sources[corner] + place - corner);
        }
    }

    void traceShowsTheMaskWhereTheShuffleTookIt()
    {
        const Experiments experiments{.masked = {{1, 2}}, .shuffleSeed = 3};
        const ModelInput original = fixtureInput(m_model);
        const Trace trace(m_model, original, {.experiments = experiments});
        QVERIFY(trace.experiments() == experiments);

        const Grid grid{4, 4};
        const auto bluePatch = [&](const ModelInput& input, int index) -> Matrix {
            return input.pixels.block(64 + grid.patch(index).row * 8, grid.patch(index).column * 8, 8, 8);
        };
        const std::vector<int> sources = shuffledPatches(grid, experiments);
        for (int place = 0; place < grid.count(); ++place) {
            const Matrix expected = bluePatch(original, sources[place]) * (sources[place] == 6 ? 0 : 1);
            QVERIFY(bluePatch(trace.input(), place) == expected);
        }
    }

    void shufflingMattersOnlyWithPositions()
    {
        VERIFY_WITHIN(
            largestGap(logitsUnder({.shuffleSeed = 1, .noPositions = true}), logitsUnder({.noPositions = true})), 1e-4);
        QVERIFY(largestGap(logitsUnder({.shuffleSeed = 1}), logitsUnder({})) > 0.01);
    }

    void skippedLayerPassesItsInputOn()
    {
        const Experiments experiments{.skippedLayers = {2}, .mutedHeads = {{0, 1}}};
        const Trace trace(m_model, fixtureInput(m_model), {.experiments = experiments});
        QVERIFY(trace.hidden(3) == trace.hidden(2) && trace.hidden(2) != trace.hidden(1));
        QVERIFY(experiments.skips(2) && !experiments.skips(0));
        QVERIFY(experiments.isLive({0, 0}) && !experiments.isLive({0, 1}) && !experiments.isLive({2, 0}));
    }

    void refusesWhatIsOutOfRange()
    {
        VERIFY_REFUSED(logitsUnder({.masked = {{4, 0}}}), "no row 5. Choose a row from 1 to 4");
        VERIFY_REFUSED(logitsUnder({.masked = {{0, -1}}}), "no column 0. Choose a column from 1 to 4");
        VERIFY_REFUSED(logitsUnder({.shuffleSeed = 1, .shuffleBlock = 0}), "from 1 to 4");
        VERIFY_REFUSED(logitsUnder({.shuffleSeed = 1, .shuffleBlock = 5}), "from 1 to 4");
        VERIFY_REFUSED(logitsUnder({.skippedLayers = {4}}), "no layer 5. Choose a layer from 1 to 4");
        VERIFY_REFUSED(logitsUnder({.mutedHeads = {{7, 0}}}), "no layer 8");
        VERIFY_REFUSED(logitsUnder({.mutedHeads = {{0, 3}}}), "no head 4. Choose a head from 1 to 3");
        const auto error =
            errorOf([&] { Trace(m_model, fixtureInput(m_model), {.experiments = {.skippedLayers = {-1}}}); });
        QVERIFY(error && error->code() == Error::Code::Usage);
    }

private:
    Vector logitsUnder(const Experiments& experiments) const
    {
        ExperimentHooks hooks(experiments);
        return forward(m_model, fixtureInput(m_model), {&hooks}).logits;
    }

    Model m_model = loadModel(modelFixture("vit")); // 4 layers, 3 heads, 4 x 4 patches of 8 px
};

VITRINE_TEST(ExperimentsTest)
#include "ExperimentsTest.moc"

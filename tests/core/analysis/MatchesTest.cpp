#include "core/analysis/Matches.h"
#include "core/analysis/Fusion.h"
#include "core/analysis/TokenStatistics.h"
#include "tests/core/analysis/WideRun.h"

#include <Eigen/SVD>

using namespace vitrine;
using namespace vitrine::test;

/// The fixture photo on 3 x 5 patches stands for one photo, and on 4 x 4 for another.
class MatchesTest : public QObject {
    Q_OBJECT

    /// [N, D]: the patch tokens that transformers computed.
    static Matrix libraryTokens(const std::string& name, int layer)
    {
        const Matrix tokens = Expected::forModel("vit").matrix(name, {layer + 1});
        return tokens.bottomRows(tokens.rows() - 1);
    }

private slots:
    void areTheCosinesOfTheLibrarysTokens()
    {
        const WideRun wide("vit");
        const Trace square(wide.model, fixtureInput(wide.model));
        for (int layer = 0; layer < square.layers(); ++layer) {
            const Matrix cosines = libraryTokens("wide.hidden", layer).rowwise().normalized() *
                                   libraryTokens("hidden", layer).rowwise().normalized().transpose();
            const Matches matches = bestMatches(wide.trace, square, layer);
            std::vector<int> mutual;
            for (int patch = 0; patch < cosines.rows(); ++patch) {
                const PatchMap map = likeness(wide.trace, square, layer, 1 + patch);
                QVERIFY(map.grid == square.geometry().grid());
                VERIFY_WITHIN(gapTo(map, cosines.row(patch)), 1e-4);
                int best = 0;
                int back = 0;
                VERIFY_WITHIN(std::abs(matches.ofFirst[patch].cosine - cosines.row(patch).maxCoeff(&best)), 1e-4);
                cosines.col(best).maxCoeff(&back);
                QCOMPARE(matches.ofFirst[patch].second, best);
                QCOMPARE(matches.ofSecond[best].first, back);
                if (back == patch)
                    mutual.push_back(patch);
            }
            VERIFY_WITHIN(gapTo(likeness(wide.trace, square, layer, meanOfPatches), cosines.colwise().mean()), 1e-4);
            std::ranges::sort(mutual, std::greater(), [&](int patch) { return cosines.row(patch).maxCoeff(); });
            QVERIFY(!mutual.empty() && std::ranges::equal(matches.mutual(), mutual, {}, &Match::first));
        }
    }

    void aLargeInputMatchesItself()
    {
        const Model model = loadModel(modelFixture("vit"));
        const Trace trace(model, fixtureInput(model, Size{20 * model.shape.patchSize, 15 * model.shape.patchSize}));
        const std::vector<Match> pairs = bestMatches(trace, trace, 0).mutual();
        QCOMPARE(pairs.size(), 300U);
        QVERIFY(std::ranges::all_of(pairs, [](const Match& pair) { return pair.first == pair.second; }));
    }

    void sharedColoursAreTheComponentsOfAllTokens()
    {
        const WideRun wide("vit");
        const Trace square(wide.model, fixtureInput(wide.model));
        const Matrix first = libraryTokens("wide.hidden", 2);
        const Matrix second = libraryTokens("hidden", 2);
        Eigen::MatrixXf all(first.rows() + second.rows(), first.cols());
        all << first, second;
        all.rowwise() -= all.colwise().mean().eval();
        const Eigen::MatrixXf directions = Eigen::JacobiSVD<Eigen::MatrixXf>(all, Eigen::ComputeThinV).matrixV();

        const auto colours = featureColours(wide.model, {&wide.trace, &square}, 2);
        for (int i = 0; i < 3; ++i) {
            const float sign = directions.col(i).maxCoeff() > -directions.col(i).minCoeff() ? 1 : -1;
            const Matrix scores = sign * (all * directions.col(i)).transpose();
            VERIFY_WITHIN(gapTo({.values = colours[0].scores[i]}, scores.leftCols(first.rows())), 1e-3);
            VERIFY_WITHIN(gapTo({.values = colours[1].scores[i]}, scores), 1e-3);

            const std::vector<float> values(scores.data(), scores.data() + scores.size());
            const float low = percentile(values, 0.02);
            const Matrix levels = ((scores.array() - low) / (percentile(values, 0.98) - low)).max(0).min(1);
            VERIFY_WITHIN(gapTo({.values = colours[1].channels[i]}, levels), 1e-3);
        }
    }
};

VITRINE_TEST(MatchesTest)
#include "MatchesTest.moc"

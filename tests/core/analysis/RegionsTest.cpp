#include "core/analysis/Regions.h"
#include "core/analysis/Intervals.h"
#include "tests/core/checkpoint/Expected.h"

#include <numbers>
#include <numeric>
#include <set>

using namespace vitrine;
using namespace vitrine::test;

class RegionsTest : public QObject {
    Q_OBJECT

private slots:
    // The numbers are those of SciPy's binomtest and t.
    void intervalsMatchSciPy()
    {
        const Estimate share = estimateShare(57, 62);
        VERIFY_WITHIN(std::abs(share.low - 0.8247143) + std::abs(share.high - 0.9650617), 1e-6);
        VERIFY_WITHIN(estimateShare(0, 5).low, 1e-12);
        for (const auto& [count, half] : {std::pair(2, 6.353102), {3, 2.484138}, {6, 1.963314}, {101, 5.784221}}) {
            std::vector<double> values(count);
            std::iota(values.begin(), values.end(), 0);
            const Estimate mean = estimateMean(values);
            VERIFY_WITHIN(std::abs(mean.high - mean.value - half) + std::abs(mean.value - (count - 1) / 2.0), 1e-5);
        }
        QVERIFY(std::isinf(estimateMean({1}).high));
        const Estimate ofScores = estimateMean({0.6, 0.9}).clamped();
        QVERIFY(ofScores.low == 0 && ofScores.high == 1);
    }

    void peaksJoinAcrossCorners()
    {
        PatchMap map{{10, 10}, std::vector<float>(100, 0.1F), PatchSet(100)};
        for (const auto& [index, value] :
             {std::pair(9, 5.0F), {10, 1.0F}, {33, 2.0F}, {44, 2.0F}, {55, 2.0F}, {99, 9.0F}})
            map.values[index] = value;
        map.hidden[99] = true;
        QCOMPARE(peakRegions(map), (std::vector<std::vector<int>>{{33, 44, 55}, {9}, {10}}));
        map.values.assign(100, 0);
        QVERIFY(peakRegions(map).empty());
    }

    void aControlHasTheSameSizeAndNoOverlap()
    {
        const Grid grid{9, 14};
        std::set<PatchSet> controls;
        for (int seed = 0; seed < grid.count(); ++seed) {
            const PatchSet shape = withNeighbours({seed, (seed + 20) % grid.count()}, grid);
            const PatchSet control = movedElsewhere(shape, grid, seed);
            QCOMPARE(indicesOf(control).size(), indicesOf(shape).size());
            QVERIFY(std::ranges::none_of(indicesOf(control), [&](int index) { return shape[index]; }));
            controls.insert(control);
        }
        QVERIFY(controls.size() > 100);
    }

    // SciPy's linkage and fcluster give these groups, where single and complete linkage give others.
    void groupsAreThoseOfAverageLinkage()
    {
        const std::vector<double> degrees{17, 37, 70, 129, 182, 225, 226, 266, 275, 332};
        Matrix rows(degrees.size(), 2);
        for (int i = 0; i < rows.rows(); ++i) {
            const double angle = degrees[i] * std::numbers::pi / 180;
            rows.row(i) << float((i + 1) * std::cos(angle)), float((i + 1) * std::sin(angle));
        }
        std::set<std::set<int>> groups;
        for (const std::vector<int>& group : groupByLikeness(rows, 0.55))
            groups.emplace(group.begin(), group.end());
        QVERIFY((groups == std::set<std::set<int>>{{0, 1, 2}, {3}, {4, 5, 6, 7, 8}, {9}}));
        QVERIFY(groupByLikeness(Matrix(0, 2), 0.55).empty());
    }
};

VITRINE_TEST(RegionsTest)
#include "RegionsTest.moc"

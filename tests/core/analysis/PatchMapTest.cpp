#include "core/analysis/Attention.h"
#include "core/analysis/ColourMap.h"
#include "tests/support/Runner.h"

using namespace vitrine;

class PatchMapTest : public QObject {
    Q_OBJECT
private slots:
    void percentilesInterpolateLinearly()
    {
        const std::vector<float> values{7, 1, 3, 15};
        QCOMPARE(percentile(values, 0), 1.0F);
        QCOMPARE(percentile(values, 0.5), 5.0F);
        QCOMPARE(percentile(values, 0.99), 14.76F);
        QCOMPARE(percentile(values, 1), 15.0F);
        QCOMPARE(percentile({4}, 0.3), 4.0F);
    }

    void hiddenPatchesAreDrawnLowestButKeepTheirValues()
    {
        const PatchMap map{{2, 2}, {0.1F, 0.6F, 0.2F, 0.05F}, {false, true, false, false}};
        QCOMPARE(map.shown(), (std::vector{0.1F, 0.05F, 0.2F, 0.05F}));
        QCOMPARE(map.sumOver(map.hidden), 0.6F);
    }

    void outlineIsTheSmallestSetThatHoldsTheShare()
    {
        const PatchMap map{{2, 2}, {1, 5, 3, 1}};
        QCOMPARE(massOutline(map, 0.5), (PatchSet{false, true, false, false}));
        QCOMPARE(massOutline(map, 0.6), (PatchSet{false, true, true, false}));
    }

    void centralPeakIgnoresTheBorder()
    {
        PatchMap map{{14, 14}, std::vector<float>(196)};
        map.values[map.grid.index({2, 7})] = map.values[map.grid.index({7, 11})] = 9;
        map.values[map.grid.index({3, 10})] = 1;
        QCOMPARE(centralPeak(map), (Patch{3, 10}));
    }

    void enlargingUsesCatmullRomWeights()
    {
        // A quarter of a patch either side of the peak, the kernel is 0.8671875; then 0.2265625 and -0.0703125.
        const std::vector<float> wide = enlarge({0, 0, 0, 1, 0, 0, 0}, {1, 7}, {14, 1});
        QCOMPARE(wide[6], 0.8671875F);
        QCOMPARE(wide[7], 0.8671875F);
        QCOMPARE(wide[8], 0.2265625F);
        QCOMPARE(wide[9], -0.0703125F);
    }

    void infernoHasMatplotlibsEnds()
    {
        QCOMPARE(colourTable(ColourMap::Inferno).front(), 0xFF000004U);
        QCOMPARE(colourTable(ColourMap::Inferno).back(), 0xFFFCFFA4U);
    }
};

VITRINE_TEST(PatchMapTest)
#include "PatchMapTest.moc"

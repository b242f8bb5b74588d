#include "core/analysis/ModelStatistics.h"
#include "core/analysis/RowStatistics.h"
#include "core/analysis/TokenStatistics.h"
#include "tests/core/analysis/WideRun.h"

using namespace vitrine;
using namespace vitrine::test;

class StatisticsTest : public QObject {
    Q_OBJECT

    static Expected numPy(const QString& name)
    {
        return Expected(fixture("statistics/" + name + ".safetensors").toStdU16String());
    }

    template <typename Values>
    static Matrix asRow(const Values& values)
    {
        return Eigen::Map<const Matrix>(values.data(), 1, std::ssize(values));
    }

    static void compareTokens(const Model& model, const Trace& trace, const Expected& expected)
    {
        const auto norms = tokenNorms(trace);
        QCOMPARE(int(norms.size()), trace.layers() + 1);
        for (int depth = 0; depth <= trace.layers(); ++depth) {
            const Matrix theirs = expected.matrix("norms", {depth});
            VERIFY_WITHIN(largestGap(asRow(norms[depth]), theirs) / theirs.maxCoeff(), 1e-5);
        }
        for (int layer = 0; layer < trace.layers(); ++layer) {
            const FeatureColours colours = featureColours(model, trace, layer);
            const Matrix scratch = expected.matrix("scratch", {layer});
            QCOMPARE(colours.highNorm, PatchSet(scratch.data(), scratch.data() + scratch.size()));
            VERIFY_WITHIN(largestGap(asRow(colours.shares), expected.matrix("shares", {layer})), 1e-4);
            for (int i = 0; i < 3; ++i) {
                const Matrix scores = expected.matrix("scores", {layer, i});
                VERIFY_WITHIN(largestGap(asRow(colours.scores[i]), scores) / scores.cwiseAbs().maxCoeff(), 1e-3);
                VERIFY_WITHIN(largestGap(asRow(colours.channels[i]), expected.matrix("channels", {layer, i})), 1e-3);
            }
            for (int query = 0; query < trace.geometry().tokenCount(); ++query)
                VERIFY_WITHIN(
                    gapTo(tokenSimilarity(model, trace, layer, query), expected.matrix("similarity", {layer, query})),
                    1e-4);
        }
    }

private slots:
    void statisticsMatchNumPy_data()
    {
        QTest::addColumn<QString>("name");
        for (const char* name : {"vit", "dinov2-registers", "timm-avg", "timm-hybrid"})
            QTest::newRow(name) << name;
    }

    void statisticsMatchNumPy()
    {
        QFETCH(QString, name);
        const WideRun run(name);
        const Expected expected = numPy(name);
        const InputGeometry& geometry = run.trace.geometry();
        for (int patch = 0; patch < 15; ++patch)
            VERIFY_WITHIN(gapTo(positionSimilarity(run.model, geometry, geometry.prefix.count() + patch),
                                expected.matrix("positions", {patch})),
                          1e-5);
        VERIFY_WITHIN(gapTo(positionSimilarity(run.model, geometry, meanOfPatches),
                            expected.matrix("positions").colwise().mean()),
                      1e-5);

        const Components filters = filterComponents(run.model, 28);
        VERIFY_WITHIN(largestGap(asRow(filters.shares), expected.matrix("filter_shares")), 1e-5);
        for (int i = 0; i < int(filters.directions.size()); ++i)
            VERIFY_WITHIN(largestGap(asRow(filters.directions[i]), expected.matrix("filters", {i})), 1e-4);
        compareTokens(run.model, run.trace, expected);
    }

    void scratchPatchesStayOutOfTheFit()
    {
        Model model = loadModel(modelFixture("vit"));
        model.embedding.patchPositions.row(5) *= 3000;
        const Trace trace(model, fixtureInput(model));
        QVERIFY(featureColours(model, trace, 3).highNorm[5]);
        compareTokens(model, trace, numPy("scratch"));
    }

    void tallDataGivesItsKnownAxes()
    {
        // Four points, 10 from their centre along (0.6, 0.8) and 5 from it across that.
        const Matrix points{{7, 9}, {-5, -7}, {5, -2}, {-3, 4}};
        const Components found = principalComponents(points, 3);
        VERIFY_WITHIN(largestGap(asRow(found.shares), Matrix{{0.8F, 0.2F}}), 1e-6);
        VERIFY_WITHIN(largestGap(asRow(found.directions[0]), Matrix{{0.6F, 0.8F}}), 1e-6);
        VERIFY_WITHIN(largestGap(asRow(found.directions[1]), Matrix{{0.8F, -0.6F}}), 1e-6);
    }

    void equalRowsHaveNoComponents()
    {
        for (const int rows : {1, 7, 50})
            QVERIFY(principalComponents(Matrix::Constant(rows, 9, 0.1F), 3).shares.empty());
    }

    void componentsCanBeCancelled()
    {
        std::stop_source source;
        source.request_stop();
        QVERIFY_THROWS_EXCEPTION(Cancelled, principalComponents(Matrix::Identity(4, 4), 3, {source.get_token()}));
    }

    void uniformAttentionHasItsKnownDistance()
    {
        VERIFY_WITHIN(std::abs(uniformDistance({.input = {224, 224}, .patchSize = 16}) - 115.90), 0.005);
    }
};

VITRINE_TEST(StatisticsTest)
#include "StatisticsTest.moc"

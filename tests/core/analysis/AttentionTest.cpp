#include "core/analysis/Attention.h"
#include "core/analysis/HeadFinder.h"
#include "core/analysis/HeadStatistics.h"
#include "core/analysis/HighNorm.h"
#include "tests/core/analysis/WideRun.h"

using namespace vitrine;
using namespace vitrine::test;

class AttentionTest : public QObject {
    Q_OBJECT
private slots:
    void mapsMatchNumPy_data()
    {
        QTest::addColumn<QString>("name");
        QTest::addColumn<bool>("stored");
        for (const char* name : {"vit", "dinov2-registers", "timm-avg"})
            for (const bool stored : {true, false})
                QTest::addRow("%s, %s", name, stored ? "stored" : "recomputed") << name << stored;
    }

    void mapsMatchNumPy()
    {
        QFETCH(QString, name);
        QFETCH(bool, stored);
        const WideRun run(name, {.attentionBudget = stored ? defaultAttentionBudget : 0});
        const Trace& trace = run.trace;
        const Expected expected(fixture("maps/" + name + ".safetensors").toStdU16String());
        const int last = trace.layers() - 1;
        const int prefix = trace.geometry().prefix.count();

        for (const auto& [fusion, word] : {std::pair(Fusion::Mean, "mean"), {Fusion::Max, "max"}, {Fusion::Min, "min"}})
            for (int query = meanOfPatches; query < trace.geometry().tokenCount(); ++query) {
                const auto rowOf = [&](const Matrix& all) {
                    return query < 0 ? Matrix(all.bottomRows(15).colwise().mean()) : Matrix(all.row(query));
                };
                const Matrix whole = rowOf(expected.matrix(std::string("rollout.") + word));
                const PatchMap map = rollout(trace, query, {0, last, fusion});
                VERIFY_WITHIN(gapTo(map, whole), 1e-5);
                VERIFY_WITHIN(std::abs(map.elsewhere - whole.leftCols(prefix).sum()), 1e-5);
                VERIFY_WITHIN(gapTo(rollout(trace, query, {1, last, fusion, 0.5}),
                                    rowOf(expected.matrix(std::string("late.") + word))),
                              1e-5);

                const Matrix fused = expected.matrix(std::string("fused.") + word);
                VERIFY_WITHIN(gapTo(fusedMap(trace, 1, fusion, query), rowOf(fused)), 1e-5);
                VERIFY_WITHIN(gapTo(fusedMap(trace, 1, fusion, query, Direction::AttendedBy), rowOf(fused.transpose())),
                              1e-5);
            }

        const Expected library = Expected::forModel(name);
        for (int layer = 0; layer <= last; ++layer) {
            const auto statistics = headStatistics(trace, layer);
            for (int head = 0; head < trace.heads(); ++head) {
                VERIFY_WITHIN(std::abs(statistics[head].distance - expected.matrix("distance")(layer, head)), 1e-4);
                VERIFY_WITHIN(std::abs(statistics[head].entropy - expected.matrix("entropy")(layer, head)), 1e-4);
                VERIFY_WITHIN(
                    gapTo(headMap(trace, {layer, head}, 2), library.matrix("wide.attention", {layer, head, 2})), 1e-5);
            }
        }
    }

    void uniformAttentionHasItsClosedForms()
    {
        Model model = loadModel(modelFixture("vit"));
        model.blocks.resize(12, model.blocks[0]);
        model.shape.layers = 12;
        for (Block& block : model.blocks)
            block.qkv = Linear(Matrix::Zero(72, 24), {});
        const Trace trace(model, fixtureInput(model, Size{112, 112}));
        QCOMPARE(trace.geometry().tokenCount(), 197);
        for (const float value : rollout(trace, 0, {0, 11}).values)
            VERIFY_WITHIN(std::abs(value - (1 - std::pow(0.5, 12)) / 197), 1e-8);
        VERIFY_WITHIN(std::abs(headStatistics(trace, 0)[0].distance - 115.90 / 2),
                      0.005); // patches of 8 pixels, not 16
        VERIFY_WITHIN(std::abs(headStatistics(trace, 0)[0].entropy - std::log2(197)), 1e-4);
    }

    void scratchPatchesAreThoseWithHugeTokens()
    {
        Model model = loadModel(modelFixture("vit"));
        QCOMPARE(highNormPatches(Trace(model, fixtureInput(model)), 0, 0), PatchSet(16));
        model.embedding.patchPositions(6, 0) = 1e4;
        PatchSet planted(16);
        planted[6] = true;
        QCOMPARE(highNormPatches(Trace(model, fixtureInput(model)), 0, 4), planted);
    }

    void finderNamesAPlantedHead_data()
    {
        QTest::addColumn<int>("kind");
        QTest::addColumn<QPoint>("offset");
        QTest::newRow("self") << int(HeadKind::Self) << QPoint(0, 0);
        QTest::newRow("left") << int(HeadKind::Left) << QPoint(-1, 0);
        QTest::newRow("right") << int(HeadKind::Right) << QPoint(1, 0);
        QTest::newRow("above") << int(HeadKind::Above) << QPoint(0, -1);
        QTest::newRow("below") << int(HeadKind::Below) << QPoint(0, 1);
        QTest::newRow("row") << int(HeadKind::Row) << QPoint(2, 0);
        QTest::newRow("column") << int(HeadKind::Column) << QPoint(0, 2);
    }

    /// Tokens that are only a code of their row and column, and a second head whose query is that code, shifted.
    void finderNamesAPlantedHead()
    {
        QFETCH(int, kind);
        QFETCH(QPoint, offset);
        Model model = loadModel(modelFixture("vit"));
        model.embedding.projection = Linear(Matrix::Zero(24, 192), {});
        model.embedding.prefixTokens.setZero();
        model.embedding.prefixPositions.setZero();
        model.embedding.patchPositions.setZero();
        for (int i = 0; i < 16; ++i)
            model.embedding.patchPositions(i, i / 4) = model.embedding.patchPositions(i, 4 + i % 4) = 1;
        for (Block& block : model.blocks)
            block.qkv = Linear(Matrix::Zero(72, 24), {});
        Matrix qkv = Matrix::Zero(72, 24);
        for (int i = 0; i < 4; ++i) {
            qkv(8 + (i + offset.y() + 4) % 4, i) = qkv(12 + (i + offset.x() + 4) % 4, 4 + i) = 5;
            qkv(32 + i, i) = qkv(36 + i, 4 + i) = 1;
        }
        model.blocks[0].qkv = Linear(qkv, {});
        model.blocks[0].attentionNorm = {Vector::Ones(24), Vector::Zero(24)};

        HeadFinder finder;
        finder.add(Trace(model, fixtureInput(model)), model.recipe);
        const FoundHead found = finder.best(HeadKind(kind)).value_or(FoundHead());
        QCOMPARE(found.head, (HeadId{0, 1}));
        VERIFY_WITHIN(std::abs(found.score - (offset.manhattanLength() == 1 ? 0.75 : 1)), 1e-3);
    }
};

VITRINE_TEST(AttentionTest)
#include "AttentionTest.moc"

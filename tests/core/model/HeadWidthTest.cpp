#include "core/model/Backward.h"
#include "core/model/Walkthrough.h"
#include "tests/core/checkpoint/OwnFiles.h"

using namespace vitrine;
using namespace vitrine::test;

/// vit-pytorch's heads need not add up to the width, and it has a norm on each side of the patch projection.
class HeadWidthTest : public QObject {
    Q_OBJECT

private slots:
    void matchesAutograd_data()
    {
        QTest::addColumn<QString>("name");
        QTest::addColumn<int>("headWidth");
        QTest::addColumn<bool>("keeps");
        for (const bool keeps : {true, false}) {
            QTest::addRow("wide %d", keeps) << "vit-pytorch/wide-heads" << 10 << keeps;
            QTest::addRow("narrow %d", keeps) << "vit-pytorch/narrow-heads" << 3 << keeps;
        }
    }

    void matchesAutograd()
    {
        QFETCH(QString, name);
        QFETCH(bool, keeps);
        const auto gap = [&](const ConstMatrixRef& ours, const char* value, const std::vector<int>& indices = {}) {
            const Matrix theirs = libraryAnswer(name, value, indices);
            return largestGap(ours, theirs) / theirs.cwiseAbs().maxCoeff();
        };
        const Model model = loadModel(ownFixture(name + ".safetensors"),
                                      {.attentionHeads = 2, .normalisation = imageNetNormalisation}, {});
        QTEST(model.shape.headWidth(), "headWidth");
        const Trace trace(model, fixtureInput(model),
                          {keeps ? defaultAttentionBudget : 0, {.mutedHeads = {{0, 1}}}, keeps});
        const Gradients gradients = backward(model, trace, 1);
        for (int layer = 0; layer < 2; ++layer) {
            VERIFY_WITHIN(gap(trace.attentionRow({layer, 1}, 4), "attention", {layer, 1, 4}), 1e-4);
            VERIFY_WITHIN(gap(gradients.weightedAttention[layer], "weighted_attention", {layer}), 1e-4);
        }
        VERIFY_WITHIN(gap(gradients.lastNorm, "last_norm"), 1e-4);
        VERIFY_WITHIN(gap(gradients.lastNormGradient, "last_norm_gradient"), 1e-4);
        VERIFY_WITHIN(gap(blockValues(model, trace, 1).joinedHeads, "joined_heads"), 1e-4);
        VERIFY_WITHIN(gap(embeddingValues(model, trace).projected, "projected"), 1e-4);
    }

    void countsItsCost()
    {
        const ModelShape shape = describeModel(ownFixture("vit-pytorch/wide-heads.safetensors"),
                                               {.attentionHeads = 2, .normalisation = noNormalisation});
        const int block = 10 * 8 * 4 * 20 + 2 * 10 * 10 * 20 + 10 * 2 * 8 * 12;
        QCOMPARE(forwardFlops(shape, shape.inputSize), 2.0 * (9 * 48 * 8 + 2 * block + 8 * 3));
    }
};

VITRINE_TEST(HeadWidthTest)
#include "HeadWidthTest.moc"

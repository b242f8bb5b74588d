#include "core/model/Summations.h"
#include "core/checkpoint/Checkpoint.h"
#include "core/image/Preprocess.h"
#include "core/model/Cost.h"
#include "core/model/PackedModel.h"
#include "core/training/NewModel.h"
#include "tests/core/kernels/PlainKernels.h"
#include "tests/support/Runner.h"

using namespace vitrine;

namespace {

bool embedsExactly(const Model& model)
{
    const Linear& projection = model.embedding.projection;
    const Matrix patches = plain::Noise()(7, projection.inputs());
    const Matrix rounded = plain::linear(plain::exact(patches), projection.weight(), projection.bias()).cast<float>();
    return projection.apply(patches) == rounded;
}

/// A model that is wide enough for Strassen's method on any CPU.
Model wideModel()
{
    const SmallVit sizes{.grid = 12, .width = 768, .layers = 2, .heads = 12, .mlpSize = 768};
    return randomVit(smallVitShape(sizes, {48, 48}, 2), {"a", "b"}, 0);
}

} // namespace

class SummationsTest : public QObject {
    Q_OBJECT

private slots:
    void everyModelRoundsItsEmbeddingOnce()
    {
        const QString fixtures = VITRINE_FIXTURES "/models/";
        for (const char* name : {"vit", "deit", "dinov2", "dinov3", "clip", "siglip", "mae", "timm-vit", "timm-hybrid"})
            QVERIFY2(embedsExactly(loadModel((fixtures + name).toStdU16String())), name);
        QVERIFY(embedsExactly(m_wide));
        QVERIFY(embedsExactly(unpackModel(packModel(loadModel((fixtures + "vit").toStdU16String())))));
    }

    void aHugeTokenLeavesItsNeighboursAloneInTheFirstBlock()
    {
        const Block& block = m_wide.blocks.front();
        const Matrix tokens = plain::Noise()(145, 768);
        Matrix withHuge = tokens;
        withHuge.row(0) *= 1000;
        for (const Linear* layer : {&block.qkv, &block.projection, &block.widen, &block.narrow})
            QVERIFY(layer->apply(withHuge).bottomRows(144) == layer->apply(tokens).bottomRows(144));
    }

    void countsSevenEighthsOfTheLaterBlocksLinearLayers()
    {
        const InputGeometry geometry = planInput({48, 48}, m_wide.recipe, {48, 48}, 4, m_wide.shape.prefix);
        const double ofOneBlock = 2.0 * 145 * 768 * 6 * 768;
        QCOMPARE(performedFlops(m_wide, geometry), forwardFlops(m_wide.shape, {48, 48}) - ofOneBlock / 8);
    }

private:
    Model m_wide = wideModel();
};

VITRINE_TEST(SummationsTest)
#include "SummationsTest.moc"

#include "core/checkpoint/Checkpoint.h"
#include "core/model/Model.h"
#include "tests/core/checkpoint/ScratchModel.h"
#include "tests/support/Mutation.h"

using namespace vitrine;
using namespace vitrine::test;

class MutatedCheckpointsTest : public QObject {
    Q_OBJECT

private slots:
    void survivesMutations_data()
    {
        QTest::addColumn<QString>("model");
        QTest::addColumn<QString>("file");
        for (const char* file :
             {"model.safetensors", "views.pth", "parameters.pth", "training-legacy.pth", "config.json"})
            QTest::newRow(file) << "formats" << file;
        QTest::newRow("own head") << "../checkpoints/bare"
                                  << "norm-head.safetensors";
        QTest::newRow("vit-pytorch") << "../checkpoints/vit-pytorch"
                                     << "wide-heads.safetensors";
        for (const char* file : {"google.npz", "google-deflated.npz", "noted.pth", "pickled-timm.pth"})
            QTest::newRow(file) << "../checkpoints/origins" << file;
        QTest::newRow("index") << "formats/shards"
                               << "model.safetensors.index.json";
        QTest::newRow("processor") << "dinov2"
                                   << "preprocessor_config.json";
        for (const char* model : {"siglip", "mae"})
            QTest::newRow(model) << model << "model.safetensors";
        QTest::newRow("timm config") << "timm-hybrid"
                                     << "config.json";
    }

    /// A damaged file either gives a model that holds together, or an Error. Anything else fails the test.
    void survivesMutations()
    {
        QFETCH(QString, model);
        QFETCH(QString, file);
        const ScratchModel scratch(model);
        const QByteArray original = scratch.read(file);
        QRandomGenerator random(1);
        const LoadOptions answers = model.contains("checkpoints") ? LoadOptions{.attentionHeads = 2,
                                                                                .normalisation = halfNormalisation,
                                                                                .headInput = HeadInput::ClassToken}
                                                                  : LoadOptions();
        int refused = 0;
        constexpr int rounds = 300;
        for (int round = 0; round < rounds; ++round) {
            scratch.write(file, mutated(original, random));
            Model loaded;
            if (const auto error = errorOf([&] { loaded = loadModel(scratch.path(file), answers); })) {
                ++refused;
                QVERIFY2(!error->subject().empty() && !error->remedy().empty(), error->what());
                continue;
            }
            QCOMPARE(std::ssize(loaded.blocks), loaded.shape.layers);
            QCOMPARE(std::ssize(loaded.readout.labels), loaded.shape.classes);
            QCOMPARE(loaded.blocks.back().qkv.outputs(), 3 * loaded.shape.heads * loaded.shape.headWidth());
            QVERIFY(loaded.blocks.back().widen.weight().allFinite());
        }
        QVERIFY2(refused > 0 && refused < rounds, "the mutations must reach both outcomes");
    }
};

VITRINE_TEST(MutatedCheckpointsTest)
#include "MutatedCheckpointsTest.moc"

#include "core/checkpoint/Checkpoint.h"
#include "core/model/Trace.h"
#include "tests/core/checkpoint/Expected.h"
#include "tests/core/checkpoint/ScratchModel.h"

#include <QDir>

using namespace vitrine;
using namespace vitrine::test;

class FamiliesTest : public QObject {
    Q_OBJECT

private slots:
    void agreesWithItsLibrary_data()
    {
        QTest::addColumn<QString>("name");
        QTest::addColumn<bool>("wide");
        const QStringList names =
            QDir(fixture("models"))
                .entryList({"vit*", "deit*", "dino*", "timm-*", "clip*", "siglip*", "mae*", "msn"}, QDir::Dirs);
        QCOMPARE(names.size(), 35);
        for (const QString& name : names) {
            QTest::addRow("%s", qPrintable(name)) << name << false;
            if (name != "clip-classifier") // which its library runs at one size only
                QTest::addRow("%s, wide", qPrintable(name)) << name << true;
        }
    }

    void agreesWithItsLibrary()
    {
        QFETCH(QString, name);
        QFETCH(bool, wide);
        const Model model = loadModel(modelFixture(name));
        QVERIFY2(model.warnings.empty(), model.warnings.empty() ? "" : model.warnings.front().text().c_str());
        const Expected expected = Expected::forModel(name);
        const std::string at = wide ? "wide." : "";
        const int patch = model.shape.patchSize;

        const Trace trace(model, fixtureInput(model, wide ? Size{5 * patch, 3 * patch} : model.shape.inputSize));
        // Whole levels are equal to the bit. DINOv3's unrounded ones are sums in another order.
        VERIFY_WITHIN(largestGap(trace.input().pixels, expected.matrix(at + "pixel_values")),
                      name.startsWith("dinov3") ? 1e-5 : 0);

        QCOMPARE(trace.layers(), expected.shape(at + "attention")[0]);
        QCOMPARE(trace.heads(), expected.shape(at + "attention")[1]);
        for (int index = 0; index <= trace.layers(); ++index) {
            const Matrix hidden = expected.matrix(at + "hidden", {index});
            VERIFY_WITHIN(largestGap(trace.hidden(index), hidden) / hidden.cwiseAbs().maxCoeff(), 1e-4);
        }
        for (int layer = 0; layer < trace.layers(); ++layer) {
            for (int head = 0; head < trace.heads(); ++head) {
                const Matrix attention = expected.matrix(at + "attention", {layer, head});
                QVERIFY2(attention.maxCoeff() > 3.0F / attention.cols(), "attention this even would prove little");
                float gap = 1;
                trace.withAttention({layer, head},
                                    [&](const ConstMatrixRef& ours) { gap = largestGap(ours, attention); });
                VERIFY_WITHIN(gap, 1e-4);
            }
        }
        QCOMPARE(model.readout.head.has_value(), expected.has(at + "logits"));
        if (model.readout.head)
            VERIFY_WITHIN(largestGap(trace.output().logits, expected.matrix(at + "logits")), 2e-4);
    }

    void describesTheModel_data()
    {
        QTest::addColumn<QString>("name");
        QTest::addColumn<QString>("family");
        QTest::addColumn<int>("prefixTokens");
        QTest::addColumn<int>("classes");
        QTest::addColumn<bool>("readsMean");
        const auto row = [](const char* name) -> QTestData& { return QTest::newRow(name) << name; };
        row("vit") << "ViT" << 1 << 10 << false;
        row("deit-teacher") << "DeiT" << 2 << 10 << false;
        row("dinov2") << "DINOv2" << 1 << 0 << false;
        row("dinov2-registers") << "DINOv2" << 5 << 10 << false;
        row("timm-deit3") << "DeiT III" << 1 << 10 << false;
        row("timm-avg") << "ViT" << 0 << 10 << true;
        row("timm-registers") << "ViT" << 4 << 10 << true;
        row("timm-siglip") << "SigLIP" << 0 << 10 << true;
        row("siglip-vision") << "SigLIP" << 0 << 0 << true;
        row("dinov3") << "DINOv3" << 5 << 0 << false;
        row("timm-dinov3-gated") << "DINOv3" << 5 << 10 << true;
        row("msn") << "MSN" << 1 << 10 << false;
        row("timm-hybrid-resnet") << "ViT hybrid" << 1 << 10 << false;
    }

    void describesTheModel()
    {
        QFETCH(QString, name);
        const ModelShape shape = describeModel(modelFixture(name));
        QTEST(QString::fromStdString(shape.family), "family");
        QTEST(shape.prefix.count(), "prefixTokens");
        QTEST(shape.classes, "classes");
        QTEST(shape.readsMean, "readsMean");

        std::int64_t stored = 0;
        for (const auto& [key, tensor] : readSafetensors(CheckpointFile(modelFixture(name) / "model.safetensors")))
            stored += key.ends_with("mask_token") ? 0 : tensor.count();
        QCOMPARE(shape.parameters.total(), stored);
    }

    void countsParametersByPart()
    {
        const ModelShape::Parameters parameters = describeModel(modelFixture("vit")).parameters;
        QCOMPARE(parameters.embedding, (3 * 8 * 8 + 1) * 24 + 24 + 17 * 24);
        QCOMPARE(parameters.attention, 4 * 4 * (24 * 24 + 24));
        QCOMPARE(parameters.mlp, 4 * (2 * 24 * 40 + 40 + 24));
        QCOMPARE(parameters.norms, (2 * 4 + 1) * 2 * 24);
        QCOMPARE(parameters.head, 25 * 10);
    }

    void readsLabelsButNoPlaceholders()
    {
        for (const char* name : {"vit", "timm-vit"}) {
            const std::vector<std::string> labels = loadModel(modelFixture(name)).readout.labels;
            QCOMPARE(labels.size(), 10U);
            QCOMPARE(labels.front(), "tabby, tabby cat");
            QCOMPARE(labels.back(), "daisy");
        }
        QCOMPARE(loadModel(modelFixture("deit")).readout.labels, std::vector<std::string>(7));
    }

    void bareWeightsHaveTheTraitsOfTheirFamily()
    {
        for (const QString name : {"timm-dinov2", "timm-deit3", "timm-vit", "dinov2", "dinov2-registers", "vit"}) {
            const ScratchModel bare(name);
            bare.remove("config.json");
            const ModelShape shape = describeModel(bare.path(), {.attentionHeads = 1, .guessesAsBefore = true});
            QVERIFY2(shape.isSelfDistilled == name.contains("dinov2"), qPrintable(name));
            QCOMPARE(shape.hasLayerScale, describeModel(modelFixture(name)).hasLayerScale);
        }
    }

    void reportsProgressAndCanBeCancelled()
    {
        std::vector<double> shares;
        const auto record = [&](std::int64_t done, std::int64_t total) { shares.push_back(double(done) / total); };
        loadModel(modelFixture("vit"), {}, {{}, record});
        QVERIFY(std::is_sorted(shares.begin(), shares.end()));
        QCOMPARE(shares.back(), 1.0);

        std::stop_source source;
        const Progress cancelling{source.get_token(), [&](std::int64_t, std::int64_t) { source.request_stop(); }};
        bool cancelled = false;
        try {
            loadModel(modelFixture("vit"), {}, cancelling);
        } catch (const Cancelled&) {
            cancelled = true;
        }
        QVERIFY(cancelled);
    }
};

VITRINE_TEST(FamiliesTest)
#include "FamiliesTest.moc"

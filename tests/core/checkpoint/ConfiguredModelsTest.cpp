#include "core/learning/TaughtHead.h"
#include "tests/core/checkpoint/OwnFiles.h"
#include "tests/core/checkpoint/ScratchModel.h"

using namespace vitrine;
using namespace vitrine::test;

class ConfiguredModelsTest : public QObject {
    Q_OBJECT

private slots:
    void needsNoWarning_data()
    {
        QTest::addColumn<QString>("name");
        for (const char* name : {"folders/run/checkpoint-7", "folders/lightning", "folders/grey"})
            QTest::newRow(name) << name;
    }

    void needsNoWarning()
    {
        QFETCH(QString, name);
        const Model model = loadModel(ownFixture(name));
        VERIFY_WITHIN(gapFromLibrary(model, name), 2e-4);
        QCOMPARE(model.readout.labels.front(), "apple");
        VERIFY_WARNINGS(model, {});
    }

    void greyLevelsArePillows()
    {
        const Model model = loadModel(ownFixture("folders/grey"));
        QCOMPARE(model.shape.channels, 1);
        QCOMPARE(largestGap(fixtureInput(model).pixels, libraryAnswer("folders/grey", "pixel_values").replicate(3, 1)),
                 0.0F);
    }

    void scoresAsTheConfigSays_data()
    {
        QTest::addColumn<QString>("name");
        QTest::addColumn<QString>("answer");
        QTest::newRow("classes") << "folders/base"
                                 << "softmax";
        QTest::newRow("labels") << "folders/multi-label"
                                << "sigmoid";
        QTest::newRow("regression") << "folders/regression"
                                    << "logits";
        QTest::newRow("one output") << "folders/one-output"
                                    << "sigmoid";
    }

    void scoresAsTheConfigSays()
    {
        QFETCH(QString, name);
        QFETCH(QString, answer);
        const Model model = loadModel(ownFixture(name));
        const Vector logits = forward(model, fixtureInput(model)).logits;
        const std::vector<float> scores = scoresOf({logits.begin(), logits.end()}, model.shape.scoring);
        VERIFY_WITHIN(largestGap(Vector::Map(scores.data(), logits.size()), libraryAnswer(name, answer.toStdString())),
                      1e-4);
        VERIFY_WARNINGS(model, {});

        const Model chosen = loadModel(ownFixture(name), {.scoring = Scoring::Raw});
        QCOMPARE(chosen.shape.scoring, Scoring::Raw);
        VERIFY_WARNINGS(chosen, {});
        QCOMPARE(withHead(chosen, {{{Matrix::Zero(2, 8), Vector::Zero(2)}}}, {"a", "b"}).shape.scoring,
                 Scoring::Softmax);
    }

    void theWeightsDecide_data()
    {
        QTest::addColumn<QString>("name");
        QTest::addColumn<QByteArray>("changes");
        QTest::addColumn<QStringList>("warnings");
        const auto row = [](const char* name, QByteArray changes, const QStringList& warnings) {
            QTest::addRow("%s %s", name, changes.constData()) << name << changes.replace('\'', '"') << warnings;
        };
        row("vit", "{'intermediate_size': 48}", {"the MLP's size is 40, not 48"});
        row("vit", "{'patch_size': 16, 'image_size': 224}", {"side is 8, not 16", "the weights are for 32x32"});
        row("vit", "{'num_channels': 1}", {"channels is 3, not 1"});
        row("vit", "{'id2label': {'10': 'rose'}}", {"10 outputs and the config is for 11 classes"});
        row("deit-teacher", "{'model_type': 'vit'}", {"the type is deit, not vit"});
        row("dinov2-registers", "{'model_type': 'dinov2'}", {"the type is dinov2_with_registers"});
        row("timm-vit", "{'model_args': {'global_pool': 'avg'}}", {"the pooling is token, not avg"});
        row("timm-avg", "{'global_pool': 'token'}", {"the pooling is avg, not token"});
        row("timm-vit", "{'label_names': ['a', 'b']}", {"none of its names is used"});
        row("timm-vit", "{'label_names': null}", {"No config names the model's 10 outputs"});
    }

    void theWeightsDecide()
    {
        QFETCH(QString, name);
        QFETCH(QByteArray, changes);
        QFETCH(QStringList, warnings);
        const ScratchModel scratch(name);
        scratch.set("config.json", changes);
        const Model model = loadModel(scratch.path());
        VERIFY_WITHIN(largestGap(forward(model, fixtureInput(model)).logits, Expected::forModel(name).matrix("logits")),
                      2e-4);
        VERIFY_WARNINGS(model, warnings);
        QCOMPARE(model.readout.labels == std::vector<std::string>(10), changes.contains("label"));
    }

    void warnsOfAWrongProcessorAndAsksWithoutOne()
    {
        const ScratchModel scratch("vit");
        scratch.set("preprocessor_config.json", R"({"size": 224})");
        QCOMPARE(describeModel(scratch.path()).inputSize, (Size{32, 32}));
        VERIFY_WARNINGS(loadModel(scratch.path()), {"preprocessor_config.json: The file gives an input of 224x224"});
        scratch.remove("preprocessor_config.json");
        QCOMPARE(askedAbout(scratch.path()), "normalize=half");
        const Model model = loadModel(scratch.path(), {.normalisation = clipNormalisation});
        QVERIFY((Normalisation{model.recipe.mean, model.recipe.deviation}) == clipNormalisation);
        VERIFY_WARNINGS(model, {});
    }

    void warnsOfAMissingHead()
    {
        const ScratchModel scratch("timm-dinov2");
        scratch.set("config.json", R"({"num_classes": 5})");
        VERIFY_WARNINGS(loadModel(scratch.path()), {"the weights have no head"});
    }

    void headsGivenByTheUserWin()
    {
        const Model model = loadModel(modelFixture("vit"), {.attentionHeads = 4});
        QCOMPARE(model.shape.heads, 4);
        VERIFY_WARNINGS(model, {"though its files say 3"});
        VERIFY_WARNINGS(loadModel(modelFixture("vit"), {.attentionHeads = 3}), {});

        const ScratchModel scratch("timm-vit");
        scratch.set("config.json", R"({"architecture": "vit_base_patch16_224"})");
        QVERIFY(askedAbout(scratch.path()).contains("attention-heads"));
    }

    void listsTheFilesThatMatter()
    {
        const auto names = [](const std::filesystem::path& path) {
            QStringList list;
            for (const std::filesystem::path& file : checkpointFiles(path, {}))
                list << QString::fromStdString(file.filename().string());
            list.sort();
            return list;
        };
        const QStringList usual = {"config.json", "model.safetensors", "preprocessor_config.json"};
        QCOMPARE(names(ownFixture("folders/run/checkpoint-7/")), usual);
        QCOMPARE(names(modelFixture("formats")), usual);
        QCOMPARE(names(modelFixture("formats/shards")).filter("-of-").size(), 3);
        QCOMPARE(names(ownFixture("bare/dino.pth")), QStringList{"dino.pth"});
        QCOMPARE(names(ownFixture("lost")), QStringList());
    }
};

VITRINE_TEST(ConfiguredModelsTest)
#include "ConfiguredModelsTest.moc"

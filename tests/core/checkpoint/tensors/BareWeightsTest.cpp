#include "core/checkpoint/formats/SafetensorsHeader.h"
#include "core/model/Trace.h"
#include "tests/core/checkpoint/OwnFiles.h"
#include "tests/core/checkpoint/ScratchModel.h"

#include <set>

using namespace vitrine;
using namespace vitrine::test;

namespace {

const LoadOptions knownSettings{.attentionHeads = 2, .normalisation = imageNetNormalisation};

/// Makes the folder's only weights a file of these tensors, all 0.
void writeZeros(const ScratchModel& folder, const std::vector<TensorShape>& tensors)
{
    std::int64_t count = 0;
    for (const TensorShape& tensor : tensors)
        count += elementCount(tensor.shape).value_or(0);
    folder.write("model.safetensors",
                 QByteArray::fromStdString(safetensorsHeader(tensors, {})) + QByteArray(4 * count, '\0'));
}

} // namespace

class BareWeightsTest : public QObject {
    Q_OBJECT

private slots:
    void predictsAsItsLibrary_data()
    {
        QTest::addColumn<QString>("name");
        QTest::addColumn<QStringList>("warnings");
        const auto row = [](const char* name, const QStringList& warnings = {}) {
            QTest::newRow(name) << name << warnings + QStringList{"No config names the model's 3 outputs"};
        };
        for (const char* name :
             {"bare/timm.safetensors", "bare/distilled.pt", "bare/deit3.bin", "bare/registers.safetensors",
              "bare/torchvision.pth", "bare/torchvision-old.safetensors", "bare/wrapped.pth.tar",
              "bare/transformers-vit.safetensors", "bare/transformers-deit.safetensors",
              "bare/transformers-dinov2.safetensors", "vit-pytorch/wide-heads.safetensors",
              "vit-pytorch/narrow-heads.safetensors", "vit-pytorch/mean.safetensors"})
            row(name);
        row("bare/fc-norm.safetensors", {"how the patches are pooled"});
        row("bare/no-class-token.safetensors", {"how the patches are pooled"});
        row("bare/attention-pool.safetensors");
        row("bare/clip.safetensors", {"which GELU"});
        row("bare/wide.safetensors", {"An input of 12x8 was assumed"});
        row("bare/grey-hybrid.safetensors", {"were averaged"});
        row("bare/torchvision-dropout.safetensors", {"classifier \"heads.1\" reads"});
        row("bare/dinov2-linear.safetensors", {"the class token and the patches' mean"});
        row("bare/ema.ckpt", {"\"state_dict.ema\" was used"});
        row("bare/distillation.safetensors", {"\"student\" was used"});
        row("bare/linear-head.safetensors", {"It was given the class token."});
        row("bare/norm-head.safetensors", {"classifier \"classifier.1\" reads"});
        row("bare/pooler.safetensors", {"the class token, and not the output of the pooler"});
        row("vit-pytorch/grey.safetensors", {"a square of grey levels", "were averaged"});
        row("vit-pytorch/0.40.safetensors", {"the class token or the tokens' mean"});
        row("vit-pytorch/1.2.safetensors", {"the class token or the tokens' mean"});
    }

    void predictsAsItsLibrary()
    {
        QFETCH(QString, name);
        QFETCH(QStringList, warnings);
        const Model model = loadModel(ownFixture(name), knownSettings, {});
        VERIFY_WITHIN(gapFromLibrary(model, name), 2e-4);
        VERIFY_WARNINGS(model, warnings);
    }

    void showsAttentionWithoutWhatItCannotDescribe_data()
    {
        QTest::addColumn<QString>("name");
        QTest::addColumn<QStringList>("warnings");
        const auto row = [](const char* name, const QStringList& warnings) {
            QTest::newRow(name) << "bare/" + QString(name) << warnings;
        };
        row("dino.pth", {"\"teacher\" was used, not \"student\"", "\"dino_head\", \"head\""});
        row("dinov2-teacher.pth", {"the tensors of \"dino_head\""});
        row("mae.pth", {"the tensors of \"decoder_embed\""});
        for (const char* name : {"mlp-head.safetensors", "batch-norm-head.safetensors", "stacked-heads.safetensors"})
            row(name, {"predicts nothing"});
    }

    void showsAttentionWithoutWhatItCannotDescribe()
    {
        QFETCH(QString, name);
        QFETCH(QStringList, warnings);
        const Model model = loadModel(ownFixture(name), knownSettings, {});
        QVERIFY(model.shape.classes == 0 && !model.readout.head);
        const Trace trace(model, fixtureInput(model));
        for (int head = 0; head < 2; ++head)
            VERIFY_WITHIN(largestGap(trace.attentionRow({1, head}, 0), libraryAnswer(name, "attention", {head, 0})),
                          1e-4);
        VERIFY_WARNINGS(model, warnings);
    }

    void saysWhatItAssumes()
    {
        const Model model = loadModel(ownFixture("bare/timm.safetensors"), {});
        VERIFY_WARNINGS(model, {"1 attention head of width 8", "squashed to 12x12", "No config names"});
        std::set<Warning::Topic> topics;
        for (const Warning& warning : model.warnings)
            topics.insert(warning.topic);
        using enum Warning::Topic;
        QVERIFY(topics == std::set({AttentionHeads, Normalisation, Labels}));
        VERIFY_WITHIN(gapFromLibrary(loadModel(ownFixture("bare/timm.safetensors"), {.attentionHeads = 2}, {}),
                                     "bare/timm.safetensors"),
                      2e-4);

        const Model single = loadModel(ownFixture("vit-pytorch/one-head.safetensors"));
        VERIFY_WARNINGS(single, {"squashed", "No config names"});
        VERIFY_WITHIN(gapFromLibrary(single, "vit-pytorch/one-head.safetensors"), 2e-4);
    }

    void givesEachHead64Channels()
    {
        std::vector<TensorShape> tensors = {{"cls_token", {1, 1, 192}}, {"pos_embed", {1, 5, 192}}};
        const std::map<std::string, Dimensions> layers = {
            {"patch_embed.proj", {192, 3, 2, 2}}, {"blocks.0.norm1", {192}}, {"blocks.0.attn.qkv", {576, 192}},
            {"blocks.0.attn.proj", {192, 192}},   {"blocks.0.norm2", {192}}, {"blocks.0.mlp.fc1", {4, 192}},
            {"blocks.0.mlp.fc2", {192, 4}},       {"norm", {192}},           {"head", {1000, 192}}};
        for (const auto& [name, shape] : layers)
            tensors.insert(tensors.end(), {{name + ".weight", shape}, {name + ".bias", {shape.front()}}});
        const ScratchModel folder;
        writeZeros(folder, tensors);
        VERIFY_WARNINGS(loadModel(folder.path()),
                        {"3 attention heads of width 64", "squashed to 4x4", "1,000 classes were assumed"});
    }

    void anInputSizeCorrectsAnAssumedGrid()
    {
        const Model model = loadModel(ownFixture("bare/tall.safetensors"), knownSettings, {});
        VERIFY_WITHIN(gapFromLibrary(model, "bare/tall.safetensors", Size{8, 12}), 2e-4);
    }

    void refusesOptionsThatDoNotFit()
    {
        for (const LoadOptions& options : {LoadOptions{.attentionHeads = 3}, LoadOptions{.attentionHeads = -2},
                                           LoadOptions{.normalisation = Normalisation()}}) {
            const auto error = errorOf([&] { describeModel(ownFixture("bare/timm.safetensors"), options); });
            QVERIFY(error && error->code() == Error::Code::Usage);
        }
    }

    void passesOverAnUnrelatedConfig_data()
    {
        QTest::addColumn<QByteArray>("config");
        for (const char* config :
             {R"({"rate": 0.1, "labels": ["a", "b", "c"]})", R"({"architecture": "vit_b_16"})",
              R"({"model_type": "bert"})", R"({"model_type": "vit"})", R"({"best": Infinity})", "[]"})
            QTest::newRow(config) << QByteArray(config);
    }

    void passesOverAnUnrelatedConfig()
    {
        QFETCH(QByteArray, config);
        const ScratchModel folder;
        copy_file(ownFixture("bare/distilled.pt"), folder.path("net.pt"));
        folder.write("config.json", config);
        const Model model = loadModel(folder.path(), knownSettings, {});
        VERIFY_WITHIN(gapFromLibrary(model, "bare/distilled.pt"), 2e-4);
        VERIFY_WARNINGS(model, {"config.json: ", "No config names"});
    }

    void choosesTheBestOfAFolder()
    {
        const ScratchModel folder;
        copy_file(ownFixture("bare/deit3.bin"), folder.path("epoch-1.pth"));
        copy_file(ownFixture("bare/deit3.bin"), folder.path("last.pth"));
        VERIFY_REFUSED(loadModel(folder.path()), "several weight files");
        copy_file(ownFixture("bare/distilled.pt"), folder.path("model_best.pth.tar"));
        const Model model = loadModel(folder.path(), knownSettings, {});
        VERIFY_WITHIN(gapFromLibrary(model, "bare/distilled.pt"), 2e-4);
        VERIFY_WARNINGS(model, {"\"model_best.pth.tar\" was used", "No config names"});
    }

    void refusesOtherModelsByName()
    {
        const TensorShape patches{"patch_embed.proj.weight", {8, 3, 4, 4}};
        const std::map<QString, std::vector<TensorShape>> cases = {
            {"oblong, not square: 2x4", {{"conv_proj.weight", {8, 3, 4, 2}}}},
            {"3-D", {{"embeddings.patch_embeddings.projection.weight", {8, 3, 2, 4, 4}}}},
            {"13-channel", {{"patch_embed.proj.weight", {8, 13, 4, 4}}}},
            {"24 values: it is oblong", {{"to_patch_embedding.1.weight", {8, 24}}, {"pos_embedding", {5, 8}}}},
            {"MONAI", {{"vit.patch_embedding.patch_embeddings.weight", {8, 1, 4, 4, 4}}}},
            {"Swin", {patches, {"layers.0.blocks.0.attn.relative_position_bias_table", {9, 2}}}},
            {"DINOv3", {patches, {"storage_tokens", {1, 4, 8}}}},
            {"LoRA matrices that are not merged", {patches, {"blocks.0.attn.qkv.lora_A.default.weight", {2, 8}}}},
            {"no table of positions", {patches, {"patch_embed.proj.bias", {8}}}},
            {"a ResNet", {{"layer1.0.conv1.weight", {8, 8, 3, 3}}}},
            {"the first is \"x\"", {{"x", {2}}}}};
        const ScratchModel folder;
        for (const auto& [words, tensors] : cases) {
            writeZeros(folder, tensors);
            VERIFY_REFUSED(loadModel(folder.path()), words);
        }
        VERIFY_REFUSED(loadModel(ownFixture("vit-pytorch/simple.safetensors")), "SimpleViT");
        VERIFY_REFUSED(loadModel(ownFixture("bare/in-a-dictionary.pth")), "Python object");
    }

    void knowsAModelByItsName()
    {
        for (const char* name :
             {"a.pth", "a.pth.tar", "a.ckpt", "a.safetensors", "x/config.json", "adapter_config.json"})
            QVERIFY2(looksLikeCheckpoint(name), name);
        for (const char* name : {"a.png", "a.tar", "labels.json"})
            QVERIFY2(!looksLikeCheckpoint(name), name);
        QVERIFY(looksLikeCheckpoint(ownFixture("bare")) && looksLikeCheckpoint(ownFixture("folders/lora")));
        QVERIFY(!looksLikeCheckpoint(fixture("scenes").toStdU16String()));
    }
};

VITRINE_TEST(BareWeightsTest)
#include "BareWeightsTest.moc"

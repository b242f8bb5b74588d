#include "core/checkpoint/formats/SafetensorsHeader.h"
#include "core/model/Trace.h"
#include "tests/core/checkpoint/OwnFiles.h"
#include "tests/core/checkpoint/ScratchModel.h"

using namespace vitrine;
using namespace vitrine::test;

namespace {

const LoadOptions knownSettings{.attentionHeads = 2, .normalisation = imageNetNormalisation};

QHash<QString, LoadOptions> answersByCase;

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
        QTest::addColumn<QString>("asked");
        const auto row = [](const char* name, const char* asked = "", const LoadOptions& answers = {}) {
            QTest::newRow(name) << name << asked;
            answersByCase[name] = answers;
        };
        for (const char* name :
             {"bare/timm.safetensors", "bare/distilled.pt", "bare/deit3.bin", "bare/registers.safetensors",
              "bare/torchvision.pth", "bare/torchvision-old.safetensors", "bare/wrapped.pth.tar",
              "bare/transformers-vit.safetensors", "bare/transformers-deit.safetensors",
              "bare/transformers-dinov2.safetensors", "vit-pytorch/wide-heads.safetensors",
              "vit-pytorch/narrow-heads.safetensors", "vit-pytorch/mean.safetensors"})
            row(name);
        for (const char* name :
             {"bare/attention-pool.safetensors", "bare/grey-hybrid.safetensors", "vit-pytorch/grey.safetensors",
              "bare/torchvision-dropout.safetensors", "bare/dinov2-linear.safetensors"})
            row(name);
        for (const char* name : {"bare/fc-norm.safetensors", "bare/no-class-token.safetensors"})
            row(name, "head-input=mean", {.headInput = HeadInput::Mean});
        for (const char* name :
             {"bare/linear-head.safetensors", "bare/norm-head.safetensors", "bare/pooler.safetensors",
              "vit-pytorch/0.40.safetensors", "vit-pytorch/1.2.safetensors"})
            row(name, "head-input=cls", {.headInput = HeadInput::ClassToken});
        row("bare/clip.safetensors", "activation=gelu", {.activation = Activation::Gelu});
        row("bare/wide.safetensors", "input-size=12x8", {.trainedSize = Size{12, 8}});
        row("bare/ema.ckpt", "weights=state_dict.net", {.weights = "ema"});
        row("bare/distillation.safetensors", "weights=student", {.weights = "student"});
    }

    void predictsAsItsLibrary()
    {
        QFETCH(QString, name);
        QFETCH(QString, asked);
        QCOMPARE(askedAbout(ownFixture(name), knownSettings), asked);
        LoadOptions options = answersByCase[name];
        options.attentionHeads = knownSettings.attentionHeads;
        options.normalisation = knownSettings.normalisation;
        const Model model = loadModel(ownFixture(name), options);
        VERIFY_WITHIN(gapFromLibrary(model, name), 2e-4);
        VERIFY_WARNINGS(model, {"No config names the model's 3 outputs"});

        // In each of these cases, the library's answer is what Vitrine once guessed.
        const Model guessed = loadModel(ownFixture(name), {.attentionHeads = 2, .guessesAsBefore = true});
        VERIFY_WITHIN(gapFromLibrary(guessed, name), 2e-4);
        VERIFY_WARNINGS(guessed, {"keeps those guesses", "No config names"});
    }

    void showsAttentionWithoutWhatItCannotDescribe_data()
    {
        QTest::addColumn<QString>("name");
        QTest::addColumn<QStringList>("warnings");
        const auto row = [](const char* name, const QStringList& warnings) {
            QTest::newRow(name) << "bare/" + QString(name) << warnings;
        };
        row("dino.pth", {"The student was left out", "\"dino_head\", \"head\""});
        row("dinov2-teacher.pth", {"the tensors of \"dino_head\""});
        row("mae.pth", {"the tensors of \"decoder_embed\""});
        for (const char* name : {"mlp-head.safetensors", "batch-norm-head.safetensors", "stacked-heads.safetensors"})
            row(name, {"predicts nothing"});
    }

    void showsAttentionWithoutWhatItCannotDescribe()
    {
        QFETCH(QString, name);
        QFETCH(QStringList, warnings);
        const Model model = loadModel(ownFixture(name), knownSettings);
        QVERIFY(model.shape.classes == 0 && !model.readout.head);
        const Trace trace(model, fixtureInput(model));
        for (int head = 0; head < 2; ++head)
            VERIFY_WITHIN(largestGap(trace.attentionRow({1, head}, 0), libraryAnswer(name, "attention", {head, 0})),
                          1e-4);
        VERIFY_WARNINGS(model, warnings);
    }

    void asksOnlyWhatTheTensorsLeaveOpen()
    {
        QCOMPARE(askedAbout(ownFixture("bare/timm.safetensors")), "normalize=imagenet attention-heads=1");
        const QString single = "vit-pytorch/one-head.safetensors";
        QCOMPARE(askedAbout(ownFixture(single)), "normalize=imagenet");
        VERIFY_WITHIN(gapFromLibrary(loadModel(ownFixture(single), {.normalisation = imageNetNormalisation}), single),
                      2e-4);
    }

    void suggestsHeadsOf64Channels()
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
        QCOMPARE(askedAbout(folder.path()), "normalize=imagenet attention-heads=3");
        VERIFY_WARNINGS(loadModel(folder.path(), knownSettings), {"the names of ImageNet's 1,000 classes"});
    }

    void takesAnOblongGridEitherWayRound()
    {
        LoadOptions options = knownSettings;
        options.trainedSize = {8, 12};
        VERIFY_WITHIN(gapFromLibrary(loadModel(ownFixture("bare/tall.safetensors"), options), "bare/tall.safetensors"),
                      2e-4);
        options.trainedSize = {16, 12};
        QCOMPARE(askedAbout(ownFixture("bare/tall.safetensors"), options), "input-size=12x8");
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
        const Model model = loadModel(folder.path(), knownSettings);
        VERIFY_WITHIN(gapFromLibrary(model, "bare/distilled.pt"), 2e-4);
        VERIFY_WARNINGS(model, {"config.json: ", "No config names"});
    }

    void suggestsTheBestOfAFolder()
    {
        const ScratchModel folder;
        copy_file(ownFixture("bare/deit3.bin"), folder.path("epoch-1.pth"));
        copy_file(ownFixture("bare/deit3.bin"), folder.path("last.pth"));
        VERIFY_REFUSED(loadModel(folder.path()), "several weight files");
        copy_file(ownFixture("bare/distilled.pt"), folder.path("model_best.pth.tar"));
        QCOMPARE(askedAbout(folder.path(), knownSettings),
                 "model=" + QString::fromStdU16String(folder.path("model_best.pth.tar").generic_u16string()));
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
            {"BEiT", {patches, {"blocks.0.attn.relative_position_bias_table", {9, 2}}}},
            {"Swin V2",
             {patches,
              {"layers.0.blocks.0.attn.cpb_mlp.0.weight", {8, 2}},
              {"layers.0.blocks.0.attn.logit_scale", {2}}}},
            {"a CLIP whose image tower is a ResNet",
             {{"visual.layer1.0.conv1.weight", {8, 8, 1, 1}}, {"logit_scale", {1}}}},
            {"DINOv3", {patches, {"storage_tokens", {1, 4, 8}}}},
            {"LoRA matrices that are not merged", {patches, {"blocks.0.attn.qkv.lora_A.default.weight", {2, 8}}}},
            {"no table of positions", {patches, {"patch_embed.proj.bias", {8}}}},
            {"a variant of ResNet", {{"layer1.0.conv1.weight", {8, 8, 3, 3}}}},
            {"7 x 7", {{"conv1.weight", {8, 3, 3, 3}}, {"layer1.0.bn1.running_var", {8}}}},
            {"the first is \"x\"", {{"x", {2}}}}};
        const ScratchModel folder;
        for (const auto& [words, tensors] : cases) {
            writeZeros(folder, tensors);
            VERIFY_REFUSED(loadModel(folder.path()), words);
        }
        VERIFY_REFUSED(loadModel(ownFixture("vit-pytorch/simple.safetensors")), "SimpleViT");
        VERIFY_REFUSED(loadModel(ownFixture("bare/in-a-dictionary.pth")), "not named as in a supported");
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

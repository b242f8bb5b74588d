#include "core/checkpoint/Checkpoint.h"
#include "core/checkpoint/formats/SafetensorsHeader.h"
#include "core/learning/TaughtHead.h"
#include "core/model/Fingerprint.h"
#include "core/model/Forward.h"
#include "core/model/TextEncoder.h"
#include "tests/core/checkpoint/Expected.h"
#include "tests/core/checkpoint/ScratchModel.h"

using namespace vitrine;
using namespace vitrine::test;

/// CLIP and SigLIP, as they are found on the hub and after fine-tuning.
class TowersTest : public QObject {
    Q_OBJECT

    static Matrix firstText(const ScratchModel& folder, const QString& name)
    {
        const Matrix ids = Expected::forModel(name).matrix("token_ids", {0});
        return encodeTexts(loadTextEncoder(folder.path()), {{ids.data(), ids.data() + ids.size()}});
    }

    /// An adapter whose values are all 0.5.
    static void adapt(const ScratchModel& folder, const QByteArray& modelClass, std::vector<TensorShape> tensors)
    {
        std::vector<float> values;
        for (TensorShape& tensor : tensors) {
            tensor.name.insert(0, "base_model.model.");
            values.resize(values.size() + elementCount(tensor.shape).value(), 0.5F);
        }
        folder.write("adapter_model.safetensors",
                     QByteArray::fromStdString(safetensorsHeader(tensors, {})) +
                         QByteArray(reinterpret_cast<const char*>(values.data()), std::ssize(values) * 4));
        folder.write("adapter_config.json",
                     QByteArray(R"({"peft_type": "LORA", "lora_alpha": 1, "base_model_name_or_path": ".",
                                   "auto_mapping": {"base_model_class": "?"}})")
                         .replace('?', modelClass));
    }

    static std::vector<TensorShape> loraOn(const std::string& tower, int width)
    {
        const std::string layer = tower + ".encoder.layers.0.self_attn.v_proj";
        return {{layer + ".lora_A.weight", {1, width}}, {layer + ".lora_B.weight", {width, 1}}};
    }

private slots:
    void readsOldConfigsOfClip()
    {
        const ScratchModel folder("clip");
        for (const char* change :
             {R"({"text_config": {"num_attention_heads": 1}, "vision_config": {"hidden_act": "relu"}})",
              R"({"text_config_dict": {"num_attention_heads": 3, "eos_token_id": 2}})",
              R"({"vision_config_dict": {"hidden_size": 16, "num_attention_heads": 2}})",
              R"({"vision_config_dict": {"num_hidden_layers": 2, "image_size": 32}})"})
            folder.set("config.json", change);
        folder.write("preprocessor_config.json", R"({"size": 32, "crop_size": 32, "resample": 3})");
        const Model model = loadModel(folder.path());
        QVERIFY(model.warnings.empty());
        const Expected expected = Expected::forModel("clip");
        VERIFY_WITHIN(largestGap(encode(model, embed(model, fixtureInput(model)),
                                        {.grid = fixtureInput(model).geometry.grid()}, 0, 2),
                                 expected.matrix("hidden", {2})),
                      2e-4);
        VERIFY_WITHIN(largestGap(firstText(folder, "clip"), expected.matrix("text_embeddings", {0})), 1e-5);
    }

    void runsWithoutAConfigOnceAnswered()
    {
        for (const QString name : {"clip", "siglip", "dinov3"}) {
            const ScratchModel folder(name);
            folder.remove("config.json");
            LoadOptions answers{.attentionHeads = 2};
            if (name == "clip") {
                VERIFY_REFUSED(loadModel(folder.path(), answers), "Give --activation.");
                answers.activation = Activation::QuickGelu;
            }
            const Model model = loadModel(folder.path(), answers);
            QVERIFY(model.warnings.empty());
            VERIFY_WITHIN(largestGap(encode(model, embed(model, fixtureInput(model)),
                                            {.grid = fixtureInput(model).geometry.grid()}, 0, 2),
                                     Expected::forModel(name).matrix("hidden", {2})),
                          2e-4);
        }
        const ScratchModel timm("timm-dinov3-gated");
        timm.remove("config.json");
        VERIFY_REFUSED(loadModel(timm.path()), "which rotary ones");
    }

    void anAdapterChangesOnlyItsOwnTower()
    {
        const std::string image = backboneFingerprint(loadModel(modelFixture("siglip")));
        const Matrix text = Expected::forModel("siglip").matrix("text_embeddings", {0});
        const ScratchModel folder("siglip");
        adapt(folder, "SiglipModel", loraOn("text_model", 12));
        QCOMPARE(backboneFingerprint(loadModel(folder.path())), image);
        QVERIFY(largestGap(firstText(folder, "siglip"), text) > 1e-3);

        adapt(folder, "SiglipModel", loraOn("vision_model", 16));
        QVERIFY(backboneFingerprint(loadModel(folder.path())) != image);
        VERIFY_WITHIN(largestGap(firstText(folder, "siglip"), text), 1e-5);
    }

    void anAdaptersProjectionOrClassifierIsUsed()
    {
        const ScratchModel folder("clip");
        adapt(folder, "CLIPModel", {{"visual_projection.weight", {10, 16}}});
        QVERIFY(loadModel(folder.path()).readout.wordSpace.value().projection.value().weight().isConstant(0.5F));

        adapt(folder, "CLIPForImageClassification", {{"classifier.weight", {3, 16}}, {"classifier.bias", {3}}});
        const Model model = loadModel(folder.path());
        const float sum = Expected::forModel("clip").matrix("hidden", {2}).bottomRows(16).colwise().mean().sum();
        VERIFY_WITHIN(largestGap(forward(model, fixtureInput(model)).logits, Vector::Constant(3, (sum + 1) / 2)), 2e-4);
    }

    void thePoolingHeadIsPartOfTheFingerprint()
    {
        Model model = loadModel(modelFixture("siglip"));
        const std::string before = backboneFingerprint(model);
        model.readout.attentionPool.value().query[0] += 1;
        QVERIFY(backboneFingerprint(model) != before);
    }
};

VITRINE_TEST(TowersTest)
#include "TowersTest.moc"

#include "core/checkpoint/Checkpoint.h"
#include "core/checkpoint/families/TimmArchitecture.h"
#include "core/checkpoint/formats/SafetensorsHeader.h"
#include "core/model/Forward.h"
#include "tests/core/checkpoint/Expected.h"
#include "tests/core/checkpoint/ScratchModel.h"

#include <QFloat16>

#include <bit>
#include <cstring>

using namespace vitrine;
using namespace vitrine::test;

namespace {

/// How far the logits of the model at `path` are from those that its library gave for the fixture `name`.
float logitGap(const std::filesystem::path& path, const QString& name = "formats")
{
    const Model model = loadModel(path);
    return largestGap(forward(model, fixtureInput(model)).logits, Expected::forModel(name).matrix("logits"));
}

} // namespace

class WeightFilesTest : public QObject {
    Q_OBJECT

private slots:
    void everyFormGivesTheSameModel_data()
    {
        QTest::addColumn<QString>("name");
        for (const char* name :
             {".", "config.json", "model.safetensors", "f16.safetensors", "bf16.safetensors", "f64.safetensors",
              "shards", "shards/model.safetensors.index.json", "shards/model-00002-of-00003.safetensors",
              "pytorch_model.bin", "half.pth", "state-dict.pth", "parameters.pth", "views.pth", "legacy.bin",
              "training.pth", "training-legacy.pth"})
            QTest::newRow(name) << name;
    }

    void everyFormGivesTheSameModel()
    {
        QFETCH(QString, name);
        VERIFY_WITHIN(logitGap(modelFixture("formats/" + name)), 2e-4);
    }

    void findsAWeightFileOfAnyName()
    {
        const ScratchModel model("vit");
        model.write(QString::fromUtf8("mod\xC3\xA8le 100%.safetensors"), model.read("model.safetensors"));
        model.write("training_args.bin", "not weights");
        model.remove("model.safetensors");
        VERIFY_WITHIN(logitGap(model.path(), "vit"), 2e-4);
    }

    void followsASnapshotsLinks()
    {
        SKIP_ON_WINDOWS(noLinks);
        const ScratchModel cache("formats");
        create_directory(cache.path("snapshot"));
        int blob = 0;
        for (const QString name : {"config.json", "preprocessor_config.json", "pytorch_model.bin"}) {
            rename(cache.path(name), cache.path(QString::number(++blob)));
            create_symlink("../" + std::to_string(blob), cache.path("snapshot/" + name));
        }
        VERIFY_WITHIN(logitGap(cache.path("snapshot")), 2e-4);
        VERIFY_WITHIN(logitGap(cache.path("snapshot/pytorch_model.bin")), 2e-4);
    }

    void acceptsConfigsAsEditorsSaveThem()
    {
        const ScratchModel model("vit");
        model.set("config.json", "{\"id2label\": {\"1\": \"caf\xC3\xA9\", \"2\": null, \"3\": 7, \"99\": \"spare\"}}");
        for (const char* name : {"config.json", "preprocessor_config.json"})
            model.write(name, "\xEF\xBB\xBF" + model.read(name).replace("\n", "\r\n"));
        VERIFY_WITHIN(logitGap(model.path(), "vit"), 2e-4);
        const std::vector<std::string> labels = loadModel(model.path()).readout.labels;
        QCOMPARE(std::vector(labels.begin() + 1, labels.begin() + 4),
                 (std::vector<std::string>{"caf\xC3\xA9", "", "7"}));
    }

    void findsPreprocessingWhereverItIs()
    {
        const ScratchModel model("vit");
        const QByteArray settings = model.read("preprocessor_config.json");
        model.remove("preprocessor_config.json");
        VERIFY_REFUSED(loadModel(model.path()), "Give --normalize.");

        model.write("preprocessor_config.json", "{\"size\": 64}");
        model.write("processor_config.json", "{\"image_processor\": " + settings + "}");
        VERIFY_WITHIN(logitGap(model.path(), "vit"), 2e-4);
    }

    void readsTimmConfigsOfEveryAge()
    {
        const ScratchModel model("timm-max");
        model.set("config.json",
                  "{\"model_type\": \"timm_wrapper\", \"label_descriptions\": {\"daisy\": \"a flower\"}}");
        QCOMPARE(loadModel(model.path()).readout.labels.back(), "a flower");

        const QJsonObject settings = QJsonDocument::fromJson(model.read("config.json"))["pretrained_cfg"].toObject();
        model.set("config.json", QJsonDocument(settings).toJson());
        model.set("config.json",
                  "{\"model_type\": null, \"pretrained_cfg\": null, \"model_args\": {\"global_pool\": null}}");
        VERIFY_WITHIN(logitGap(model.path(), "timm-max"), 2e-4);
    }

    void aClipProjectionIsNotAClassifier()
    {
        const ScratchModel model("timm-clip");
        model.set("config.json",
                  "{\"num_classes\": 512, \"label_names\": null, \"pretrained_cfg\": {\"tag\": \"openai\"}}");
        model.set("config.json", R"({"model_args": {"num_classes": null}})");
        QCOMPARE(describeModel(model.path()).classes, 10); // Only a head that was trained has a bias.
        QByteArray weights = model.read("model.safetensors");
        const auto headerSize = qFromLittleEndian<qint64>(weights.constData());
        const int bias = QJsonDocument::fromJson(weights.mid(8, headerSize))["head.bias"]["data_offsets"][0].toInt();
        model.write("model.safetensors", weights.replace(8 + headerSize + bias, 40, QByteArray(40, '\0')));
        QCOMPARE(describeModel(model.path()).classes, 0);
    }

    void knowsTimmsHeadCounts()
    {
        const std::map<std::string, int> heads = {{"vit_small_patch16_36x1_224", 6},
                                                  {"vit_base_patch8_224", 12},
                                                  {"vit_base_patch16_gap_224", 16},
                                                  {"vit_base_patch16_plus_240", 14},
                                                  {"vit_huge_patch14_clip_224", 16},
                                                  {"vit_giant_patch14_dinov2", 24},
                                                  {"vit_base_r50_s16_384", 12},
                                                  {"deit3_medium_patch16_224", 8},
                                                  {"flexivit_large", 16},
                                                  {"vit_so150m2_patch16_reg1_gap_256", 13}};
        for (const auto& [name, count] : heads)
            QCOMPARE(timmArchitectureNamed(name).value_or(TimmArchitecture()).heads, count);
    }

    void convertsEveryHalfPrecisionValue()
    {
        std::vector<qfloat16> halves(1 << 16);
        for (std::size_t bits = 0; bits < halves.size(); ++bits)
            halves[bits] = std::bit_cast<qfloat16>(std::uint16_t(bits));
        const auto readBytes = [&](std::uint64_t offset, std::size_t count, void* bytes) {
            std::memcpy(bytes, halves.data() + offset / 2, count);
        };
        std::vector<float> ours(halves.size());
        StoredTensor{{}, "F16", {1 << 16}, {}, readBytes}.read(0, 1 << 16, ours.data());
        for (std::size_t i = 0; i < halves.size(); ++i)
            QVERIFY(halves[i].isNaN() ? std::isnan(ours[i]) : ours[i] == float(halves[i]));
    }

    void writesAHeaderInTheFormat()
    {
        const QByteArray header =
            QByteArray::fromStdString(safetensorsHeader({{"z", {2, 3}}, {"a", {4}}}, {{"grid", "2\"x3"}}));
        QCOMPARE(header.size() % 8, 0);
        QCOMPARE(qFromLittleEndian<qint64>(header.constData()), header.size() - 8);
        QCOMPARE(QJsonDocument::fromJson(header.mid(8)),
                 QJsonDocument::fromJson("{\"__metadata__\": {\"grid\": \"2\\\"x3\"},"
                                         "\"z\": {\"dtype\": \"F32\", \"shape\": [2, 3], \"data_offsets\": [0, 24]},"
                                         "\"a\": {\"dtype\": \"F32\", \"shape\": [4], \"data_offsets\": [24, 40]}}"));
    }
};

VITRINE_TEST(WeightFilesTest)
#include "WeightFilesTest.moc"

#include "core/checkpoint/Checkpoint.h"
#include "core/checkpoint/formats/SafetensorsHeader.h"
#include "core/checkpoint/formats/StoredTensor.h"
#include "core/model/Model.h"
#include "tests/core/checkpoint/ScratchModel.h"

using namespace vitrine;
using namespace vitrine::test;

namespace {

using Damage = std::function<void(const ScratchModel&)>;
constexpr const char* weightFile = "model.safetensors";
constexpr const char* configFile = "config.json";
constexpr const char* processorFile = "preprocessor_config.json";
constexpr const char* indexFile = "model.safetensors.index.json";

/// The table writes JSON with single quotes.
QByteArray jsonOf(QByteArray text)
{
    return text.replace('\'', '"');
}

Damage replaced(const char* file, const QByteArray& bytes)
{
    return [=](const ScratchModel& model) { model.write(file, bytes); };
}

Damage removed(const char* file)
{
    return [=](const ScratchModel& model) { model.remove(file); };
}

Damage edited(const char* file, const std::function<QByteArray(QByteArray)>& edit)
{
    return [=](const ScratchModel& model) { model.write(file, edit(model.read(file))); };
}

Damage changed(const char* file, const QByteArray& changes)
{
    return [=](const ScratchModel& model) { model.set(file, jsonOf(changes)); };
}

Damage changedBias(const QByteArray& entry)
{
    return [=](const ScratchModel& model) { model.setHeader(jsonOf("{'classifier.bias': " + entry + "}")); };
}

/// Puts another file of the "formats" fixture, or the first share of it, in the place of the weights.
Damage swappedFor(const char* file, double share = 1)
{
    return [=](const ScratchModel& model) {
        const QByteArray bytes = model.read(file);
        model.write(weightFile, bytes.left(qsizetype(bytes.size() * share)));
    };
}

void addBrokenRow(const char* name, const char* model, const Damage& damage, const char* file, const char* cause)
{
    QTest::newRow(name) << model << damage << file << QString(jsonOf(cause));
}

void addBrokenFileRows()
{
    const auto row = [](const char* name, const Damage& damage, const char* cause) {
        addBrokenRow(name, "formats", damage, weightFile, cause);
    };
    row("empty", replaced(weightFile, ""), "is empty");
    row("LFS", replaced(weightFile, "version https://git-lfs.github.com/spec/v1\nsize 9"), "Git LFS pointer");
    row("HTML", replaced(weightFile, "\n<!DOCTYPE html><html></html>"), "HTML page");
    row("photo", replaced(weightFile, "\x89PNG\r\n\x1A\n...."), "neither a safetensors file nor");
    row("cut in the length", replaced(weightFile, QByteArray("\x48\x07\0", 3)), "cut off after 3 bytes");
    row("cut after the length", replaced(weightFile, ScratchModel::withLength("{}").left(8)), "cut off after 8 bytes");
    row("no header", replaced(weightFile, QByteArray(8, '\0')), "damaged: its header is empty");
    row("zeros", replaced(weightFile, QByteArray(99, '\0')), "damaged: its header is empty");
    row("blank header", replaced(weightFile, ScratchModel::withLength("  ")), "damaged: its header is empty");
    row("no tensors", replaced(weightFile, ScratchModel::withLength("{}")), "damaged: its header is empty");
    row("cut in the header", swappedFor(weightFile, 0.1), "truncated");
    row("cut in the data", swappedFor(weightFile, 0.9), "truncated");
    row("trailing bytes", edited(weightFile, [](const QByteArray& bytes) { return bytes + "abc"; }), "3 bytes after");
    row("huge header", replaced(weightFile, QByteArray(8, '\x7F') + "{}"), "limit is 16 MB");
    row("offsets reversed", changedBias("{'data_offsets': [12, 0]}"), "impossible offsets [12, 0]");
    row("offsets negative", changedBias("{'data_offsets': [-12, 0]}"), "not a possible size or offset");
    row("overlap", changedBias("{'shape': [4], 'data_offsets': [0, 16]}"), "overlaps another");
    row("gap", changedBias("null"), "follows a gap");
    row("huge shape", changedBias("{'shape': [4294967296, 4294967296]}"), "impossible shape");
    row("unknown type", changedBias("{'dtype': 'Q4'}"), "unknown type 'Q4'");
    row("integers", changedBias("{'dtype': 'I32'}"), "'classifier.bias' has the type 'I32'");
    const auto renamed = [](const QByteArray& from, const QByteArray& to) {
        return edited(weightFile, [=](QByteArray bytes) { return bytes.replace(from, to); });
    };
    row("missing tensor", renamed("vit.layernorm.bias", "vit.layernorm.beta"), "'vit.layernorm.bias' is missing");
    row("unused tensor", renamed("\"classifier.bias", "\"vit.layers.9.xy"), "unused: 'vit.layers.9.xy'");
    const auto endsInNan = [](const QByteArray& bytes) { return bytes.chopped(4) + QByteArray(4, '\xFF'); };
    row("not a number", edited(weightFile, endsInNan), "'vit.layernorm.weight' has values that are not finite");
    const auto withInfinity = [](QByteArray bytes) {
        return bytes.replace(8 + qFromLittleEndian<qint64>(bytes.constData()) + 12, 4, QByteArray("\0\0\x80\x7F", 4));
    };
    row("infinity", edited(weightFile, withInfinity), "'classifier.weight' has values that are not finite");

    row("cut zip", swappedFor("pytorch_model.bin", 0.8), "truncated");
    row("cut legacy pickle", swappedFor("legacy.bin", 0.1), "truncated");
    row("cut legacy data", swappedFor("legacy.bin", 0.9), "truncated");
    row("whole module", swappedFor("whole-module.pth"), "not named as in a supported");
    row("TorchScript", swappedFor("script.pt"), "TorchScript");
    row("compressed", swappedFor("compressed.pth"), "compressed");
    const QByteArray legacyStart = "\x80\x02\x8A\x0A\x6C\xFC\x9C\x46\xF9\x20\x6A\xA8\x50\x19.N.N.";
    row("a call", replaced(weightFile, legacyStart + "cbuiltins\nprint\n)R.]."), "Python object 'builtins.print'");
    row("a cycle", replaced(weightFile, legacyStart + "}q\x01U\x05modelh\x01s.]."), "no dictionary of tensors");
    row("empty stack", replaced(weightFile, legacyStart + "R."), "empty stack");
}

void addBrokenFolderRows()
{
    const auto shards = [](const char* name, const QByteArray& shard, const char* file, const char* cause) {
        addBrokenRow(name, "formats/shards", changed(indexFile, "{'weight_map': {'x': '" + shard + "'}}"), file, cause);
    };
    shards("shard above", "a/../../model.safetensors", indexFile, "outside the model");
    shards("shard absolute", "/model.safetensors", indexFile, "outside the model");
    shards("shard missing", "lost.safetensors", "lost.safetensors", "is missing");
    shards("shard twice", "./model-00001-of-00003.safetensors", "00001-of-00003.safetensors", "also in another shard");
    addBrokenRow("no index", "formats/shards", removed(indexFile), "", "several weight files");
    addBrokenRow("no weights", "vit", removed(weightFile), "", "no weights");
}

void addBrokenConfigRows()
{
    const auto text = [](const char* name, const QByteArray& bytes, const char* cause) {
        addBrokenRow(name, "vit", replaced(configFile, jsonOf(bytes)), configFile, cause);
    };
    text("not JSON", "{'model_type': vit}", "not valid at byte 16");
    text("a list", "[1]", "not an object");
    text("UTF-16", "\xFF\xFE{", "UTF-16");
    text("deep", QByteArray(100'000, '['), "nested over 32 deep");
    text("many values", "[" + QByteArray("0,").repeated(600'000) + "0]", "over 500000 values");
    text("large", QByteArray(17 << 20, ' '), "limit of 16 MB");
    text("text model", "{'model_type': 'bert', 'vocab_size': 30522}", "'bert' is a text model");
    text("Swin V2", "{'model_type': 'swinv2'}", "'swinv2' is Swin V2");
    text("timm's Swin V2", "{'architecture': 'swinv2_tiny_window8_256', 'pretrained_cfg': {}}", "is Swin V2");
    text("a ResNet that blurs", "{'architecture': 'resnetblur50', 'pretrained_cfg': {}}",
         "'resnetblur50' is not supported. Use ViT");
    text("post-norm", "{'architecture': 'vit_base_patch16_rpn_224'}", "'vit_base_patch16_rpn_224' is not supported");

    const auto key = [](const char* model, const char* changes, const char* file, const char* cause) {
        addBrokenRow(changes, model, changed(configFile, changes), file, cause);
    };
    key("vit", "{'num_attention_heads': 5}", configFile, "must divide the width, 24");
    key("vit", "{'patch_size': 0}", configFile, "'patch_size' must be a number from 1");
    key("vit", "{'hidden_size': 'wide'}", configFile, "'hidden_size' must be a number");
    key("vit", "{'hidden_act': 'mish'}", configFile, "activation 'mish'");
    key("timm-vit", "{'model_args': {'norm_layer': 'rmsnorm'}}", configFile, "norm_layer = rmsnorm");
    key("timm-vit", "{'model_args': {'global_pool': 'map'}}", configFile, "pooling 'map'");
    key("timm-vit", "{'pretrained_cfg': {'crop_mode': 'tile'}}", configFile, "one of border, center, squash");

    const auto processor = [](const char* changes, const char* file, const char* cause) {
        addBrokenRow(changes, "vit", changed(processorFile, changes), file, cause);
    };
    processor("{'image_std': 0}", processorFile, "'image_std' must be a number");
    addBrokenRow("tiny input", "dinov2", changed(processorFile, "{'crop_size': 4}"), weightFile,
                 "smaller than one patch");
    processor("{'resample': 9}", processorFile, "from 0 to 5");
    processor("{'image_processor_type': 'LevitImageProcessor'}", processorFile, "is not supported");
}

} // namespace

class BrokenCheckpointsTest : public QObject {
    Q_OBJECT

private slots:
    void namesFileCauseAndRemedy_data()
    {
        QTest::addColumn<QString>("model");
        QTest::addColumn<Damage>("damage");
        QTest::addColumn<QString>("file");
        QTest::addColumn<QString>("cause");
        addBrokenFileRows();
        addBrokenFolderRows();
        addBrokenConfigRows();
    }

    void namesFileCauseAndRemedy()
    {
        QFETCH(QString, model);
        QFETCH(Damage, damage);
        QFETCH(QString, file);
        QFETCH(QString, cause);
        const ScratchModel scratch(model);
        damage(scratch);
        const std::optional<Error> error = errorOf([&] { loadModel(scratch.path()); });
        if (!error)
            QFAIL("the model loaded");
        QVERIFY2(QString(error->what()).contains(cause), error->what());
        QCOMPARE(error->code(), Error::Code::Model);
        QVERIFY2(error->subject().starts_with(scratch.path().string()), error->what());
        QVERIFY2(error->subject().ends_with(file.toStdString()), error->what());
        QVERIFY2(error->cause().ends_with('.') && error->remedy().ends_with('.'), error->what());
    }

    void refusesAModelLargerThanMemory()
    {
        // 512 blocks of width 16384 are 3.3 TB, all but the header being a hole in a sparse file.
        constexpr std::int64_t width = 16384;
        std::vector<TensorShape> tensors = {{"cls_token", {1, 1, width}}, {"pos_embed", {1, 197, width}}};
        const auto addLayer = [&](const std::string& name, const Dimensions& shape) {
            tensors.push_back({name + ".weight", shape});
            tensors.push_back({name + ".bias", {shape.front()}});
        };
        addLayer("patch_embed.proj", {width, 3, 16, 16});
        addLayer("norm", {width});
        for (int layer = 0; layer < 512; ++layer) {
            const std::string block = "blocks." + std::to_string(layer);
            addLayer(block + ".attn.qkv", {3 * width, width});
            for (const char* part : {".attn.proj", ".mlp.fc1", ".mlp.fc2"})
                addLayer(block + part, {width, width});
            for (const char* part : {".norm1", ".norm2"})
                addLayer(block + part, {width});
        }
        std::int64_t parameters = 0;
        for (const TensorShape& tensor : tensors)
            parameters += elementCount(tensor.shape).value_or(0);

        const ScratchModel model("timm-vit");
        const std::string header = safetensorsHeader(tensors, {});
        model.write(configFile, jsonOf("{'architecture': 'vit_large_patch16_224'}"));
        model.write(weightFile, QByteArray::fromStdString(header));
        std::error_code failure;
        resize_file(model.path(weightFile), header.size() + 4 * parameters, failure);
        if (failure)
            QSKIP("This file system has no sparse files of that size.");
        const LoadOptions answers{.attentionHeads = 16, .normalisation = halfNormalisation};
        QCOMPARE(describeModel(model.path(), answers).parameters.total(), parameters);
        VERIFY_REFUSED(loadModel(model.path(), answers), "Choose a smaller model");
    }
};

VITRINE_TEST(BrokenCheckpointsTest)
#include "BrokenCheckpointsTest.moc"

#include "tests/core/checkpoint/OwnFiles.h"
#include "tests/core/checkpoint/ScratchModel.h"

using namespace vitrine;
using namespace vitrine::test;

namespace {

constexpr const char* adapterConfig = "adapter_config.json";

} // namespace

/// A copy of an adapter that names this base model.
struct ScratchAdapter : ScratchModel {
    explicit ScratchAdapter(const std::string& base, const QString& name = "lora")
        : ScratchModel("../checkpoints/folders/" + name)
    {
        set(adapterConfig,
            QJsonDocument(QJsonObject{{"base_model_name_or_path", QString::fromStdString(base)}}).toJson());
    }
};

class LoraTest : public QObject {
    Q_OBJECT

private slots:
    void agreesWithPeft_data()
    {
        QTest::addColumn<QString>("name");
        QTest::addColumn<QString>("firstLabel");
        QTest::addColumn<QStringList>("warnings");
        for (const char* name : {"lora", "lora-patterns", "lora-biases", "lora-own-biases", "dora"})
            QTest::newRow(name) << name << "apple" << QStringList();
        QTest::newRow("version 4") << "lora-version-4"
                                   << "apple" << QStringList{"its names were used"};
        for (const char* name : {"lora-other-classes", "lora-on-backbone"})
            QTest::newRow(name) << name << "" << QStringList{"The head has 5 outputs"};
    }

    void agreesWithPeft()
    {
        QFETCH(QString, name);
        QFETCH(QStringList, warnings);
        const Model model = loadModel(ownFixture("folders/" + name));
        VERIFY_WITHIN(gapFromLibrary(model, "folders/" + name), 2e-4);
        QTEST(QString::fromStdString(model.readout.labels.front()), "firstLabel");
        VERIFY_WARNINGS(model, warnings);
        QVERIFY(!adapterBaseModel(ownFixture("folders/" + name)));
    }

    void opensByAnyOfItsFiles()
    {
        for (const char* file : {"adapter_config.json", "adapter_model.safetensors", "."})
            VERIFY_WITHIN(gapFromLibrary(loadModel(ownFixture("folders/lora") / file), "folders/lora"), 2e-4);
    }

    void asksForABaseOnTheHub()
    {
        const ScratchAdapter adapter("owner/model");
        QVERIFY(adapterBaseModel(adapter.path()) == "owner/model");
        const auto error = errorOf([&] { loadModel(adapter.path()); });
        QVERIFY(error && error->code() == Error::Code::ModelMissing);
        QCOMPARE(checkpointFiles(adapter.path(), {}).size(), 2U);

        std::string asked;
        const LoadOptions options{.findBaseModel = [&](const std::string& name, const std::string& revision) {
            asked = name + "@" + revision;
            return ownFixture("folders/base");
        }};
        VERIFY_WITHIN(gapFromLibrary(loadModel(adapter.path(), options), "folders/lora"), 2e-4);
        QCOMPARE(asked, "owner/model@main");
        adapter.set(adapterConfig, R"({"revision": "v2"})");
        const auto files = checkpointFiles(adapter.path(), options);
        QCOMPARE(asked, "owner/model@v2");
        QCOMPARE(files.size(), 5U);
        QCOMPARE(std::ranges::count(files, ownFixture("folders/base/model.safetensors")), 1);
    }

    void asksWhetherTheWeightsBesideItHoldItAlready()
    {
        const ScratchAdapter adapter("owner/model");
        copyOwnFiles("folders/base", adapter.path());
        QVERIFY(!adapterBaseModel(adapter.path()));
        for (const char* file : {"", "model.safetensors"}) {
            QCOMPARE(askedAbout(adapter.path(file)), "adapter=merged");
            const Model model = loadModel(adapter.path(file), {.adapter = AdapterUse::Apply});
            VERIFY_WITHIN(gapFromLibrary(model, "folders/lora"), 2e-4);
            VERIFY_WARNINGS(model, {});
            VERIFY_WITHIN(
                gapFromLibrary(loadModel(adapter.path(file), {.adapter = AdapterUse::Merged}), "folders/base"), 2e-4);
        }
    }

    void takesNamesFromItsOwnConfig()
    {
        const ScratchAdapter adapter(ownFixture("folders/base").string(), "lora-other-classes");
        adapter.write("config.json", ScratchModel("../checkpoints/folders/base").read("config.json"));
        adapter.set("config.json", R"({"id2label": {"3": "fig", "4": "lime"}})");
        const Model model = loadModel(adapter.path());
        QCOMPARE(model.readout.labels.back(), "lime");
        VERIFY_WARNINGS(model, {});
    }

    void refusesWhatItCannotMerge()
    {
        const std::map<QByteArray, QString> cases = {
            {R"({"peft_type": "IA3"})", "type \"IA3\" is not supported"},
            {R"({"init_lora_weights": "pissa"})", "initialised by \"pissa\""},
            {R"({"layer_replication": [[0, 2]]})", "layer_replication"},
            {R"({"use_dora": true})", "not those that its settings call for"},
            {R"({"alpha_pattern": {"*": 2}})", "not a regular expression"},
            {R"({"base_model_name_or_path": null})", "does not name the model"},
            {R"({"base_model_name_or_path": "./lost"})", "\"./lost\" is not there"}};
        for (const auto& [changes, words] : cases) {
            const ScratchAdapter adapter(ownFixture("folders/base").string());
            adapter.set(adapterConfig, changes);
            VERIFY_REFUSED(loadModel(adapter.path()), words);
        }
        VERIFY_REFUSED(loadModel(ScratchAdapter(modelFixture("vit").string()).path()),
                       "does not have the base model's shape");
        VERIFY_REFUSED(loadModel(ScratchAdapter(modelFixture("timm-vit").string()).path()),
                       "which the base model does not have");
        const ScratchAdapter half("owner/model");
        half.remove(adapterConfig);
        VERIFY_REFUSED(loadModel(half.path()), "adapter_config.json is missing");
    }
};

VITRINE_TEST(LoraTest)
#include "LoraTest.moc"

#include "core/model/TextEncoder.h"
#include "tests/core/checkpoint/OwnFiles.h"
#include "tests/core/checkpoint/ScratchModel.h"

using namespace vitrine;
using namespace vitrine::test;

namespace {

const LoadOptions headsAndNormalisation{.attentionHeads = 2, .normalisation = imageNetNormalisation};

void copyOwnFolder(const QString& name, const ScratchModel& to)
{
    copyOwnFiles(name, to.path());
}

} // namespace

/// A checkpoint is followed, refused by name, or asked about. It is never guessed at.
class AskingTest : public QObject {
    Q_OBJECT

private slots:
    void followsWhatAFileSays_data()
    {
        QTest::addColumn<QString>("name");
        QTest::addColumn<QString>("asked");
        for (const char* name : {"google.npz", "google-deflated.npz", "big-vision.npz", "google-hybrid.npz",
                                 "noted.pth", "dinov3-map", "clip-512", "ragged", "lora-one-head"})
            QTest::newRow(name) << name << "";
        for (const char* name : {"pickled-timm.pth", "pickled-torchvision.pth", "pickled-transformers.pth"})
            QTest::newRow(name) << name << "normalize=imagenet";
        QTest::newRow("jeonsworld") << "jeonsworld.bin"
                                    << "attention-heads=1 normalize=half";
    }

    void followsWhatAFileSays()
    {
        QFETCH(QString, name);
        QFETCH(QString, asked);
        name.prepend("origins/");
        QStringList questions = askedAbout(ownFixture(name)).split(' ');
        questions.sort();
        QCOMPARE(questions.join(' '), asked);
        const LoadOptions answers{.attentionHeads = asked.contains("heads") ? 2 : 0,
                                  .normalisation =
                                      asked.isEmpty() ? std::nullopt : std::optional(imageNetNormalisation)};
        VERIFY_WITHIN(gapFromLibrary(loadModel(ownFixture(name), answers), name), 2e-4);
    }

    void readsTheNamesOfClasses()
    {
        const std::vector<std::string> fruit{"apple", "pear", "plum"};
        for (const char* name : {"origins/noted.pth", "origins/pickled-transformers.pth"})
            QCOMPARE(loadModel(ownFixture(name), headsAndNormalisation).readout.labels, fruit);
    }

    void takesNoVagueOrContradictoryNote()
    {
        QCOMPARE(askedAbout(ownFixture("origins/vague.pth")), "normalize=imagenet attention-heads=1");
    }

    void cropsAsTimm()
    {
        const LoadOptions options{
            .attentionHeads = 2, .normalisation = Normalisation{{0.4F, 0.5F, 0.6F}, {0.2F, 0.3F, 0.4F}}, .crop = 0.8};
        VERIFY_WITHIN(gapFromLibrary(loadModel(ownFixture("origins/vague.pth"), options), "origins/noted.pth"), 2e-4);
    }

    void readsOpenClipWithItsWords()
    {
        const auto folder = ownFixture("origins/open-clip");
        const Matrix words = encodeTexts(loadTextEncoder(folder), {{18, 3, 19, 0, 0}, {18, 7, 5, 19, 0}});
        VERIFY_WITHIN(gapFromLibrary(withWords(loadModel(folder), words, {"a", "b"}), "origins/open-clip"), 2e-4);

        const ScratchModel bare;
        copy_file(folder / "open_clip_pytorch_model.bin", bare.path("epoch_3.pt"));
        QCOMPARE(askedAbout(bare.path()), "attention-heads=1 normalize=clip");
        VERIFY_REFUSED(loadTextEncoder(bare.path()), "how many heads the text encoder has");
    }

    void asksWhatAnOwnHeadReads()
    {
        const QString name = "origins/own-head.safetensors";
        QCOMPARE(askedAbout(ownFixture(name), headsAndNormalisation), "head-input=cls");
        LoadOptions options = headsAndNormalisation;
        const auto gap = [&](const QString& file, int input) {
            options.headInput = HeadInput(input);
            const Model model = loadModel(ownFixture(file), options);
            return largestGap(forward(model, fixtureInput(model)).logits,
                              libraryAnswer(file, headInputNames.at(input)));
        };
        for (int input = 0; input < int(HeadInput::ClassAndMean); ++input)
            VERIFY_WITHIN(gap(name, input), 2e-4);
        VERIFY_REFUSED(gap(name, int(HeadInput::ClassAndMean)), "cannot read");

        options.activation = Activation::QuickGelu;
        options.crop = 1;
        for (const HeadInput input : {HeadInput::ClassToken, HeadInput::Pooler})
            VERIFY_WITHIN(gap("origins/own-head-clip.safetensors", int(input)), 2e-4);
    }

    void asksEverythingAtOnce()
    {
        QCOMPARE(askedAbout(ownFixture("bare/ema.ckpt")),
                 "weights=state_dict.net normalize=imagenet attention-heads=1");
        VERIFY_REFUSED(loadModel(ownFixture("bare/ema.ckpt")), "Give --weights, --normalize and --attention-heads.");
        VERIFY_REFUSED(loadModel(ownFixture("bare/ema.ckpt"), {.weights = "best"}),
                       "\"state_dict.ema\" and \"state_dict.net\"");
    }

    void trustsNoConfigOfAnotherModel_data()
    {
        QTest::addColumn<QString>("model");
        QTest::addColumn<QByteArray>("change");
        QTest::newRow("width") << "folders/base" << QByteArray(R"({"hidden_size": 16, "num_attention_heads": 4})");
        QTest::newRow("depth") << "folders/base" << QByteArray(R"({"num_hidden_layers": 12, "hidden_act": "relu"})");
        QTest::newRow("timm's width") << "origins/clip-512" << QByteArray(R"({"model_args": {"embed_dim": 16}})");
        QTest::newRow("timm's depth") << "origins/clip-512" << QByteArray(R"({"model_args": {"depth": 3}})");
    }

    void trustsNoConfigOfAnotherModel()
    {
        QFETCH(QString, model);
        QFETCH(QByteArray, change);
        const ScratchModel folder;
        copyOwnFolder(model, folder);
        folder.set("config.json", change);
        QVERIFY(askedAbout(folder.path()).contains("attention-heads"));
        const Model loaded =
            loadModel(folder.path(),
                      {.attentionHeads = 2,
                       .normalisation = halfNormalisation,
                       .activation = model.contains("clip") ? std::optional(Activation::Gelu) : std::nullopt},
                      {});
        QVERIFY(loaded.activation == Activation::Gelu && loaded.readout.labels.front().empty());
        VERIFY_WARNINGS(loaded, {"does not describe the weights", "No config names"});
    }

    void refusesAKeyByItsName_data()
    {
        QTest::addColumn<QString>("model");
        QTest::addColumn<QString>("file");
        QTest::addColumn<QByteArray>("change");
        QTest::addColumn<QString>("key");
        const auto row = [](const char* model, const char* file, const char* change, const char* key) {
            QTest::newRow(key) << model << file << QByteArray(change) << key;
        };
        row("folders/base", "config.json", R"({"use_alibi": true})", "use_alibi");
        row("folders/base", "config.json", R"({"auto_map": {"AutoModel": "mine.Net"}})", "auto_map");
        row("folders/base", "config.json", R"({"pruned_heads": {"0": [1]}})", "pruned_heads");
        row("folders/base", "preprocessor_config.json", R"({"do_flip_channel_order": true})", "do_flip_channel_order");
        row("folders/base", "preprocessor_config.json", R"({"do_pad": true})", "do_pad");
        row("folders/base", "preprocessor_config.json", R"({"size": {"max_height": 9}})", "max_height");
        row("folders/base", "preprocessor_config.json",
            R"({"do_resize": false, "do_center_crop": true, "crop_size": 12})", "do_resize");
        row("origins/dinov3-map", "config.json", R"({"model_args": {"use_post_norm": true}})", "use_post_norm");
        row("origins/dinov3-map", "config.json", R"({"model_args": {"rope_type": "mixed"}})", "rope_type");
        row("origins/dinov3-map", "config.json", R"({"model_args": {"attn_pool_num_heads": 1}})",
            "attn_pool_num_heads");
        row("origins/clip-512", "config.json", R"({"model_args": {"new_trick": 2}})", "new_trick");
        row("origins/clip-512", "config.json", R"({"pretrained_cfg": {"label_offset": 1}})", "label_offset");
        row("origins/open-clip", "open_clip_config.json", R"({"model_cfg": {"vision_cfg": {"pool_type": "avg"}}})",
            "pool_type");
        row("folders/lora", "adapter_config.json", R"({"monteclora_config": {"samples": 2}})", "monteclora_config");
    }

    void refusesAKeyByItsName()
    {
        QFETCH(QString, model);
        QFETCH(QString, file);
        QFETCH(QByteArray, change);
        QFETCH(QString, key);
        const ScratchModel folder;
        copyOwnFolder(model, folder);
        folder.set(file, change);
        const auto findBase = [](const auto&, const auto&) { return ownFixture("folders/base"); };
        VERIFY_REFUSED(loadModel(folder.path(), {.findBaseModel = findBase}), key);
    }

    void passesOverKeysThatChangeNothing()
    {
        const ScratchModel folder;
        copyOwnFolder("folders/base", folder);
        folder.set(
            "config.json",
            R"({"_name_or_path": "x", "pruned_heads": {}, "num_beams": 1, "hidden_dropout_prob": 0.5, "finetuning_task": "image-classification"})");
        const Model model = loadModel(folder.path());
        VERIFY_WITHIN(gapFromLibrary(model, "folders/base"), 2e-4);
        VERIFY_WARNINGS(model, {});
    }

    void namesTheTrueCauseOfARefusal()
    {
        const ScratchModel folder;
        for (const auto& [name, cause] :
             {std::pair("a.onnx", "an ONNX model"), {"a.h5", "a Keras model"}, {"a.keras", "a Keras model"}}) {
            folder.write(name, "PK and other bytes");
            QVERIFY(looksLikeCheckpoint(folder.path()) && looksLikeCheckpoint(name));
            VERIFY_REFUSED(loadModel(folder.path()), cause);
            folder.remove(name);
        }
        folder.write("renamed.pth", "\x89HDF\r\n");
        VERIFY_REFUSED(loadModel(folder.path()), "from_tf=True");
        VERIFY_REFUSED(loadModel(ownFixture("origins/pickled-post-norm.pth")), "ResPostBlock");
    }
};

VITRINE_TEST(AskingTest)
#include "AskingTest.moc"

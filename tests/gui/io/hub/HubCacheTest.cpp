#include "gui/io/FileNames.h"
#include "gui/io/hub/Hub.h"
#include "gui/io/hub/HubSettings.h"
#include "tests/gui/io/Helpers.h"
#include "tests/gui/io/hub/FakeHub.h"
#include "tests/support/Runner.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QScopeGuard>

#include <filesystem>

using namespace vitrine;
using namespace vitrine::test;

class HubCacheTest : public QObject {
    Q_OBJECT

    static QStringList namesIn(const QString& folder) { return QDir(folder).entryList(QDir::Files); }

    // All that timm's own download leaves.
    static void leaveWeightsAlone(const QString& repo, const QByteArray& weights)
    {
        const QDir folder(hub::cacheFolder() + "/models--" + QString(repo).replace('/', "--"));
        const QString snapshot = folder.filePath("snapshots/") + FakeHub::commit;
        QVERIFY(folder.mkpath(snapshot) && folder.mkpath("refs"));
        writeFile(folder.filePath("refs/main"), QByteArray(FakeHub::commit));
        writeFile(snapshot + "/model.safetensors", weights);
    }

private slots:
    void knowsRepoIds()
    {
        for (const char* id : {"gpt2", "google/vit-base-patch16-224", "timm/vit_tiny.augreg_in21k"})
            QVERIFY2(hub::isRepoId(id), id);
        for (const char* id : {"", "a/b/c", "../b", "a/..", "/a", "a/", "a b", "a--b", "a/b\n", "a/b.git", "é"})
            QVERIFY2(!hub::isRepoId(id), id);
        VERIFY_REFUSED(hub::removeModel("../other"), "not the id of a model");
    }

    void readsPythonsVariables()
    {
        const auto restore = qScopeGuard([home = qgetenv("HF_HOME")] {
            qputenv("HF_HOME", home);
            qunsetenv("HF_HUB_CACHE");
        });
        qunsetenv("HF_HOME");
        QCOMPARE(hub::cacheFolder(), qEnvironmentVariable("XDG_CACHE_HOME") + "/huggingface/hub");
        qputenv("HF_HOME", "~/models");
        QCOMPARE(hub::cacheFolder(), QDir::home().filePath("models/hub"));
        qputenv("HF_HUB_CACHE", "${XDG_DATA_HOME}/$QT_QPA_PLATFORM");
        QCOMPARE(hub::cacheFolder(), qEnvironmentVariable("XDG_DATA_HOME") + "/offscreen");
    }

    void writesPythonsLayout_data()
    {
        QTest::addColumn<bool>("isMirror");
        QTest::newRow("hub") << false;
        QTest::newRow("mirror") << true;
    }
    void writesPythonsLayout()
    {
        QFETCH(bool, isMirror);
        FakeHub fake;
        fake.isMirror = isMirror;
        QVERIFY(!hub::findModel(FakeHub::repo));
        QCOMPARE(hub::downloadModel(FakeHub::repo), fake.snapshot());

        QCOMPARE(contentOf(fake.cached("refs/main")), FakeHub::commit);
        QCOMPARE(contentOf(fake.snapshot() + "/model.safetensors"), fake.weights());
        // Without symbolic links, Python keeps the file in the snapshot alone.
        QCOMPARE(QFile::exists(fake.weightsBlob()), !isWindows);
        std::error_code noLink;
        const auto target =
            std::filesystem::read_symlink((fake.snapshot() + "/model.safetensors").toStdString(), noLink);
        QCOMPARE(QString::fromStdString(target.string()),
                 isWindows ? "" : "../../blobs/" + QFileInfo(fake.weightsBlob()).fileName());
        QCOMPARE(contentOf(fake.snapshot() + "/config.json"), fake.files["config.json"]);
        QVERIFY(QFile::exists(fake.cached(".no_exist/") + FakeHub::commit + "/processor_config.json"));
        QVERIFY(fake.hubServer().requests().back().path.contains(FakeHub::commit));

        const auto asked = fake.hubServer().requests().size();
        QCOMPARE(hub::findModel(FakeHub::repo).value_or(""), fake.snapshot());
        QCOMPARE(hub::downloadModel(FakeHub::repo), fake.snapshot());
        QCOMPARE(fake.hubServer().requests().size(), asked);
    }

    void prefersWeightsInOrder()
    {
        FakeHub fake;
        fake.files = {{"config.json", R"({"architecture": "vit_tiny_patch16_224"})"},
                      {"model.safetensors", "one"},
                      {"model.safetensors.index.json", R"({"weight_map": {"a": "s1", "b": "s2", "c": "s1"}})"},
                      {"pytorch_model.bin", "two"},
                      {"pytorch_model.bin.index.json", R"({"weight_map": {"a": "s3"}})"},
                      {"s1", "three"},
                      {"s2", "four"},
                      {"s3", "five"}};
        for (const QStringList& weights : QList<QStringList>{{"model.safetensors"},
                                                             {"model.safetensors.index.json", "s1", "s2"},
                                                             {"pytorch_model.bin"},
                                                             {"pytorch_model.bin.index.json", "s3"}}) {
            QCOMPARE(namesIn(hub::downloadModel(FakeHub::repo)), QStringList("config.json") + weights);
            QVERIFY(hub::findModel(FakeHub::repo));
            QVERIFY(QFile::remove(fake.snapshot() + '/' + weights.last()));
            QVERIFY(!hub::findModel(FakeHub::repo));
            hub::removeModel(FakeHub::repo);
            fake.files.remove(weights.first().toUtf8());
        }
        VERIFY_REFUSED(hub::downloadModel(FakeHub::repo), "neither model.safetensors nor");
    }

    void refusesAShardOutsideTheSnapshot()
    {
        FakeHub fake;
        fake.files = {{"config.json", "{}"}, {"model.safetensors.index.json", R"({"weight_map": {"a": "../s1"}})"}};
        VERIFY_REFUSED(hub::downloadModel(FakeHub::repo), "outside the model's folder");
    }

    void completesASnapshotThatPythonBegan()
    {
        const FakeHub fake;
        QVERIFY(QDir().mkpath(fake.snapshot()) && QDir().mkpath(fake.cached("refs")));
        writeFile(fake.cached("refs/main"), QByteArray(FakeHub::commit));
        for (const char* name : {"config.json", "model.safetensors"})
            writeFile(fake.snapshot() + '/' + name, fake.files[name]);
        QVERIFY(!hub::findModel(FakeHub::repo));

        QVERIFY(namesIn(hub::downloadModel(FakeHub::repo)).contains("preprocessor_config.json"));
        QVERIFY(fake.storeRanges().isEmpty());
    }

    void acceptsAModelThatHasNoPreprocessor()
    {
        FakeHub fake;
        fake.files.remove("preprocessor_config.json");
        hub::downloadModel(FakeHub::repo);
        QVERIFY(hub::findModel(FakeHub::repo));
    }

    void fetchesAProcessorConfig()
    {
        FakeHub fake;
        fake.files.remove("preprocessor_config.json");
        fake.files["processor_config.json"] = R"({"image_processor": {}})";
        QVERIFY(QFile::remove(hub::downloadModel(FakeHub::repo) + "/processor_config.json"));
        QVERIFY(!hub::findModel(FakeHub::repo));
    }

    void mendsADanglingLink()
    {
        SKIP_ON_WINDOWS(noLinks);
        const FakeHub fake;
        hub::downloadModel(FakeHub::repo);
        QVERIFY(QFile::remove(fake.weightsBlob()));
        QVERIFY(!hub::findModel(FakeHub::repo));
        QCOMPARE(contentOf(hub::downloadModel(FakeHub::repo) + "/model.safetensors"), fake.weights());
    }

    void measuresAndRemoves()
    {
        const FakeHub fake;
        hub::downloadModel(FakeHub::repo);
        QCOMPARE(hub::cachedBytes(FakeHub::repo), fake.files.values().join().size());
        QCOMPARE(hub::removeModel(FakeHub::repo), fake.files.values().join().size());
        QCOMPARE(hub::cachedBytes(FakeHub::repo), 0);
        QVERIFY(!hub::findModel(FakeHub::repo));
    }

    void freesASharedBlobWithItsLastModel()
    {
        SKIP_ON_WINDOWS(noLinks);
        const FakeHub fake;
        hub::downloadModel(FakeHub::repo);
        const QDir root(hub::cacheFolder());
        const QString shared = root.filePath("blobs/ee/" + QString(64, 'e'));
        const QStringList links{root.relativeFilePath(fake.weightsBlob()), "models--other--model/blobs/1"};
        QVERIFY(root.mkpath("blobs/ee") && root.mkpath("models--other--model/blobs"));
        QVERIFY(QFile::rename(fake.weightsBlob(), shared));
        for (const QString& link : links)
            QVERIFY(QFile::link("../../" + root.relativeFilePath(shared), root.filePath(link)));
        writeFile(root.filePath("blobs/.huggingface-shared-blobs"), QByteArray("1\n"));
        writeFile(shared + ".refs", links.join('\n').toUtf8() + '\n');

        const qint64 size = fake.files.values().join().size();
        QCOMPARE(hub::cachedBytes(FakeHub::repo), size);
        QCOMPARE(hub::removeModel(FakeHub::repo), size - fake.weights().size());
        QCOMPARE(contentOf(shared), fake.weights());
        QCOMPARE(hub::removeModel("other/model"), fake.weights().size());
        QVERIFY(!QFile::exists(shared) && !QFile::exists(shared + ".refs"));
    }

    void fetchesAnAdapter_data()
    {
        QTest::addColumn<QStringList>("names");
        QTest::newRow("alone") << QStringList{"adapter_config.json", "adapter_model.safetensors"};
        QTest::newRow("pickled") << QStringList{"adapter_config.json", "adapter_model.bin", "preprocessor_config.json"};
        QTest::newRow("beside weights") << QStringList{"adapter_config.json", "adapter_model.safetensors",
                                                       "config.json", "model.safetensors"};
    }
    void fetchesAnAdapter()
    {
        QFETCH(QStringList, names);
        FakeHub fake;
        fake.files.clear();
        for (const QString& name : names)
            fake.files[name.toUtf8()] = name.toUtf8();
        QCOMPARE(namesIn(hub::downloadModel(FakeHub::repo)), names);
        QVERIFY(hub::findModel(FakeHub::repo));
        QVERIFY(QFile::remove(fake.snapshot() + '/' + names[1]));
        QVERIFY(!hub::findModel(FakeHub::repo));
        fake.files.remove(names[1].toUtf8());
        VERIFY_REFUSED(hub::downloadModel(FakeHub::repo), "neither adapter_model.safetensors");
    }

    void knowsTheConfigsOfTheCatalogsTimmModels()
    {
        const FakeHub fake;
        int found = 0;
        for (const auto entry :
             QJsonDocument::fromJson(contentOf(fixture("../../weights/catalog.json")))["models"].toArray()) {
            const QString repo = entry.toObject().value("repo").toString();
            if (!repo.startsWith("timm/"))
                continue;
            leaveWeightsAlone(repo, repo.toUtf8());
            const QString folder = hub::findModel(repo).value_or("");
            QCOMPARE(contentOf(folder + "/model.safetensors"), repo.toUtf8());
            const QJsonDocument config = QJsonDocument::fromJson(contentOf(folder + "/config.json"));
            QCOMPARE("timm/" + config["architecture"].toString() + '.' + config["pretrained_cfg"]["tag"].toString(),
                     repo);
            QCOMPARE(hub::removeModel(repo), repo.size());
            QVERIFY(!hub::findModel(repo));
            ++found;
        }
        QVERIFY(found > 0);
        QVERIFY(fake.hubServer().requests().empty());
    }

    void fetchesOnlyTheConfigOfOtherTimmModels()
    {
        FakeHub fake;
        fake.files["config.json"] = R"({"architecture": "vit_tiny_patch16_224"})";
        leaveWeightsAlone(FakeHub::repo, fake.weights());
        qputenv("HF_HUB_OFFLINE", "1");
        QCOMPARE(hub::findModel(FakeHub::repo).value_or(""), fake.snapshot());
        qunsetenv("HF_HUB_OFFLINE");
        QCOMPARE(namesIn(hub::downloadModel(FakeHub::repo)), QStringList({"config.json", "model.safetensors"}));
        QVERIFY(fake.storeRanges().isEmpty());
    }

    void fetchesWeightsThatHaveNoConfig()
    {
        FakeHub fake;
        fake.files = {{"model.safetensors", "one"}};
        QCOMPARE(namesIn(hub::downloadModel(FakeHub::repo)), QStringList("model.safetensors"));
        QVERIFY(hub::findModel(FakeHub::repo));
    }

    void staysOffline()
    {
        const FakeHub fake;
        qputenv("HF_HUB_OFFLINE", "true");
        VERIFY_REFUSED(hub::downloadModel(FakeHub::repo), "offline mode is on");
        QCOMPARE(errorOf([] { hub::downloadModel(FakeHub::repo); })->code(), Error::Code::ModelMissing);
        QVERIFY(fake.hubServer().requests().empty());
    }
};

VITRINE_TEST(HubCacheTest)
#include "HubCacheTest.moc"

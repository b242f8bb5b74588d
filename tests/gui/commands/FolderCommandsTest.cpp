#include "gui/engine/folder/FolderFeatures.h"
#include "gui/io/SafeFile.h"
#include "gui/io/Table.h"
#include "gui/io/UserFolders.h"
#include "gui/io/Zip.h"
#include "tests/core/checkpoint/Expected.h"
#include "tests/gui/commands/CommandShell.h"
#include "tests/support/MarkedSet.h"
#include "tests/support/Scenes.h"

#include <QJsonArray>
#include <QJsonObject>
#include <QPainter>
#include <QRandomGenerator>

using namespace vitrine;
using namespace vitrine::test;

class FolderCommandsTest : public QObject, CommandShell {
    Q_OBJECT

    static QDir stores() { return cacheFolder() + "/features"; }

    static std::vector<Vector> featuresOf(const QStringList& photos, const QString& flags = {})
    {
        Cache cache;
        CacheAccess access(cache);
        const RunSpec spec = sceneOf(flags).run;
        std::vector<Vector> features;
        forEachFeatures(access, *tryGetModel(access, spec), spec, photos, {},
                        [&](int, const FeatureStore::Record& record) { features.push_back(record.features); });
        return features;
    }

private slots:
    void initTestCase()
    {
        writeMarkedSet(inFolder("set"));
        QCOMPARE(shell("vitrine teach set --model $M -o set.vitrine-classes").status, 0);
    }

    void aWrongLabelIsTheMostDoubted()
    {
        shell("cp -r set wrong; mv wrong/marked/3.png wrong/plain/=odd.png; : > wrong/plain/broken.png");
        const QString line = "vitrine evaluate wrong --model $M --classes set.vitrine-classes -o photos.csv --json";
        shell(line);
        const Outcome outcome = shell(line); // It replaces its own table.
        QCOMPARE(outcome.status, 1);
        QCOMPARE(outcome.json()["failed"], 1);
        QCOMPARE(outcome.json()["confusion"].toArray(), (QJsonArray{QJsonArray{19, 0}, QJsonArray{1, 20}}));
        TableRows rows = parseCsv(readTextFile(inFolder("photos.csv"), 1 << 20), ',');
        QCOMPARE(rows.takeFirst().join(' '), "image label predicted score label_score doubt");
        QCOMPARE(rows.size(), 40);
        const QStringList worst = std::ranges::max(rows, {}, [](const QStringList& row) { return row[5].toDouble(); });
        QCOMPARE(worst.mid(0, 3).join(' '), "wrong/plain/=odd.png plain marked");
        VERIFY_WITHIN(std::abs(worst[3].toDouble() + worst[4].toDouble() - 1), 1e-6);

        writeFile(inFolder("mine.csv"), "my,own\n");
        QCOMPARE(shell("vitrine evaluate set --model $M --classes set.vitrine-classes -o mine.csv").status, 2);
    }

    void anExperimentReachesEveryPhoto()
    {
        const QString line = "vitrine evaluate set --model $M --classes set.vitrine-classes --json";
        QCOMPARE(shell(line).json()["top1_accuracy"], 1);
        QCOMPARE(shell(line + " --mask 1,1:4,4").json()["top1_accuracy"], 0.5);
    }

    void evidenceFindsTheMarkAndTestsIt()
    {
        const QString line = "vitrine evidence set --model $M --classes set.vitrine-classes --json --class ";
        const QJsonValue first = shell(line + "marked").json()["groups"][0];
        QVERIFY(first["relied_on"].toBool());
        QCOMPARE(first["photos"], 20);
        for (const QJsonValue region : first["regions"].toArray())
            QCOMPARE(region["box"].toArray(), (QJsonArray{16, 16, 32, 32}));
        QVERIFY(first["score_without"].toDouble() < 0.5 && first["others_pasted"].toDouble() > 0.5);

        // The grey that all photos share is no cause of the other class.
        const Outcome plain = shell(line + "plain");
        QCOMPARE(plain.status, 0);
        for (const QJsonValue group : plain.json()["groups"].toArray())
            QVERIFY(group["score_control"].toDouble() - group["score_without"].toDouble() < 0.1);
        QVERIFY(shell(line + "absent").err.contains("No class is called"));
        QVERIFY(shell(line + "marked --sample 1").err.contains("1 photo of"));
    }

    void aPastedRegionReachesEveryCommand()
    {
        const QString flags =
            " --model $M --classes set.vitrine-classes --paste set/marked/0.png --paste-region 0.25,0.25,0.5,0.5";
        QCOMPARE(shell("vitrine evaluate set --json" + flags).json()["confusion"].toArray(),
                 (QJsonArray{QJsonArray{20, 0}, QJsonArray{20, 0}}));
        QCOMPARE(
            shell("vitrine classify set/plain/1.png --json" + flags).json()["results"][0]["predictions"][0]["label"],
            "marked");
        QCOMPARE(shell("vitrine export set --view folder-test -o test.csv" + flags).status, 0);
        QCOMPARE(contents(inFolder("test.csv")).count(R"("plain","plain","marked")"), 20);
        QCOMPARE(shell("vitrine classify set/plain/1.png --model $M --paste-region 0,0,0.5,0.5").status, 2);
    }

    void aFolderWithoutLabelsGoesByTheAnswers()
    {
        shell("mkdir flat; for c in marked plain; do for i in 1 2 3 4 5 6; do cp set/$c/$i.png flat/$c$i.png; done; "
              "done");
        const QJsonDocument found =
            shell("vitrine evidence flat --model $M --classes set.vitrine-classes --json --class marked").json();
        QCOMPARE(found["images"], 6);
        QVERIFY(found["groups"][0]["relied_on"].toBool());
        QVERIFY(
            shell("vitrine export flat --model $M --view labels -o labels.png").err.contains("two classes or more"));
    }

    void noFigureReplacesAPhotoOfItsFolder()
    {
        const QByteArray before = contents(inFolder("set/plain/7.png"));
        QCOMPARE(shell("vitrine export set --model $M --view gallery --replace -o set/plain/7.png").status, 2);
        QCOMPARE(contents(inFolder("set/plain/7.png")), before);
    }

    void aStackHoldsEachPhotosOwnValues()
    {
        const QString flags = " --model $M --view rollout -o ";
        QCOMPARE(shell("vitrine export set" + flags + "maps.npz && vitrine export set/plain/9.png" + flags + "last.npy")
                     .status,
                 0);
        const QTemporaryDir unpacked;
        unpackZip(inFolder("maps.npz"), unpacked.path(), {});
        const QByteArray values = contents(unpacked.filePath("values.npy"));
        QVERIFY(values.contains("(40, 4, 4, )") && values.endsWith(contents(inFolder("last.npy")).right(64)));
        QVERIFY(contents(unpacked.filePath("names.npy")).replace('\0', "").endsWith("set/plain/9.png"));
    }

    void faithfulnessFollowsTheClassThatIsGiven()
    {
        const QString line = "vitrine faithfulness set/marked/0.png set/plain/0.png --model $M --classes "
                             "set.vitrine-classes --method rollout --json --class ";
        const QJsonDocument marked = shell(line + "marked").json();
        const QJsonDocument plain = shell(line + "plain").json();
        for (const int i : {0, 1})
            VERIFY_WITHIN(std::abs(marked["results"][i]["areas"]["rollout"].toDouble() +
                                   plain["results"][i]["areas"]["rollout"].toDouble() - 1),
                          1e-5);
        QVERIFY(marked["intervals"]["rollout"][0].toDouble() < marked["mean_areas"]["rollout"].toDouble());
    }

    void storedFeaturesAreNeverStale()
    {
        stores().removeRecursively();
        const QStringList photos{inFolder("a.bmp"), inFolder("b.bmp")};
        QImage(inFolder("set/marked/0.png")).save(photos[0]);
        QImage(inFolder("set/plain/0.png")).save(photos[1]);
        const std::vector<Vector> first = featuresOf(photos);
        const QString file = stores().entryInfoList({"*.features"}).value(0).filePath();
        const QByteArray stored = contents(file);
        QVERIFY(featuresOf(photos) == first && contents(file) == stored && first[0] != first[1]);
        QVERIFY(featuresOf(photos, "no-positions") != first && featuresOf(photos, "normalize=clip") != first);

        // Neither a torn record nor a damaged one is used.
        for (qsizetype at = 0; at < stored.size(); at += 23)
            for (const QByteArray& bytes : {stored.left(at), QByteArray(stored).replace(at, 2, "??")}) {
                writeFile(file, bytes);
                QVERIFY(featuresOf(photos) == first);
            }

        // The new file has the size and the time of the old.
        const QDateTime time = QFileInfo(photos[0]).lastModified();
        QTRY_VERIFY(QDateTime::currentDateTime() > time.addMSecs(50));
        writeFile(photos[0], contents(photos[1]));
        QFile changed(photos[0]);
        QVERIFY(changed.open(QIODevice::ReadWrite) && changed.setFileTime(time, QFile::FileModificationTime));
        QVERIFY(featuresOf(photos)[0] == first[1]);
    }

    void theStoresKeepToTheirBudget()
    {
        stores().removeRecursively();
        for (int i = 0; i < 10; ++i)
            FeatureStore(QString::number(i), 100, 2000).add({}, {QByteArray(16, 'd'), Vector::Zero(100)});
        QCOMPARE(stores().entryList({"*.features"}).size(), 4);
    }
};

VITRINE_TEST(FolderCommandsTest)
#include "FolderCommandsTest.moc"

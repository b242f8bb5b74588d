#include "gui/io/SafeFile.h"
#include "tests/support/Colours.h"
#include "tests/support/Scenes.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QProcess>
#include <QTemporaryDir>

using namespace vitrine;
using namespace vitrine::test;

class TeachCommandsTest : public QObject {
    Q_OBJECT

    struct Answer {
        int status;
        QJsonDocument json;
        QString err;
    };

    /// With a model that has no classes of its own.
    Answer run(const QString& words)
    {
        QProcess process;
        process.setWorkingDirectory(m_folder.path());
        process.start(VITRINE_PROGRAM,
                      words.split(' ') + QStringList{"--model", fixture("models/dinov2"), "--threads", "1"});
        process.waitForFinished();
        return {process.exitCode(), QJsonDocument::fromJson(process.readAllStandardOutput()),
                process.readAllStandardError()};
    }

    QTemporaryDir m_folder;

private slots:
    void initTestCase()
    {
        for (const QString name : {"blue", "green", "red"})
            writeColours(m_folder.filePath("train/" + name), QColor(name), 5);
        QDir(m_folder.path()).mkpath("train/__MACOSX");
        for (const QString name : {"train/red/notes.txt", "train/red/._a.png", "train/README"})
            writeFile(m_folder.filePath(name), "text");
        writeColours(m_folder.filePath("test/BLUE"), QColor(5, 5, 240), 2);
        writeColours(m_folder.filePath("test/Red/deeper"), QColor(240, 5, 5), 1);
        writeColours(m_folder.filePath("test/Red"), QColor(5, 5, 240), 1);
    }

    void eitherHeadGivesClassesToAModelWithoutAny()
    {
        for (const QString flags : {"", " --hidden 8"}) {
            const Answer taught = run("teach train -o colours --json" + flags);
            QCOMPARE(taught.status, 0);
            QCOMPARE(taught.json["schema"], 1);
            QCOMPARE(taught.json["labels"].toArray(), (QJsonArray{"blue", "green", "red"}));
            QCOMPARE(taught.json["images"], 15);
            QCOMPARE(taught.json["skipped"], 4);
            QVERIFY(taught.err.contains("Skipped 4 files"));
            QCOMPARE(taught.json["cross_validated_accuracy"], 1);
            QCOMPARE(taught.json["confusion"][1].toArray(), (QJsonArray{0, 5, 0}));
            QVERIFY(!contents(m_folder.filePath("colours")).contains("fixtures"));

            const Answer tested = run("evaluate test --classes colours --json");
            QCOMPARE(tested.status, 0);
            QCOMPARE(tested.json["images"], 4);
            QCOMPARE(tested.json["top1_accuracy"], 0.75);
            QCOMPARE(tested.json["top5_accuracy"], 1);
        }
    }

    void everyCommandHonoursClasses()
    {
        const QString flags = " --classes colours";
        QCOMPARE(run("classify test/BLUE --json" + flags).json["results"][0]["predictions"][0]["label"], "blue");
        QVERIFY(run("bench --runs 1 --json" + flags).json["relevance_ms"].isDouble());
        QCOMPARE(run("faithfulness test/Red/deeper --json" + flags).json["images"], 1);
        QCOMPARE(run("export test/Red/deeper --view gradcam --class green -o map.csv" + flags).status, 0);
        QCOMPARE(run("trace test/Red/deeper -o trace.safetensors" + flags).status, 0);
        QVERIFY(contents(m_folder.filePath("trace.safetensors")).contains("\"logits\""));
        QCOMPARE(run("teach train -o again" + flags).status, 2);
    }

    void aBrokenPhotoIsLeftOutAndReported()
    {
        writeColours(m_folder.filePath("broken/red"), Qt::red, 1);
        writeColours(m_folder.filePath("broken/blue"), Qt::blue, 1);
        writeFile(m_folder.filePath("broken/red/page.jpg"), "<html></html>");
        for (const QString words : {"teach broken -o two --json", "evaluate broken --classes two --json"}) {
            const Answer answer = run(words);
            QCOMPARE(answer.status, 1);
            QVERIFY(answer.err.contains("page.jpg"));
            QCOMPARE(answer.json["images"], 2);
            QCOMPARE(answer.json["failed"], 1);
        }
    }

    void badInputIsNamedAndWritesNothing()
    {
        writeColours(m_folder.filePath("single/teal"), Qt::cyan, 2);
        writeColours(m_folder.filePath("gap/red"), Qt::red, 2);
        writeColours(m_folder.filePath("gap/nothing"), Qt::red, 0);
        QFile::copy(fixture("classes/mlp.vitrine-classes"), m_folder.filePath("foreign"));
        const std::vector<std::tuple<QString, int, QString>> cases{
            {"teach single -o out", 1, "only one class, “teal”"},
            {"teach gap -o out", 1, "“nothing” has no photos"},
            {"teach gap/red -o out", 1, "no subfolders"},
            {"teach absent -o out", 1, "no such folder"},
            {"teach train -o absent/out", 1, "does not exist"},
            {"teach train -o train/red/ff0000-0.png", 2, "overwrite"},
            {"teach train -o single/teal/00ffff-0.png", 2, "other than classes"},
            {"teach train -o train/README", 2, "other than classes"},
            {"teach train -o out --hidden 0", 2, "--hidden"},
            {"evaluate single --classes colours", 1, "“teal” matches no class"},
            {"evaluate test", 1, "has no classes"},
            {"evaluate test --classes foreign", 1, "another model, A tiny ViT"}};
        for (const auto& [words, status, message] : cases) {
            const Answer answer = run(words);
            QVERIFY2(answer.err.contains(message), qPrintable(words + ": " + answer.err));
            QCOMPARE(answer.status, status);
        }
        QVERIFY(!QFileInfo::exists(m_folder.filePath("out")));
    }
};

VITRINE_TEST(TeachCommandsTest)
#include "TeachCommandsTest.moc"

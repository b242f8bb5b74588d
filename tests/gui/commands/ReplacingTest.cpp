#include "gui/engine/lessons/LessonFile.h"
#include "gui/io/SafeFile.h"
#include "gui/io/video/Animation.h"
#include "tests/gui/commands/CommandShell.h"
#include "tests/support/Colours.h"
#include "tests/support/Scenes.h"

using namespace vitrine;
using namespace vitrine::test;

/// What an output may replace.
class ReplacingTest : public QObject, CommandShell {
    Q_OBJECT

    QByteArray bytesOf(const QString& name) const { return contents(inFolder(name)); }

    /// Whether the line fails with those words, and leaves that file as it was.
    bool spares(const QString& line, const QString& file, const QString& words) const
    {
        const QByteArray before = bytesOf(file);
        const Outcome outcome = shell(line);
        if (outcome.status == 0 || !outcome.err.contains(words))
            qWarning().noquote() << line << outcome.status << outcome.err;
        return !before.isEmpty() && outcome.status > 0 && outcome.err.contains(words) && bytesOf(file) == before;
    }

    void writeLesson(const QString& name, int slides) const
    {
        writeFile(inFolder(name), encodeLesson({std::vector(slides, captureSlide(sceneOf("view=patches")))}));
    }

private slots:
    void initTestCase()
    {
        for (const QString name : {"red", "blue"})
            writeColours(inFolder("two/" + name), QColor(name), 2);
        for (const QString name : {"red", "green"})
            writeColours(inFolder("other/" + name), QColor(name), 2);
    }

    void onlyAnUntouchedOutputIsReplacedUnasked_data()
    {
        QTest::addColumn<QString>("suffix");
        for (const char* suffix :
             {"png", "jpg", "svg", "pdf", "pptx", "html", "gif", "mp4", "npy", "csv", "safetensors"})
            QTest::newRow(suffix) << suffix;
    }

    void onlyAnUntouchedOutputIsReplacedUnasked()
    {
        QFETCH(QString, suffix);
        if (suffix == "mp4" && !canEncodeMp4())
            QSKIP("There is no ffmpeg.");
        const QString file = "out." + suffix;
        const QString line = (suffix == "safetensors" ? "vitrine trace" : "vitrine export --width 100") +
                             QString(" $P --model $M -o ") + file;
        QCOMPARE(shell(line + " && " + line).status, 0);

        const QMap<QString, QByteArray> theirs{
            {"csv", "101,78\n102,0.5\n"},
            {"npy", QByteArray("\x93NUMPY\x01\0v\0{'descr': '<f4', 'fortran_order': False, 'shape': (4, 4), }", 69)},
            {"safetensors", contents(fixture("models/vit/model.safetensors"))}};
        QByteArray edited = bytesOf(file);
        edited[edited.size() / 2] = char(edited[edited.size() / 2] ^ 1);
        writeFile(inFolder(file), theirs.value(suffix, edited));
        QVERIFY(spares(line, file, "--replace"));
        QCOMPARE(shell(line + " --replace && " + line).status, 0);
    }

    void aForgottenNameCostsNoPhoto()
    {
        shell("cp $P a.png; cp $P b.png");
        QVERIFY(spares("vitrine export --model $M -o a.png b.png", "a.png", "--replace"));
    }

    void noOutputReplacesAnInputEvenWhenTold()
    {
        shell("cp -r $M/../clip m; cp $P in.png; ln -s m/model.safetensors link.safetensors");
        QCOMPARE(shell("vitrine train two --from-scratch --steps 4 -o grown").status, 0);
        for (const auto& [line, file] : std::initializer_list<std::pair<QString, QString>>{
                 {"trace $P --model m", "m/model.safetensors"},
                 {"trace $P --model m", "link.safetensors"},
                 {"trace $P --model grown --snapshot 0", "grown/snapshots/step-000000/model.safetensors"},
                 {"export $P --model $M --compare-photo in.png", "in.png"},
                 {"teach two --model m", "m/config.json"},
                 {"teach two --model m", "m/tokenizer.json"},
                 {"teach two --model m", "two/red/ff0000-0.png"}})
            if (!isWindows || !file.startsWith("link"))
                QVERIFY(spares("vitrine " + line + " --replace -o " + file, file, "one of the inputs"));
        QVERIFY(
            spares("vitrine train two --from-scratch --replace -o two", "two/red/ff0000-0.png", "holds the photos"));
    }

    void otherClassesStay()
    {
        const QString teach = " --model $M -o mine.vitrine-classes";
        QCOMPARE(shell("vitrine teach two" + teach + " && vitrine teach two" + teach).status, 0);
        QVERIFY(spares("vitrine teach other" + teach, "mine.vitrine-classes", "other classes"));
        QCOMPARE(shell("vitrine teach other --replace" + teach).status, 0);

        for (const QString base : {"--from-scratch", "--model $M/../timm-vit"}) {
            const QString train = " --steps 2 -o net " + base;
            QCOMPARE(shell("rm -rf net; vitrine train two" + train + " && vitrine train two" + train).status, 0);
            QVERIFY(spares("vitrine train other" + train, "net/model.safetensors", "other classes"));
            QCOMPARE(shell("vitrine train other --replace" + train).status, 0);
        }
    }

    void trainingDeletesNoFileOfAnotherHand()
    {
        const QString train = "vitrine train two --from-scratch --steps 2 -o ";
        QCOMPARE(shell(train + "noted").status, 0);
        for (const QString file :
             {"noted/snapshots/notes.txt", "noted/snapshots/step-000000/plot.png", "noted/config.json.backup"}) {
            writeFile(inFolder(file), "mine");
            QVERIFY(spares(train + "noted", file, "something other than its model"));
            QCOMPARE(shell(train + "noted --replace").status, 0);
            QCOMPARE(bytesOf(file), "mine");
            QFile::remove(inFolder(file));
        }
        for (const QString file : {"model/model.safetensors", "state", "state.json", "replaced/config.json"}) {
            shell("rm -rf busy.partial; mkdir -p busy.partial/model busy.partial/replaced; echo mine > busy.partial/" +
                  file);
            QVERIFY(spares(train + "busy --restart --replace", "busy.partial/" + file, "holds something else"));
        }
    }

    void aShorterLessonLeavesNoOldSlides()
    {
        writeLesson("long.vitrine-lesson", 3);
        writeLesson("short.vitrine-lesson", 1);
        for (const QString output : {"slides", "'slides/v-{name}.svg'"}) {
            const QString flags = ".vitrine-lesson --model $M --width 100 -o " + output;
            QCOMPARE(shell("vitrine export long" + flags + " && vitrine export short" + flags).status, 0);
        }
        QCOMPARE(QDir(inFolder("slides")).entryList(QDir::Files), (QStringList{"slide-01.png", "v-slide-01.svg"}));
        shell("cp $P slides/slide-07.png");
        QVERIFY(spares("vitrine export short.vitrine-lesson --model $M -o slides", "slides/slide-07.png", "--replace"));
        QVERIFY(
            spares("vitrine export short.vitrine-lesson -o long.vitrine-lesson", "long.vitrine-lesson", "--replace"));
    }
};

VITRINE_TEST(ReplacingTest)
#include "ReplacingTest.moc"

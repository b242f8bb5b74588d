#include "gui/engine/lessons/LessonFile.h"
#include "gui/engine/lessons/Manifest.h"
#include "gui/export/StoredScene.h"
#include "gui/io/SafeFile.h"
#include "gui/io/Zip.h"
#include "gui/io/photos/PhotoReader.h"
#include "gui/io/video/Animation.h"
#include "tests/gui/commands/CommandShell.h"
#include "tests/gui/window/Driver.h"
#include "tests/support/Colours.h"
#include "tests/support/Files.h"

#include <QClipboard>
#include <QDirIterator>
#include <QRegularExpression>

#include <zip.h>

using namespace vitrine;
using namespace vitrine::test;

/// Whatever leaves Vitrine is unpacked, and searched for the word "Secret". That word is in each photo's metadata, in
/// the names of the files and their folder, and in the notes.
class PrivacyTest : public QObject, CommandShell {
    Q_OBJECT

    /// The bytes, and all that they hold in a zip, in Base64 or in a zlib stream.
    static QByteArray unpacked(const QByteArray& bytes, int depth = 3)
    {
        QByteArray all = QByteArray(bytes).replace('\0', ""); // UTF-16 is found too.
        if (depth == 0)
            return all;
        if (bytes.startsWith("PK")) {
            const Zip zip = openZip(bytes);
            zip_stat_t entry;
            for (zip_uint64_t index = 0; zip_stat_index(zip.get(), index, 0, &entry) == 0; ++index) {
                QByteArray content(qsizetype(entry.size), '\0');
                zip_file_t* file = zip_fopen_index(zip.get(), index, 0);
                zip_fread(file, content.data(), entry.size);
                zip_fclose(file);
                all += unpacked(content, depth - 1);
            }
            return all;
        }
        static const QRegularExpression base64("[A-Za-z0-9+/]{100,}+");
        for (const QRegularExpressionMatch& match : base64.globalMatch(QString::fromLatin1(bytes)))
            all += unpacked(QByteArray::fromBase64(match.captured().toLatin1()), depth - 1);
        // A zlib stream starts a web page's attachment, follows a PDF's keyword, or follows the name of a PNG's text.
        static const QRegularExpression stream(R"(\A(?=x)|stream\r?\n(?=x)|zTXt[^\0]+\0\0)");
        for (const QRegularExpressionMatch& match : stream.globalMatch(QString::fromLatin1(bytes)))
            all += unpacked(qUncompress(QByteArray("\0\x10\0\0", 4) + bytes.mid(match.capturedEnd())), depth - 1);
        return all;
    }

    static bool tells(const QByteArray& bytes) { return unpacked(bytes).contains("Secret"); }

    /// The files at that path or below it that tell.
    QStringList telling(const QString& name) const
    {
        QStringList files{inFolder(name)};
        for (QDirIterator each(inFolder(name), QDir::Files, QDirIterator::Subdirectories); each.hasNext();)
            files << each.next();
        const bool isThere = QFileInfo::exists(files[0]);
        files.removeIf(
            [&](const QString& file) { return isThere && (QFileInfo(file).isDir() || !tells(contents(file))); });
        return files;
    }

    QString photo(const QString& suffix) const { return inFolder("Secret ward/Secret patient." + suffix); }

    const QStringList m_kinds{"jpg", "png", "webp", "tif", "gif", "heic", "dcm"};

private slots:
    void initTestCase()
    {
        copyModel("vit", inFolder("Secret ward/model"));
        writeFile(inFolder("Secret ward/Secret names.txt"), "a,b,c,d,e,f,g,h,i,j");
        Lesson lesson;
        for (const QString& kind : m_kinds) {
            QFile::copy(fixture(kind == "dcm" ? "scans/ct.explicit.dcm" : "private/tagged." + kind), photo(kind));
            QVERIFY2(contents(photo(kind)).contains("Secret"), qPrintable(kind));
            Scene scene = sceneOf("view=attention");
            scene.run.photo.name = photo(kind);
            scene.run.labels = inFolder("Secret ward/Secret names.txt");
            lesson.slides.push_back(captureSlide(scene));
            lesson.slides.back().notes = "Secret answer";
        }
        // This is how a lesson was saved while it kept its photos whole.
        std::vector<ZipEntry> entries{{"lesson.json", toManifest(lesson)}};
        for (const auto& [name, bytes] : lesson.files().toStdMap())
            entries.push_back({name, bytes, true});
        writeFile(inFolder("old.vitrine-lesson"), packZip(entries));
    }

    void noFigureTells_data()
    {
        QTest::addColumn<QString>("suffix");
        for (const char* suffix :
             {"png", "jpg", "svg", "pdf", "pptx", "html", "gif", "mp4", "npy", "csv", "safetensors"})
            QTest::newRow(suffix) << suffix;
    }

    void noFigureTells()
    {
        QFETCH(QString, suffix);
        if (suffix == "mp4" && !canEncodeMp4())
            QSKIP("There is no ffmpeg.");
        for (const QString& kind : suffix == "svg" ? m_kinds : m_kinds.first(2)) {
            const Outcome outcome = shell(
                (suffix == "safetensors" ? "vitrine trace '" : "vitrine export --width 200 '") + photo(kind) +
                "' --model \"$PWD/Secret ward/model\" --labels 'Secret ward/Secret names.txt' -o figure." + suffix);
            QVERIFY2(outcome.status == 0, qPrintable(outcome.err));
            QCOMPARE(telling("figure." + suffix), QStringList());
        }
    }

    void aNameThatAFigureShowsIsKept()
    {
        shell("vitrine export $P --compare-photo '" + photo("jpg") + "' --model $M -o both.png");
        QCOMPARE(readStoredScene(inFolder("both.png")).value().scene.comparePhoto.name, "Secret patient.jpg");
        QVERIFY(!telling("both.png").isEmpty()); // The search sees into a PNG's compressed text.
    }

    void aLessonTellsOnlyItsNotesAndOnlyWhenAsked_data()
    {
        QTest::addColumn<QString>("output");
        for (const char* output : {"deck.pdf", "deck.pptx", "deck.html", "copy.vitrine-lesson", "pictures"})
            QTest::newRow(output) << output;
    }

    void aLessonTellsOnlyItsNotesAndOnlyWhenAsked()
    {
        QFETCH(QString, output);
        const bool isCopy = output.endsWith("lesson");
        const QString line =
            "vitrine export old.vitrine-lesson --replace -o " + output + (isCopy ? "" : " --model $M --width 200");
        QCOMPARE(shell(line).err, "");
        QCOMPARE(telling(output), QStringList());
        if (output == "pictures")
            return;
        QCOMPARE(shell(line + " --notes").status, 0);
        // A PDF holds its text as glyphs.
        const QByteArray all =
            output.endsWith("pdf") ? shell("pdftotext deck.pdf -").out.toUtf8() : unpacked(contents(inFolder(output)));
        QVERIFY(all.contains("Secret answer"));
        QCOMPARE(all.count("Secret"), all.count("Secret answer"));
    }

    void aLessonThatIsSavedAgainKeepsItsPixels()
    {
        const Lesson saved = parseLesson(encodeLesson(readLesson(inFolder("old.vitrine-lesson"))), {});
        for (int i = 0; i < m_kinds.size(); ++i) {
            const QByteArray bytes = saved.slides[i].files[saved.slides[i].scene.run.photo.name];
            QVERIFY2(decodePhoto(bytes, {}) == readPhoto(photo(m_kinds[i])), qPrintable(m_kinds[i]));
            if (QStringList{"jpg", "png", "heic"}.contains(m_kinds[i]))
                QVERIFY(bytes.size() <= contents(photo(m_kinds[i])).size());
        }
    }

    void nothingThatIsLearntTells()
    {
        for (const QString name : {"red", "blue"})
            QFile::copy(photo("jpg"),
                        QFileInfo(writeColours(inFolder("Secret ward/set/" + name), QColor(name), 2)[0]).path() +
                            "/Secret.jpg");
        const QString from = " \"$PWD/Secret ward/set\" --model \"$PWD/Secret ward/model\" -o ";
        QCOMPARE(shell("vitrine teach" + from + "taught && vitrine train" + from + "tuned --steps 2").status, 0);
        QCOMPARE(telling("taught") + telling("tuned"), QStringList());
    }

    void theClipboardDoesNotTell()
    {
        Driver user;
        user.drop({photo("jpg")});
        user.press(Qt::Key_C, Qt::ControlModifier);
        QTRY_VERIFY(!QGuiApplication::clipboard()->image().isNull());
        const QMimeData* copied = QGuiApplication::clipboard()->mimeData();
        QVERIFY(!tells(copied->data("image/png")) && !QGuiApplication::clipboard()->image().text().contains("Secret"));
    }

    void burnedInTextNeedsConsentOnEveryWayOut()
    {
        const QString scan = fixture("scans/grey.burnedin.dcm");
        Scene scene = sceneOf();
        scene.run.photo.name = scan;
        writeFile(inFolder("scan.vitrine-lesson"), encodeLesson({{captureSlide(scene)}}));
        for (const QString& line : QStringList{"export " + scan + " --model $M --bare -o out.png",
                                               "export $P --join " + scan + " --model $M -o out.svg",
                                               "trace " + scan + " --model $M -o out.safetensors",
                                               "export scan.vitrine-lesson --model $M -o out.pdf",
                                               "export scan.vitrine-lesson -o out.vitrine-lesson"}) {
            const Outcome asked = shell("vitrine " + line);
            const QString output = inFolder(line.section(' ', -1));
            QVERIFY2(asked.status == 2 && asked.err.endsWith(" --allow-burned-in-text\n") && !QFileInfo::exists(output),
                     qPrintable(asked.err));
            QVERIFY(shell(asked.err.trimmed().section('\n', -1)).status == 0 && QFileInfo::exists(output));
        }

        Driver user;
        user.drop({scan});
        QGuiApplication::clipboard()->clear();
        for (const QString answer : {"Keep it private", "Pass it on"}) {
            QVERIFY(user.answering(answer, [&] { user.press(Qt::Key_C, Qt::ControlModifier); }));
            QCOMPARE(QGuiApplication::clipboard()->image().isNull(), answer == "Keep it private");
        }
    }
};

VITRINE_TEST(PrivacyTest)
#include "PrivacyTest.moc"

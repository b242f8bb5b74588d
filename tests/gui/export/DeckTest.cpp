#include "gui/engine/lessons/LessonFile.h"
#include "gui/export/Export.h"
#include "gui/io/SafeFile.h"
#include "tests/gui/io/hub/FakeHub.h"
#include "tests/support/Scenes.h"

#include <QDir>
#include <QProcess>
#include <QRegularExpression>

using namespace vitrine;
using namespace vitrine::test;

/// `vitrine export LESSON`
class DeckTest : public QObject {
    Q_OBJECT

    struct Exit {
        int status;
        QString text;
    };

    Exit exportLesson(const QStringList& flags)
    {
        QProcess process;
        process.setWorkingDirectory(m_folder->path());
        process.setProcessChannelMode(QProcess::MergedChannels);
        process.start(VITRINE_PROGRAM, QStringList{"export", "a.vitrine-lesson"} + flags);
        process.waitForFinished();
        return {process.exitCode(), process.readAll()};
    }

    void writeLesson(const std::vector<Scene>& scenes, const QString& notes = {})
    {
        Lesson lesson;
        for (const Scene& scene : scenes) {
            lesson.slides.push_back(captureSlide(scene));
            lesson.slides.back().title = "../<Slide> & " + scene.figure.view;
        }
        lesson.slides.back().notes = notes;
        writeFile(m_folder->filePath("a.vitrine-lesson"), encodeLesson(lesson));
    }

    QList<QSizeF> pagesOf(const QString& name) const
    {
        QList<QSizeF> pages;
        const QString pdf = QString::fromLatin1(contents(m_folder->filePath(name)));
        for (const auto& match : QRegularExpression(R"(/MediaBox \[0 0 ([\d.]+) ([\d.]+)\])").globalMatch(pdf))
            pages << QSizeF(match.captured(1).toDouble(), match.captured(2).toDouble());
        return pages;
    }

    const QString m_model = fixture("models/vit");
    std::unique_ptr<QTemporaryDir> m_folder;

private slots:
    void init() { m_folder = std::make_unique<QTemporaryDir>(); }

    void eachPictureIsTheSlidesOwnExport()
    {
        std::vector<Scene> scenes{sceneOf("view=heads layer=2 query=2,2"), sceneOf("view=experiment shuffle=3")};
        writeLesson(scenes);
        const Exit exit = exportLesson({"-o", "slides", "--model", m_model, "--width", "640", "--background", "dark"});
        QCOMPARE(exit.text.right(40), "slides/slide-01.png\nslides/slide-02.png\n");
        Cache cache;
        CacheAccess access(cache);
        for (const int i : {0, 1}) {
            scenes[i].sheet = {
                .width = 640, .background = Background::Dark, .title = "../<Slide> & " + scenes[i].figure.view};
            QCOMPARE(QImage(m_folder->filePath(QString("slides/slide-0%1.png").arg(i + 1)))
                         .convertToFormat(QImage::Format_RGB32),
                     QImage::fromData(encodeScene(scenes[i], Format::Png, access)));
        }
    }

    void aDeckHasAPageASlideAndRoomForNotes()
    {
        writeLesson({sceneOf("view=rollout"), sceneOf("view=patches")}, QString("A line.\n").repeated(20));
        QCOMPARE(exportLesson({"-o", "deck.pdf", "--model", m_model}).status, 0);
        QCOMPARE(pagesOf("deck.pdf"), (QList<QSizeF>{{960, 540}, {960, 540}}));
        QCOMPARE(exportLesson({"-o", "notes.pdf", "--model", m_model, "--notes"}).status, 0);
        const QList<QSizeF> pages = pagesOf("notes.pdf");
        QVERIFY(pages.size() == 2 && pages[0].height() > 540 && pages[1].height() > 540 + 20 * 15);
    }

    void aWebPageHasNotesOnlyIfAsked()
    {
        writeLesson({sceneOf("view=rollout")}, "The answer is B.");
        QCOMPARE(exportLesson({"-o", "plain.html", "--model", m_model}).status, 0);
        QCOMPARE(exportLesson({"-o", "notes.html", "--model", m_model, "--notes"}).status, 0);
        QVERIFY(!contents(m_folder->filePath("plain.html")).contains("The answer is B."));
        QVERIFY(contents(m_folder->filePath("notes.html")).contains("The answer is B."));
    }

    void aFailureNamesItsCauseAndWritesNothing()
    {
        writeLesson({sceneOf("view=rollout"), sceneOf("view=attention layer=99")});
        writeFile(m_folder->filePath("deck.pdf"), "before");
        const std::vector<std::tuple<QStringList, int, QString>> cases{
            {{"-o", "deck.pdf"}, 1, "local model"},
            {{"-o", "deck.pdf", "--model", m_model}, 1, "Slide 2"},
            {{"-o", "deck.pdf", "--layer", "2"}, 2, "ignores --layer"},
            {{"-o", "deck.pdf", "sample:coffee"}, 2, "by itself"},
            {{"-o", "deck.odp"}, 2, "one PDF"},
            {{"-o", "deck.pptx", "--model", m_model}, 1, "Slide 2"},
            {{"-o", "deck.html", "--model", m_model}, 1, "Slide 2"},
            {{"-o", "deck.pdf", "--layer-by-layer", "slides"}, 2, "Only PowerPoint"},
            {{"-o", "deck.pptx", "--on-slides", "1"}, 2, "goes with"},
            {{"-o", "deck.pptx", "--layer-by-layer", "slides", "--on-slides", "3"}, 2, "on-slides"},
            {{"-o", "a.csv"}, 2, "one PDF"},
            {{"-o", "slides", "--notes"}, 2, "Only a PDF"},
        };
        for (const auto& [flags, status, words] : cases) {
            const Exit exit = exportLesson(flags + QStringList{"--replace"});
            QVERIFY2(exit.status == status && exit.text.contains(words), qPrintable(exit.text));
        }
        QCOMPARE(contents(m_folder->filePath("deck.pdf")), "before");
        QCOMPARE(QDir(m_folder->path()).entryList(QDir::AllEntries | QDir::Hidden | QDir::NoDotAndDotDot).size(), 2);
    }

    void aStrangersModelIsNotDownloaded()
    {
        const FakeHub fake;
        Scene scene = sceneOf("view=rollout");
        scene.run.model = FakeHub::repo;
        writeLesson({scene});
        const Exit exit = exportLesson({"-o", "deck.pdf"});
        QVERIFY2(exit.status == 1 && exit.text.contains("vitrine models get maker/model"), qPrintable(exit.text));
        QVERIFY(fake.hubServer().requests().empty());
    }
};

VITRINE_TEST(DeckTest)
#include "DeckTest.moc"

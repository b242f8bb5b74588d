#include "gui/engine/lessons/LessonFile.h"
#include "gui/io/SafeFile.h"
#include "gui/io/UserFolders.h"
#include "gui/window/lessons/DeckDialog.h"
#include "tests/gui/io/hub/FakeHub.h"
#include "tests/gui/window/Driver.h"

#include <QLineEdit>
#include <QListWidget>
#include <QPlainTextEdit>

using namespace vitrine;
using namespace vitrine::test;

class LessonWindowTest : public QObject {
    Q_OBJECT

    LessonEditor& editor() { return m_user->editor(); }

    QString titles()
    {
        QStringList all;
        for (const Slide& slide : editor().lesson().slides)
            all << slide.title;
        return all.join(' ');
    }

    void save() { editor().saveJob(file())({})(); }
    QString file() const { return m_folder->filePath("a.vitrine-lesson"); }

    std::unique_ptr<Driver> m_user;
    std::unique_ptr<QTemporaryDir> m_folder;

private slots:
    void init()
    {
        m_user.reset();
        QDir(dataFolder() + "/drafts").removeRecursively();
        m_folder = std::make_unique<QTemporaryDir>();
        startAfresh(m_user);
    }

    void cleanupTestCase() { m_user.reset(); }

    void aLessonDrawsTheSameElsewhereWithoutItsPhotos()
    {
        const QString photo = m_folder->filePath("mine.jpg");
        QFile::copy(fixture("photos/jpeg6.turned.jpg"), photo);
        m_user->drop({photo});
        const QRect body(0, 52, 716, 500);
        QList<QImage> seen;
        for (const char* flags :
             {"view=heads layer=2 head=3 query=2,2", "view=relevance class-index=5", "view=experiment mask=1,1:2,2"}) {
            m_user->addSlide("A title", flags);
            seen << m_user->rendered().image.copy(body);
        }
        QFile::remove(photo); // Even before the lesson is saved.
        save();
        const QTemporaryDir elsewhere;
        QFile::rename(file(), elsewhere.filePath("b.vitrine-lesson"));

        m_user.reset();
        m_user = std::make_unique<Driver>();
        m_user->drop({elsewhere.filePath("b.vitrine-lesson")});
        m_user->named<QListWidget>("Slides")->setFocus();
        for (const QImage& image : seen) {
            QCOMPARE(m_user->rendered().image.copy(body), image);
            QVERIFY(m_user->session().exportableScene().sheet == Sheet());
            m_user->press(Qt::Key_Down);
        }
        QVERIFY(!editor().isModified());
    }

    void slidesAreEditedAndEveryStepUndone()
    {
        for (const char* title : {"a", "b", "c"})
            m_user->addSlide(title, "view=rollout");
        std::vector<Lesson> steps{editor().lesson()};
        const auto step = [&](const QString& expected) {
            steps.push_back(editor().lesson());
            QCOMPARE(titles(), expected);
        };
        m_user->named<QListWidget>("Slides")->setFocus();
        m_user->press(Qt::Key_Up, Qt::ControlModifier);
        step("a c b");
        m_user->named<QLineEdit>("Slide title")->end(false);
        QTest::keyClicks(m_user->named<QLineEdit>("Slide title"), "f g");
        step("a cf g b");
        QTest::keyClicks(m_user->named<QPlainTextEdit>("Slide notes"), "Some notes");
        step("a cf g b");
        m_user->press(Qt::Key_2, Qt::ControlModifier);
        m_user->click("Update the slide to this view");
        step("a cf g b");
        QCOMPARE(editor().slide()->scene.figure.view, "heads");
        QCOMPARE(editor().slide()->notes, "Some notes");
        m_user->named<QListWidget>("Slides")->setFocus();
        m_user->press(Qt::Key_Delete);
        step("a b");

        for (auto i = steps.size() - 1; i > 0; --i) {
            m_user->press(Qt::Key_Z, Qt::ControlModifier);
            QVERIFY(editor().lesson() == steps[i - 1]);
        }
        for (std::size_t i = 1; i < steps.size(); ++i) {
            m_user->click("Redo in the lesson");
            QVERIFY(editor().lesson() == steps[i]);
        }
        QTRY_VERIFY(!m_user->window.lessons().prefetcher().thumbnail(*editor().slide()).isNull());
        QCOMPARE(m_user->window.size(), QSize(1280, 720));
    }

    void aTextSlideIsWrittenAndChangedWithNoPhotoOpen()
    {
        m_user->session().closePhoto(0);
        const auto write = [&](const QString& button, const QString& title, const QString& text) {
            m_user->named<QLineEdit>("Title")->setText(title);
            m_user->named<QPlainTextEdit>("Text")->setPlainText(text);
            const auto buttons = QApplication::activeModalWidget()->findChildren<QPushButton*>();
            QTRY_VERIFY((*std::ranges::find(buttons, button, &QPushButton::text))->isEnabled());
            m_user->click(button);
            m_user->activate();
        };
        m_user->press(Qt::Key_L);
        m_user->click(QAction("New text slide…").iconText()); // A newer Qt drops the ellipsis.
        write("Add the slide", "Today", "- Patches");
        QVERIFY(m_user->rendered().figure.words().contains("Patches"));
        m_user->click("Edit the text…");
        write("Change the slide", "Tomorrow", "- Tokens");
        QCOMPARE(titles(), "Tomorrow");
        QVERIFY(m_user->rendered().figure.words().contains("Tokens"));
        m_user->press(Qt::Key_Z, Qt::ControlModifier);
        QCOMPARE(titles(), "Today");
        QVERIFY(m_user->rendered().figure.words().contains("Patches"));

        m_user->click("Edit the text…");
        m_user->named<QLineEdit>("Title")->setText("Typed");
        const QPointer dialog = qobject_cast<QDialog*>(QApplication::activeModalWidget());
        QVERIFY(m_user->answering("Keep editing", [&] { dialog->reject(); }) && dialog->isVisible());
        QVERIFY(m_user->answering("Discard", [&] { dialog->reject(); }));
        QCOMPARE(titles(), "Today");
    }

    void aTextSlideWithoutAPictureOpensAndKeepsNoPhoto()
    {
        const QStringList open = m_user->session().photos().paths();
        writeFile(file(), encodeLesson({{captureSlide(sceneOf("view=text line=Hello"))}}));
        m_user->drop({file()});
        QVERIFY(m_user->rendered().figure.words().contains("Hello") && editor().lesson().files().isEmpty());
        QCOMPARE(m_user->session().photos().paths(), open);
    }

    void theFigureIsAlwaysTheCurrentSlides()
    {
        m_user->addSlide("a", "view=rollout");
        m_user->addSlide("b", "view=heads");
        for (const auto& [button, view] : {std::pair("Delete the slide", "rollout"),
                                           {"Undo in the lesson", "heads"},
                                           {"Redo in the lesson", "rollout"}}) {
            m_user->click(button);
            QCOMPARE(m_user->rendered().view->info().name, view);
        }
    }

    void unsavedWorkIsOfferedBackButNotWhileItsWindowLives()
    {
        m_user->addSlide("saved", "view=rollout");
        save();
        m_user->addSlide("unsaved", "view=patches");
        const Lesson lesson = editor().lesson();
        QVERIFY(!Draft::abandoned());

        m_user.reset(); // Without closing.
        m_user = std::make_unique<Driver>();
        m_user->click("Ask again next time");
        m_user.reset();
        m_user = std::make_unique<Driver>();
        m_user->click("Restore");
        QVERIFY(editor().lesson() == lesson && editor().isModified() && m_user->rendered().run);
        QCOMPARE(readLesson(file()).slides.size(), 1);
        m_user->press(Qt::Key_S, Qt::ControlModifier | Qt::ShiftModifier);
        QVERIFY(readLesson(file()) == withoutPrivateData(lesson));
        m_user.reset();
        QVERIFY(!Draft::abandoned());
    }

    void nothingIsLostWithoutAQuestion()
    {
        m_user->addSlide("a", "view=rollout");
        save();
        m_user->addSlide("b", "view=patches");
        QVERIFY(m_user->answering("Cancel", [&] { m_user->window.close(); }));
        QVERIFY(m_user->answering("Cancel", [&] { m_user->drop({fixture("lessons/version-1.vitrine-lesson")}); }));
        QVERIFY(m_user->window.isVisible());
        QCOMPARE(titles(), "a b");
        QVERIFY(m_user->answering("Save", [&] { m_user->drop({file()}); }));
        QCOMPARE(titles(), "a b");

        editor().remove();
        writeFile(file(), "another program's");
        QVERIFY(m_user->answering("Cancel", [&] { m_user->click("Save"); }));
        m_user->drop({file()});
        QVERIFY2(m_user->banner().contains("not a lesson"), qPrintable(m_user->banner()));
        QCOMPARE(titles(), "b");
        QVERIFY(m_user->answering("Don't save", [&] { m_user->window.close(); }));
        QCOMPARE(contents(file()), "another program's");
        m_user.reset();
        QVERIFY(!Draft::abandoned());
    }

    void aLessonAsksBeforeDownloading()
    {
        FakeHub fake;
        for (const char* name : {"config.json", "preprocessor_config.json", "model.safetensors"})
            fake.files[name] = contents(fixture("models/vit/") + name);
        Scene scene = sceneOf("view=heads");
        scene.run.model = FakeHub::repo;
        writeFile(file(), encodeLesson({{captureSlide(scene)}}));
        m_user->drop({file()});
        SlidePrefetcher& prefetcher = m_user->window.lessons().prefetcher();
        QTRY_VERIFY(!prefetcher.isWorkingAhead());
        QVERIFY(!m_user->rendered().run && fake.hubServer().requests().empty());
        m_user->click("Download");
        QTRY_VERIFY(m_user->rendered().run && !prefetcher.thumbnail(*editor().slide()).isNull());
        QCOMPARE(m_user->rendered().view->info().name, "heads");
    }

    void presentedSlidesStayLiveAndComeBack()
    {
        m_user->addSlide("One", "view=attention layer=1 query=1,1");
        m_user->addSlide("Two", "view=patches");
        m_user->press(Qt::Key_F5);
        QVERIFY(m_user->window.isFullScreen());
        m_user->window.setGeometry(0, 0, 1920, 1080);
        m_user->settle();
        QCOMPARE(m_user->canvas().size(), QSize(1920, 1080));
        QCOMPARE(m_user->rendered().magnification, 1.875);
        const QRect body(0, 60, 1920, 1020);
        const QImage slide = m_user->rendered().image.copy(body);
        QImage shown = m_user->canvas().grab(body).toImage().convertToFormat(QImage::Format_RGB32);
        shown.setDevicePixelRatio(slide.devicePixelRatio());
        QCOMPARE(shown, slide);

        const QPointF patch = m_user->centreOf({2, 3}) * 1.875;
        m_user->point(patch);
        QCOMPARE(m_user->canvas().hover().heading, "Row 3, column 4");
        m_user->click(patch);
        QVERIFY((m_user->rendered().at.patch == Patch{2, 3}));
        m_user->drop({fixture("photos/jpeg6.turned.jpg")});
        QVERIFY(m_user->rendered().run->spec.photo.name.endsWith("turned.jpg"));
        m_user->press(Qt::Key_Escape);
        QCOMPARE(m_user->rendered().image.copy(body), slide);

        for (const auto& [forwards, back] : {std::pair{Qt::Key_Right, Qt::Key_Left},
                                             {Qt::Key_PageDown, Qt::Key_PageUp},
                                             {Qt::Key_Space, Qt::Key_Backspace},
                                             {Qt::Key_Down, Qt::Key_Up}}) {
            m_user->press(forwards);
            QCOMPARE(m_user->rendered().view->info().name, "patches");
            m_user->press(back);
            QCOMPARE(m_user->rendered().view->info().name, "attention");
        }
        m_user->press(Qt::Key_S);
        QVERIFY(!m_user->named<QPlainTextEdit>("Notes")); // The only screen is the audience's.
        m_user->press(Qt::Key_S, Qt::ShiftModifier);
        QVERIFY(m_user->named<QPlainTextEdit>("Notes"));
        m_user->press(Qt::Key_Escape);
        QVERIFY(!m_user->window.isFullScreen() && !m_user->named<QPlainTextEdit>("Notes") &&
                m_user->rendered().magnification == 1);
        QCOMPARE(titles(), "One Two");
    }

    void theNextSlideIsComputedAhead()
    {
        const Scene next = sceneOf("view=relevance shuffle=7");
        writeFile(file(), encodeLesson({{captureSlide(sceneOf("view=rollout")), captureSlide(next)}}));
        editor().load(readLesson(file()), file()); // Without the list, whose thumbnails would compute it too.
        const auto isReady = [&] {
            CacheAccess access(m_user->session().cache(), {}, CacheAccess::Mode::Defer);
            try {
                renderFigure(placeSlide(editor().lesson().slides[1], surroundingsOf(m_user->session())), access,
                             {{1280, 720}});
            } catch (const Pending&) {
            }
            return access.pendingJobs().empty();
        };
        m_user->settle();
        QVERIFY(!isReady());
        m_user->press(Qt::Key_F5);
        QTRY_VERIFY(isReady());
        QCOMPARE(editor().current(), 0);
    }

    void aMaskSurvivesAChangeOfGrid()
    {
        writeFile(file(), encodeLesson({{captureSlide(sceneOf("view=experiment mask=1,1")),
                                         captureSlide(sceneOf("view=experiment mask=1,1 input-size=photo"))}}));
        m_user->drop({file()});
        m_user->window.lessons().prefetcher().show(1);
        m_user->settle();
        QCOMPARE(m_user->session().scene().run.experiments.masked.size(), 1);
    }

    void theWindowExportsPictures()
    {
        m_user->addSlide("One", "view=rollout");
        m_user->window.findChild<QAction*>("export lesson")->trigger();
        const QPointer dialog = m_user->window.findChild<DeckDialog*>();
        m_user->click("4:3");
        dialog->save(m_folder->path());
        QTRY_VERIFY(!dialog || !dialog->isVisible());
        QCOMPARE(QImage(m_folder->filePath("slide-01.png")).size(), QSize(1600, 1200));
    }

    void theHelpSheetFitsAProjector()
    {
        m_user->press(Qt::Key_F1);
        const QSize size = m_user->window.findChild<QDialog*>("helpSheet")->sizeHint();
        QVERIFY2(size.width() <= 1260 && size.height() <= 680, qPrintable(QDebug::toString(size)));
    }
};

VITRINE_TEST(LessonWindowTest)
#include "LessonWindowTest.moc"

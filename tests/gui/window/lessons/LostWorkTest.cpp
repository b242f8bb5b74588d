#include "gui/engine/lessons/LessonFile.h"
#include "gui/io/SafeFile.h"
#include "gui/io/UserFolders.h"
#include "tests/gui/window/Driver.h"
#include "tests/support/Weights.h"

#include <QClipboard>
#include <QFileDialog>
#include <QInputDialog>
#include <QLineEdit>
#include <QListWidget>
#include <QPlainTextEdit>
#include <QProcess>

using namespace vitrine;
using namespace vitrine::test;

class LostWorkTest : public QObject {
    Q_OBJECT

    const std::vector<Slide>& slides() { return m_user->editor().lesson().slides; }
    QString file() const { return m_folder->filePath("a.vitrine-lesson"); }
    QString saveButton() { return m_user->named<QPushButton>("Save the lesson")->text(); }
    QPlainTextEdit* notes() { return m_user->named<QPlainTextEdit>("Slide notes"); }

    /// Through the window system's events, so that the keyboard moves as it would.
    void clickOn(QWidget* widget, QPoint at)
    {
        QTest::mouseClick(m_user->window.windowHandle(), Qt::LeftButton, {}, widget->mapTo(&m_user->window, at));
        m_user->settle();
    }

    void clickSlide(int index)
    {
        auto* list = m_user->named<QListWidget>("Slides");
        clickOn(list->viewport(), list->visualItemRect(list->item(index)).center());
    }

    void openLesson(const QStringList& flags)
    {
        Lesson lesson;
        for (const QString& each : flags)
            lesson.slides.push_back(captureSlide(sceneOf(each)));
        writeFile(file(), encodeLesson(lesson));
        m_user->drop({file()});
    }

    void restart()
    {
        QVERIFY(m_user->window.close());
        m_user.reset();
        m_user = std::make_unique<Driver>(QString());
    }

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

    void aHandInHoldsTheAnswerAndTheViewThatWasKept()
    {
        Lesson lesson{{captureSlide(sceneOf("view=patches")), captureSlide(sceneOf("view=heads layer=2"))}};
        lesson.slides[1].question = "Which head?";
        lesson.slides[1].notes = "The teacher's";
        writeFile(file(), encodeLesson(lesson));
        m_user->drop({file()});
        QVERIFY(!m_user->named<QPlainTextEdit>("Your answer"));
        m_user->press(Qt::Key_PageDown);
        m_user->session().edit([](Scene& scene) { scene.run.experiments.noPositions = true; });
        QTest::keyClicks(m_user->named<QPlainTextEdit>("Your answer"), "The first");
        m_user->settle();

        const QString handedIn = m_folder->filePath("in.vitrine-lesson");
        QTimer timer;
        connect(&timer, &QTimer::timeout, &timer, [&] {
            if (auto* name = qobject_cast<QInputDialog*>(QApplication::activeModalWidget())) {
                name->setTextValue("A student");
                name->accept();
            } else if (auto* place = qobject_cast<QFileDialog*>(QApplication::activeModalWidget())) {
                place->findChild<QLineEdit*>("fileNameEdit")->setText(handedIn);
                static_cast<QDialog*>(place)->accept();
            }
        });
        timer.start(5);
        QVERIFY(m_user->answering("Keep it", [&] { m_user->click("Hand in…"); }));
        const Lesson saved = readLesson(handedIn);
        QCOMPARE(saved.student, "A student");
        QCOMPARE(saved.slides.size(), 1);
        QCOMPARE(saved.slides[0].answer, "The first");
        QVERIFY(saved.slides[0].notes.isEmpty() && saved.slides[0].scene.run.experiments.noPositions);
    }

    void aChangedSlideIsAskedAboutHoweverItIsLeft_data()
    {
        QTest::addColumn<int>("key");
        QTest::newRow("a click") << 0;
        QTest::newRow("an arrow") << int(Qt::Key_Down);
        QTest::newRow("presenting") << int(Qt::Key_F5);
    }

    void aChangedSlideIsAskedAboutHoweverItIsLeft()
    {
        QFETCH(int, key);
        openLesson({"view=rollout", "view=heads"});
        clickSlide(0);
        QCOMPARE(saveButton(), "Saved");
        m_user->click("Spotlight");
        QCOMPARE(saveButton(), "Save");
        QVERIFY(m_user->window.findChild<QWidget*>("slideChanged")->isVisible());

        const auto leaveAndReturn = [&](const char* answer) {
            m_user->named<QListWidget>("Slides")->setFocus();
            QVERIFY(m_user->answering(answer, [&] { key == 0 ? clickSlide(1) : m_user->press(Qt::Key(key)); }));
            m_user->window.lessons().presentation().end();
            m_user->settle();
            clickSlide(0);
        };
        leaveAndReturn("Discard");
        QVERIFY(m_user->session().scene().figure.look == Look::Auto && saveButton() == "Saved");
        m_user->click("Spotlight");
        leaveAndReturn("Update slide 1");
        QVERIFY(m_user->session().scene().figure.look == Look::Spotlight);
        QCOMPARE(saveButton(), "Save");
        m_user->press(Qt::Key_Z, Qt::ControlModifier);
        QVERIFY(m_user->session().scene().figure.look == Look::Auto);
        QCOMPARE(saveButton(), "Saved");
    }

    void savingAndQuittingSeeAChangedSlide()
    {
        openLesson({"view=rollout"});
        m_user->click("Spotlight");
        QVERIFY(m_user->answering("Leave it out", [&] { m_user->click("Save"); }));
        QVERIFY(readLesson(file()).slides[0].scene.figure.look == Look::Auto);
        QVERIFY(m_user->answering("Update slide 1", [&] { m_user->click("Save"); }));
        QVERIFY(readLesson(file()).slides[0].scene.figure.look == Look::Spotlight);
        m_user->click("Raw");
        m_user->click("Revert");
        QCOMPARE(saveButton(), "Saved");
        m_user->click("Raw");
        QVERIFY(m_user->answering("Cancel", [&] { m_user->window.close(); }) && m_user->window.isVisible());
    }

    void anEscTooManyChangesNothing()
    {
        openLesson({"view=attention query=2,2"});
        m_user->press(Qt::Key_F5);
        for (int i = 0; i < 3; ++i)
            m_user->press(Qt::Key_Escape);
        QVERIFY(m_user->session().scene().figure.query.isPinned() && saveButton() == "Saved");
    }

    void aSlideMadeWhileAnotherModelLoadsIsWhatIsOnScreen()
    {
        m_user->session().edit([](Scene& scene) { scene = sceneOf("view=relevance class-index=7"); });
        m_user->settle();
        const Scene shown = m_user->session().exportableScene();
        m_user->session().setModel(fixture("models/clip"));
        QVERIFY(m_user->session().exportableScene() == shown);
        m_user->window.findChild<QAction*>("add slide")->trigger();
        m_user->settle();
        QVERIFY(slides().at(0).scene == captureSlide(shown).scene);
    }

    void undoingWhileTheOpenModelStandsInLosesNothing()
    {
        Slide lost = captureSlide(sceneOf("view=rollout"));
        lost.scene.run.model = "local:gone/0123456789abcdef";
        writeFile(file(), encodeLesson({{lost, lost, lost}}));
        m_user->drop({file()});
        m_user->click("Delete the slide");
        m_user->window.findChild<QAction*>("stand-in model")->trigger();
        m_user->editor().history().undo();
        m_user->settle();
        QCOMPARE(slides().size(), 3);
        QCOMPARE(slides()[2].scene.run.model, captureSlide(sceneOf()).scene.run.model);
    }

    void anotherViewIsAskedAbout()
    {
        openLesson({"view=rollout", "view=patches"});
        const std::vector<Slide> before = slides();
        m_user->click("Heads");
        QVERIFY(m_user->answering("Cancel", [&] { clickSlide(1); }));
        QCOMPARE(m_user->rendered().view->info().name, "heads");
        QVERIFY(m_user->answering("Add a slide", [&] { clickSlide(1); }));
        QCOMPARE(slides().at(1).scene.figure.view, "heads");
        QCOMPARE(m_user->rendered().view->info().name, "patches");
        m_user->click("Explain");
        QVERIFY(m_user->answering("Discard", [&] { clickSlide(0); }));
        QVERIFY(slides().at(0) == before[0] && slides().at(2) == before[1]);
    }

    void aSlideThatFailsIsNotOverwrittenByTheOneBefore()
    {
        Slide broken = captureSlide(sceneOf("view=rollout"));
        broken.scene.run.inputSize = sceneOf("input-size=33").run.inputSize;
        writeFile(file(), encodeLesson({{captureSlide(sceneOf("view=rollout opacity=0.2")), broken}}));
        m_user->drop({file()});
        clickSlide(1);
        QVERIFY(!m_user->banner().isEmpty());
        clickSlide(0);
        QCOMPARE(saveButton(), "Saved");
    }

    void twoModelsOfOneNameStayApart()
    {
        const QStringList models{copyModel("vit", m_folder->filePath("runA/final")),
                                 copyModelChanging("vit", "classifier.bias", m_folder->filePath("runB/final"))};
        for (const QString& model : models) {
            m_user->drop({model});
            m_user->press(Qt::Key_L, Qt::ControlModifier);
        }
        for (const int index : {0, 1, 0}) {
            clickSlide(index);
            QCOMPARE(m_user->rendered().run->spec.model, models[index]);
        }

        QVERIFY(QDir(models[1]).removeRecursively());
        clickSlide(1);
        QVERIFY2(m_user->banner().contains("has other weights"), qPrintable(m_user->banner()));
        m_user->click("Use the open model instead");
        QCOMPARE(slides()[1].scene.run.model, slides()[0].scene.run.model);
        QCOMPARE(m_user->banner(), "");
    }

    void twoWindowsKeepEachOthersLists()
    {
        const QString photo = fixture("photos/grey.8bit.png");
        {
            Driver second;
            second.drop({photo, fixture("models/deit")});
            QVERIFY(second.window.close());
        }
        m_user->activate();
        m_user->drop({fixture("models/timm-vit")});
        restart();
        for (const QString& path : {photo, fixture("models/photo.png")})
            QVERIFY(m_user->session().preferences().recentFiles().contains(path));
        for (const char* model : {"models/vit", "models/deit", "models/timm-vit"})
            QVERIFY(m_user->session().preferences().ownModels().contains(fixture(model)));
    }

    void aSignalSavesTheSettings()
    {
        SKIP_ON_WINDOWS("One program cannot send another SIGTERM there.");
        m_user.reset();
        QSettings().clear();
        QProcess program;
        const QString photo = fixture("photos/grey.8bit.png");
        program.start(VITRINE_PROGRAM, {photo, "--model", fixture("models/deit"), "--colormap", "viridis"});
        QTRY_VERIFY_WITH_TIMEOUT(contents(QSettings().fileName()).contains("models/deit"), 60'000);
        program.terminate();
        QVERIFY(program.waitForFinished(60'000));
        m_user = std::make_unique<Driver>(QString());
        QCOMPARE(m_user->session().scene().run.model, fixture("models/deit"));
        QVERIFY(m_user->session().scene().figure.colourMap == ColourMap::Viridis);
        QCOMPARE(m_user->session().preferences().recentFiles(), QStringList{photo});
    }

    void aLogOutKeepsTheLastEdit()
    {
        openLesson({"view=rollout"});
        m_user->click("Spotlight");
        QTest::keyClicks(notes(), "Just typed");
        m_user->window.keepForNextStart();
        const Lesson draft = [&] {
            m_user.reset();
            return Draft::abandoned()->read();
        }();
        QCOMPARE(draft.slides[0].notes, "Just typed");
        QVERIFY(draft.slides[0].scene.figure.look == Look::Auto &&
                draft.slides.at(1).scene.figure.look == Look::Spotlight);
    }

    void pastedTextIsWholeOrTheUserIsTold()
    {
        openLesson({"view=rollout"});
        const QString text = QString("Nine words make up this line of the notes. ").repeated(300);
        QApplication::clipboard()->setText(text);
        notes()->setFocus();
        m_user->press(Qt::Key_V, Qt::ControlModifier);
        QCOMPARE(slides()[0].notes, text);
        QCOMPARE(m_user->banner(), "");
        m_user->press(Qt::Key_V, Qt::ControlModifier);
        QCOMPARE(notes()->toPlainText(), text);
        QVERIFY(m_user->banner().contains("Nothing was added"));
        m_user->click("Save");
        QCOMPARE(readLesson(file()).slides[0].notes, text);

        m_user->named<QLineEdit>("Slide title")->setFocus();
        m_user->press(Qt::Key_V, Qt::ControlModifier);
        QVERIFY(m_user->banner().contains("A title holds 200"));
    }

    void aSlidesLookIsNoPreference()
    {
        m_user->session().edit([](Scene& scene) { scene.figure.opacity = 0.35; });
        m_user->drop({fixture("models/deit")});
        openLesson({"view=rollout opacity=0.05 colormap=grey look=raw input-size=48", "view=heads shared-scale grid"});
        m_user->click("Explain");
        QCOMPARE(m_user->session().scene().figure.opacity, 0.35);
        QVERIFY(m_user->answering("Discard", [&] { clickSlide(1); }));
        clickSlide(0);
        m_user->click("Spotlight");
        m_user->click("Keep");
        m_user->click("Save");
        restart();
        QCOMPARE(m_user->session().scene().run.model, fixture("models/deit"));
        QVERIFY(m_user->session().scene().run.inputSize == InputSize());
        for (const PageInfo& page : pages()) {
            m_user->session().setPage(page.page);
            const FigureSpec& figure = m_user->session().scene().figure;
            QCOMPARE(figure.opacity, 0.35);
            QVERIFY(figure.look == Look::Auto && figure.colourMap == ColourMap::Inferno && !figure.sharedScale);
            QCOMPARE(figure.grid, page.startsWithGrid);
        }

        m_user->session().edit([](Scene& scene) { scene.figure.opacity = 0; }); // As for a slide of the photo alone.
        restart();
        QCOMPARE(m_user->session().scene().figure.opacity, FigureSpec().opacity);
    }

    void aClickElsewhereEndsTheTyping()
    {
        openLesson({"view=attention layer=1"});
        const auto buttons = m_user->window.findChildren<QPushButton*>();
        QWidget* tab = *std::ranges::find(buttons, QString("Overview"), &QPushButton::text);
        for (const QString name : {"Slide notes", "Slide title"}) {
            for (QWidget* target : {m_user->named<QWidget>("Layer"), tab}) {
                QVERIFY(target);
                m_user->named<QWidget>(name)->setFocus();
                clickOn(target, {12, 12});
                const FigureSpec before = m_user->session().scene().figure;
                m_user->press(Qt::Key_G);
                m_user->press(Qt::Key_Right);
                QCOMPARE(m_user->session().scene().figure.grid, !before.grid);
                QCOMPARE(m_user->session().scene().figure.layer, before.layer + 1);
            }
        }
        QCOMPARE(slides()[0].notes + slides()[0].title, "");
    }

    void controlSInTheNotesSaves()
    {
        openLesson({"view=rollout"});
        notes()->setFocus();
        QTest::keyClicks(notes(), "A note");
        m_user->press(Qt::Key_S, Qt::ControlModifier);
        QVERIFY(!QApplication::activeModalWidget());
        QCOMPARE(readLesson(file()).slides[0].notes, "A note");
    }

    void addingAndSavingLeaveTheWindowFree()
    {
        openLesson({"view=rollout"});
        const auto trigger = [&](const char* id) { m_user->window.findChild<QAction*>(id)->trigger(); };
        for (int i = 0; i < 3; ++i)
            trigger("add slide");
        QCOMPARE(slides().size(), 1); // No event has been handled since.
        m_user->settle();
        QCOMPARE(slides().size(), 4);

        trigger("save lesson");
        QCOMPARE(saveButton(), "Saving…");
        m_user->editor().setText(&Slide::notes, "Typed meanwhile");
        m_user->settle();
        QCOMPARE(readLesson(file()).slides.size(), 4);
        QCOMPARE(saveButton(), "Save");
        m_user.reset();
        QCOMPARE(Draft::abandoned()->read().slides[3].notes, "Typed meanwhile");
    }
};

VITRINE_TEST(LostWorkTest)
#include "LostWorkTest.moc"

#include "gui/engine/lessons/LessonFile.h"
#include "gui/window/dialogs/ExportDialog.h"
#include "gui/window/lessons/DeckDialog.h"
#include "gui/window/panels/Controls.h"
#include "gui/window/shell/PlaybackStrip.h"
#include "tests/gui/window/Driver.h"
#include "tests/support/Views.h"

#include <QFileDialog>
#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QTemporaryDir>

using namespace vitrine;
using namespace vitrine::test;

/// The window stays small, and leads to all that it can do.
class FindableTest : public QObject {
    Q_OBJECT

    static void checkGroups(QMenu* menu)
    {
        emit menu->aboutToShow();
        int run = 0;
        for (const QAction* action : menu->actions()) {
            run = action->isSeparator() ? 0 : run + 1;
            QVERIFY2(run <= 12, qPrintable(action->text()));
            if (action->menu())
                checkGroups(action->menu());
        }
    }

    std::unique_ptr<Driver> m_user;

private slots:
    void init() { startAfresh(m_user); }

    void aTabAndItsFirstControlLeadToEveryView()
    {
        m_user->session().setFolder("sample:marked");
        m_user->session().edit([](Scene& scene) { scene.figure = {.view = galleryView().name(), .sample = 2}; });
        m_user->settle();
        std::vector<const View*> missing = viewsFor();
        std::erase_if(missing, [](const View* view) { return !tabOf(view); });
        for (const Tab& tab : tabs()) {
            if (!tab.viewFor(*m_user->rendered().run->model))
                continue;
            m_user->click(pageInfo(tab.page()).title);
            m_user->click(tab.label);
            for (int index = 0, count = 1; index < count; ++index) {
                if (tab.variants.size() > 1) {
                    const Control control = controlsFor(m_user->session()).main.at(0);
                    count = int(control.options.size());
                    m_user->session().edit([&](Scene& scene) { control.set(scene, index); });
                    m_user->settle();
                }
                std::erase(missing, m_user->rendered().view);
                QCOMPARE(m_user->window.findChild<PlaybackStrip*>()->isVisible(), m_user->session().axis() != nullptr);
            }
        }
        QVERIFY(missing.empty());
    }

    void noMenuHasOverTwelveEntriesInAGroup()
    {
        for (const QPushButton* button : m_user->window.findChildren<QPushButton*>())
            if (button->menu() && button->isVisible())
                checkGroups(button->menu());
        const DropButton layers("drop", [](QMenu* menu) {
            for (int layer = 0; layer < 32; ++layer)
                menu->addAction("Layer");
        });
        checkGroups(layers.menu());
    }

    void noHeadingIsCutBesideTheSlides()
    {
        m_user->press(Qt::Key_L);
        m_user->session().edit([](Scene& scene) { scene.run.experiments.shuffleSeed = 1; });
        for (const View* view : viewsFor()) {
            m_user->session().setView(view->name());
            m_user->settle();
            const RenderedFigure& rendered = m_user->rendered();
            const QString heading = (rendered.caption.title + ' ' + rendered.caption.subtitle.text()).trimmed();
            QVERIFY2(view->page().fillsCanvas || rendered.figure.words().startsWith(heading), qPrintable(heading));
        }
    }

    void controlSSavesAndControlEExports()
    {
        const QTemporaryDir folder;
        QTimer chooser;
        connect(&chooser, &QTimer::timeout, this, [&] {
            if (auto* dialog = qobject_cast<QFileDialog*>(QApplication::activeModalWidget())) {
                dialog->findChild<QLineEdit*>()->setText(folder.filePath("a.vitrine-lesson"));
                static_cast<QDialog*>(dialog)->accept();
            }
        });
        chooser.start(5);
        m_user->press(Qt::Key_S, Qt::ControlModifier);
        m_user->activate();
        QCOMPARE(readLesson(folder.filePath("a.vitrine-lesson")).slides.size(), 1U);

        m_user->press(Qt::Key_E, Qt::ControlModifier);
        m_user->click("Whole lesson");
        QTRY_VERIFY(qobject_cast<DeckDialog*>(QApplication::activeModalWidget()));
        m_user->click("This figure");
        QTRY_VERIFY(qobject_cast<ExportDialog*>(QApplication::activeModalWidget()));
    }

    void aReaderTriesThingsAndChangesNoSlide()
    {
        m_user->addSlide("One", "view=heads");
        m_user->addSlide("Two", "view=rollout");
        m_user->editor().setText(&Slide::notes, "<b>Notes</b>");
        const Lesson lesson = m_user->editor().lesson();
        m_user->window.findChild<QAction*>("read lesson")->trigger();
        m_user->settle();
        QCOMPARE(m_user->window.findChild<QLabel*>("readerText")->text(), "<b>Notes</b>");
        m_user->press(Qt::Key_Left);
        QVERIFY(!m_user->answering("Discard", [&] { m_user->click("Back"); }));
        QCOMPARE(m_user->rendered().view, &headsView());
        m_user->click("Next");
        m_user->press(Qt::Key_Left);
        m_user->click("Edit");
        QVERIFY(m_user->window.lessons().showsPanel() && m_user->window.lessons().prefetcher().showsSlideAsMade());
        QVERIFY(m_user->editor().lesson() == lesson);
    }

    void theStartPageLeadsToTheLessonAndToTraining()
    {
        m_user->press(Qt::Key_W, Qt::ControlModifier);
        m_user->click("Watch a ViT learn");
        QTRY_VERIFY_WITH_TIMEOUT(m_user->window.findChild<QLabel*>("teachStatus")->text().contains("which quarter"),
                                 120'000);
        m_user->click("Close");
        m_user->activate();
        m_user->click("Take the lesson");
        QVERIFY(m_user->window.lessons().isReading() && !m_user->window.lessons().showsPanel());
    }

    void taughtClassesAreNamedAndStayInRecent()
    {
        const QString classes = fixture("classes/linear.vitrine-classes");
        m_user->drop({classes});
        QTRY_VERIFY(m_user->window.findChild<QPushButton*>("model")->accessibleName().startsWith("Taught"));
        QVERIFY(m_user->session().preferences().recentFiles().contains(classes));
    }
};

VITRINE_TEST(FindableTest)
#include "FindableTest.moc"

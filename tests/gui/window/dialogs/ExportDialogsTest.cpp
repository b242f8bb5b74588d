#include "gui/window/dialogs/ExportDialog.h"
#include "gui/window/lessons/DeckDialog.h"
#include "tests/gui/window/Driver.h"
#include "tests/gui/window/Menus.h"
#include "tests/support/Scenes.h"

#include <QDir>
#include <QPointer>

using namespace vitrine;
using namespace vitrine::test;

class ExportDialogsTest : public QObject {
    Q_OBJECT

    /// A zip's directory names each slide's part.
    bool hasSlides(const QString& name, int count) const
    {
        const QByteArray bytes = contents(m_folder.filePath(name));
        const auto has = [&](int number) {
            return bytes.contains("slides/slide" + QByteArray::number(number) + ".xml");
        };
        return has(count) && !has(count + 1);
    }

    QPointer<DeckDialog> openDeckDialog()
    {
        Deck deck{.title = "Deck", .surroundings = {m_folder.path(), {fixture("models/vit")}}};
        deck.sheet.width = 320;
        for (const char* view : {"view=heads", "view=attention"}) {
            deck.lesson.slides.push_back(captureSlide(sceneOf(view)));
            deck.lesson.slides.back().notes = "Private words";
        }
        auto* dialog = new DeckDialog(m_user->session(), deck, &m_user->window);
        dialog->open();
        return dialog;
    }

    int layers() const { return m_user->session().rendered().run->shape().layers; }

    std::unique_ptr<Driver> m_user;
    QTemporaryDir m_folder;

private slots:
    void init()
    {
        startAfresh(m_user);
        m_user->drop({fixture("models/photo.png")});
    }

    void cleanup() { m_user.reset(); }

    void aFigureGoesLayerByLayerOnlyInPowerPoint()
    {
        m_user->press(Qt::Key_E, Qt::ControlModifier);
        const QPointer dialog = m_user->window.findChild<ExportDialog*>();
        choose(*dialog, "format", "PowerPoint");
        m_user->click("A slide each");
        dialog->save({m_user->session().scene().run.photo.name}, m_folder.filePath("figure.pptx"));
        QTRY_VERIFY(!dialog || !dialog->isVisible());
        QVERIFY(hasSlides("figure.pptx", layers()));
        QCOMPARE(m_user->session().scene().sheet.steps, LayerSteps::Off);
    }

    void aLessonStepsThroughTheChosenSlide()
    {
        const QPointer dialog = openDeckDialog();
        m_user->click("PowerPoint");
        m_user->click("A slide each");
        choose(*dialog, "steppedSlides", "2.");
        QCOMPARE(qobject_cast<QPushButton*>(dialog->focusWidget())->text(), "Export…"); // For Enter.
        dialog->save(m_folder.filePath("lesson.pptx"));
        QTRY_VERIFY(!dialog || !dialog->isVisible());
        QVERIFY(hasSlides("lesson.pptx", 1 + layers()));
    }

    void aLessonsPageHasItsNotesOnlyIfChosen()
    {
        for (const bool hasNotes : {false, true}) {
            const QPointer dialog = openDeckDialog();
            m_user->click("PowerPoint");
            m_user->click("Animated"); // A choice for another format does not count.
            m_user->click("Web page");
            m_user->click(hasNotes ? "Included" : "Kept private");
            dialog->save(m_folder.filePath("lesson.html"));
            QTRY_VERIFY(!dialog || !dialog->isVisible());
            QCOMPARE(contents(m_folder.filePath("lesson.html")).contains("Private words"), hasNotes);
        }
    }
};

VITRINE_TEST(ExportDialogsTest)
#include "ExportDialogsTest.moc"

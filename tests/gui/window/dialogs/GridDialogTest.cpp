#include "gui/window/dialogs/GridDialog.h"

#include "gui/engine/lessons/Lesson.h"
#include "gui/export/CommandText.h"
#include "gui/export/Export.h"
#include "tests/gui/views/layout/Inspection.h"
#include "tests/gui/window/Driver.h"

#include <QLineEdit>
#include <QMenu>
#include <QPushButton>
#include <QTemporaryDir>

using namespace vitrine;
using namespace vitrine::test;

class GridDialogTest : public QObject {
    Q_OBJECT

    /// Returns whether the compare menu offers that entry.
    bool choose(const QString& entry)
    {
        for (const QPushButton* button : m_user->window.findChildren<QPushButton*>()) {
            if (button->accessibleName() != "Compare")
                continue;
            emit button->menu()->aboutToShow();
            for (QAction* action : button->menu()->actions())
                if (action->text() == entry && action->isEnabled()) {
                    action->trigger();
                    m_user->settle();
                    return true;
                }
        }
        return false;
    }

    QString columns() { return setting::columns.get(m_user->session().scene()); }
    std::size_t pictures() { return photoRects(m_user->rendered().figure).size(); }

    std::unique_ptr<Driver> m_user;

private slots:
    void init()
    {
        startAfresh(m_user);
        QVERIFY(QImage(fixture("models/photo.png")).scaled(60, 90).save(m_folder.filePath("tall.png")));
        m_user->drop({m_folder.filePath("tall.png")});
    }

    void cleanupTestCase() { m_user.reset(); }

    void oneClickSetsEachPhotoBesideItsRollout()
    {
        QVERIFY(choose("Grid of input and rollout"));
        QCOMPARE(pictures(), 4);
        const QString command = commandLine(m_user->session().exportableScene(), "a.pdf");
        QVERIFY2(command.contains("photo.png --model") &&
                     command.contains("--column input --column rollout --row " + m_folder.filePath("tall.png")),
                 qPrintable(command));
        m_user->session().closePhoto(0);
        m_user->settle();
        QCOMPARE(pictures(), 2);
        QVERIFY(choose("End the grid"));
        QCOMPARE(pictures(), 1);
        QVERIFY(!choose("Edit the grid…"));
    }

    void columnsComeFromOtherPagesAndModels()
    {
        QVERIFY(choose("Start a grid with this view"));
        QVERIFY(!choose("Add this view to the grid"));
        m_user->click("Heads");
        m_user->session().edit(
            [](Scene& scene) { scene.figure = sceneOf("view=heads layer=2 head=3 query=2,2").figure; });
        m_user->settle();
        QVERIFY(choose("Add this view to the grid"));
        m_user->click("Explain");
        QVERIFY(choose("Add this view to the grid"));
        QCOMPARE(columns(), "input\nrollout\nattention,head=3,layer=2,query=2,2\nrelevance");

        m_user->drop({fixture("models/dinov2")});
        QVERIFY(choose("Add this view to the grid"));
        const Scene scene = m_user->session().scene();
        QStringList models;
        for (const GridColumn& column : scene.figure.columns)
            models << scene.cell(scene.run.photo, column).run.model.section('/', -1);
        QCOMPARE(models.join(' '), "vit vit vit vit dinov2");
        QCOMPARE(pictures(), 10);
        QCOMPARE(m_user->banner(), "");
    }

    void theDialogOrdersNamesAndRemovesColumnsAndChoosesPhotos()
    {
        QVERIFY(choose("Grid of input and rollout") && choose("Edit the grid…"));
        const QPointer dialog = m_user->window.findChild<GridDialog*>();
        m_user->click("Move column 2 earlier");
        QTest::keyClicks(dialog->findChild<QLineEdit*>(), "<b>Mine, too");
        m_user->settle();
        QCOMPARE(columns(), "rollout,heading=<b>Mine, too\ninput");
        QVERIFY(m_user->rendered().figure.words().contains("<b>Mine, too"));
        m_user->click("Maps of one kind share a colour scale");
        QVERIFY(m_user->session().scene().figure.sharedScale);

        for (const char* photo : {"tall.png", "photo.png"}) { // The last photo stays.
            m_user->click(photo);
            QCOMPARE(namesOf(m_user->session().scene().rowPhotos()), QStringList{fixture("models/photo.png")});
        }
        m_user->click("Remove column 1");
        QCOMPARE(columns(), "input");
        m_user->click("Remove column 1");
        QTRY_VERIFY(!dialog || !dialog->isVisible());
        QCOMPARE(m_user->rendered().caption.title, "Attention rollout");
    }

    void aGridReopensFromItsFigureAndFromASlide()
    {
        Scene scene = sceneOf("row=" + m_folder.filePath("tall.png") +
                              " column=input\nattention,model=" + fixture("models/dinov2"));
        const Slide slide = captureSlide(scene, {});
        QVERIFY(slide.files.size() == 2 && !setting::columns.get(slide.scene).contains("fixtures"));
        QVERIFY(placeSlide(slide, {m_folder.path(),
                                   {scene.run.model, fixture("models/dinov2")},
                                   m_user->session().photos().paths()}) == scene);

        Cache cache;
        CacheAccess access(cache);
        exportScene(scene, {scene.run.photo.name, m_folder.filePath("grid.png")}, access);
        m_user->drop({fixture("models/dinov2")});
        m_user->drop({m_folder.filePath("grid.png")});
        QVERIFY(m_user->session().scene().figure == scene.figure);
        QCOMPARE(pictures(), 4);
    }

private:
    QTemporaryDir m_folder;
};

VITRINE_TEST(GridDialogTest)
#include "GridDialogTest.moc"

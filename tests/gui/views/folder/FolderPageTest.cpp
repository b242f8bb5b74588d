#include "gui/engine/lessons/LessonFile.h"
#include "gui/engine/teaching/Teacher.h"
#include "gui/export/Export.h"
#include "gui/export/SheetLayout.h"
#include "gui/io/SafeFile.h"
#include "gui/window/teaching/Teaching.h"
#include "tests/gui/views/layout/Inspection.h"
#include "tests/gui/window/Driver.h"
#include "tests/support/MarkedSet.h"
#include "tests/support/Views.h"

#include <QRegularExpression>
#include <QTemporaryDir>

using namespace vitrine;
using namespace vitrine::test;

/// A folder with a shortcut, a wrong label, a copy across its splits and a broken file, in the window.
class FolderPageTest : public QObject {
    Q_OBJECT

    QString inSet(const QString& name = {}) const { return QDir::cleanPath(m_folder.filePath("private set/" + name)); }
    QString words() { return m_user->rendered().figure.words(); }

    /// Clicks the first hotspot whose read-out has these words.
    void clickOn(const QString& text)
    {
        for (const Group& group : m_user->rendered().figure.groups)
            for (const Hotspot& hotspot : group.hotspots)
                if (const Hover hover = hotspot.hover ? hotspot.hover(hotspot.rect.center()) : Hover();
                    QStringList{hover.heading, hover.value, hover.note}.join(' ').contains(text))
                    return m_user->click(hotspot.rect.center());
        QFAIL(qPrintable(text + " is not in: " + words()));
    }

    void clickText(const QString& wanted)
    {
        for (const auto& [rect, text] : textRects(m_user->rendered().figure))
            if (text.startsWith(wanted))
                return m_user->click(rect.center());
        QFAIL(qPrintable(wanted + " is not in: " + words()));
    }

    void openSet()
    {
        useClasses(m_user->session(), fixture("models/vit"), m_classes);
        m_user->drop({inSet()});
    }

    Scene sceneInSet(const QString& flags, const QString& model = {}) const
    {
        Scene scene = sceneOf(flags, model);
        scene.figure.folder = inSet();
        scene.run.classes = model.isEmpty() ? m_classes : QString();
        return scene;
    }

    QTemporaryDir m_folder;
    QString m_classes = m_folder.filePath("set.vitrine-classes");
    std::unique_ptr<Driver> m_user;

private slots:
    void initTestCase()
    {
        writeMarkedSet(inSet("train"));
        writeMarkedSet(inSet("test"), 2);
        Cache cache;
        CacheAccess access(cache);
        writeFile(
            m_classes,
            classesBytes(learnClasses(seeClasses(access, sceneOf().run, readClassFolder(inSet("train")).classes, {}), 0)
                             .classes));
        QVERIFY(QFile::rename(inSet("test/marked/3.png"), inSet("test/plain/misfiled.png")));
        QVERIFY(QFile::copy(inSet("train/plain/5.png"), inSet("test/plain/leaked.png")));
        writeFile(inSet("test/plain/broken.png"), "text");
    }

    void init() { startAfresh(m_user); }
    void cleanup() { m_user.reset(); }

    void aCellLeadsToItsMistake()
    {
        QVERIFY(!m_user->window.findChild<QAction*>("page Folder")->isEnabled());
        openSet();
        QVERIFY2(words().contains("40 of 41 right") && words().contains("Photos 1 to"), qPrintable(words()));
        m_user->press(Qt::Key_Down);
        QVERIFY(!words().contains("Photos 1 to"));
        clickOn("Labelled “plain” 1 photo taken for “marked”");
        QVERIFY(words().contains("1 photo: labelled"));
        clickOn("misfiled.png");
        QCOMPARE(m_user->rendered().view, &relevanceView());
        QCOMPARE(m_user->rendered().run->spec.photo.name, inSet("test/plain/misfiled.png"));
        QCOMPARE(m_user->rendered().at.classes, (std::vector{0, 1}));

        m_user->click("Folder");
        clickText("Show all");
        m_user->session().edit([](Scene& scene) { scene.figure.photoOrder = PhotoOrder::Likeness; });
        m_user->settle();
        Cache cache;
        const RawValues alike = rawValuesOf(m_user->session().exportableScene(), cache);
        QCOMPARE(alike.texts[0][0], inSet("test/plain/misfiled.png"));
        for (int row = 0; row < alike.texts.size(); ++row)
            QCOMPARE(alike.texts[row][2], row < 20 ? "marked" : "plain");
        m_user->click("Close the folder");
        QVERIFY(!m_user->window.findChild<QAction*>("page Folder")->isEnabled());
    }

    void theWrongLabelAndTheCopyAreListed()
    {
        Cache cache;
        const RawValues table = rawValuesOf(sceneInSet("view=labels", "dinov2-registers-backbone"), cache);
        QCOMPARE(table.texts[0], (QStringList{inSet("test/plain/misfiled.png"), "plain", "marked", ""}));
        QStringList copies;
        for (const QStringList& row : table.texts)
            if (!row[3].isEmpty())
                copies << row[0] << row[3];
        QCOMPARE(copies, (QStringList{inSet("test/plain/leaked.png"), inSet("train/plain/5.png")}));
    }

    void theMarkIsFoundAndPastedAndAHeadIsMuted()
    {
        openSet();
        m_user->click("Evidence");
        QVERIFY2(words().contains("Relied on, by both tests"), qPrintable(words()));
        clickOn("Click to paste");
        QVERIFY2(words().contains("Accuracy 97.6% → 46.3%"), qPrintable(words()));
        m_user->press(Qt::Key_Z, Qt::ControlModifier);
        QVERIFY(words().contains("No experiment"));
        m_user->click("Evidence");
        clickOn("Layer 2, head 3");
        QCOMPARE(m_user->rendered().view, &folderTestView());
        QVERIFY(m_user->session().scene().run.experiments == (Experiments{.mutedHeads = {{1, 2}}}));
    }

    void theTourLeadsToAUnitThatCanBeMuted()
    {
        openSet();
        m_user->session().edit([](Scene& scene) { scene.figure = sceneOf("view=tour-mlp layer=2 query=2,2").figure; });
        m_user->settle();
        const QString unit = QRegularExpression(R"(Unit \d+)").match(words()).captured();
        clickText(unit);
        QCOMPARE(m_user->rendered().view, &neuronsView());
        QCOMPARE(m_user->session().folder(), inSet());
        QCOMPARE(QRegularExpression(R"(Unit \d+)").match(words()).captured(), unit);
        clickText("Mute");
        QVERIFY(m_user->session().scene().run.experiments.mutedUnits ==
                (std::vector<UnitId>{{1, unit.mid(5).toInt() - 1}}));
    }

    void neitherASlideNorAFigureNamesTheFolder()
    {
        openSet();
        m_user->press(Qt::Key_L, Qt::ControlModifier);
        const QByteArray lesson = encodeLesson(m_user->editor().lesson());
        const Slide slide = parseLesson(lesson, {}).slides.at(0);
        QVERIFY(!lesson.contains(m_folder.path().section('/', -1).toUtf8()) && slide.files.size() == 1 &&
                slide.scene.kind() == SceneKind::Text);
        QCOMPARE(QImage::fromData(slide.files[slide.scene.figure.keptFigure.name]).width(), 2560);
        Lesson prying = m_user->editor().lesson();
        prying.slides[0].scene.figure = {.view = "gallery", .folder = inSet()};
        VERIFY_REFUSED(parseLesson(encodeLesson(prying), {}), "a folder outside the lesson");

        const Scene scene = m_user->session().exportableScene();
        const QString figure = m_folder.filePath("figure.svg");
        CacheAccess access(m_user->session().cache());
        exportScene(scene, {scene.run.photo.name, figure}, access);
        QVERIFY(!contents(figure).contains(m_folder.path().section('/', -1).toUtf8()));
        const int open = m_user->session().photos().count();
        m_user->window.lessons().goTo(0);
        m_user->settle();
        QVERIFY(m_user->session().scene().kind() == SceneKind::Text && m_user->session().photos().count() == open);
        m_user->click("Folder");
        m_user->click("Close the folder");
        m_user->drop({figure});
        QCOMPARE(m_user->session().folder(), inSet());
        QCOMPARE(m_user->rendered().view, &galleryView());
    }

    void aPhotoThatIsDroppedOnTheGalleryIsShown()
    {
        openSet();
        m_user->drop({":/samples/camera.png"});
        QCOMPARE(m_user->session().page(), Page::Overview);
    }

    void aFolderThatChangesOrGoesIsNoticed()
    {
        const QString folder = m_folder.filePath("changing");
        writeMarkedSet(folder);
        m_user->drop({folder});
        QVERIFY(words().contains("of 40"));
        QVERIFY(QFile::remove(folder + "/plain/19.png"));
        m_user->drop({folder});
        QVERIFY2(words().contains("of 39"), qPrintable(words()));
        QVERIFY(QDir(folder).removeRecursively());
        m_user->click("Neurons");
        QVERIFY2(m_user->banner().contains("has gone") || m_user->banner().contains("no such"),
                 qPrintable(m_user->banner()));
    }

    void everyTabFitsEveryPaperAndModel()
    {
        QVERIFY(QDir().mkpath(m_folder.filePath("lone/a")) && QDir().mkpath(m_folder.filePath("lone/b")));
        QVERIFY(QFile::copy(inSet("train/plain/1.png"), m_folder.filePath("lone/a/1.png")) &&
                QFile::copy(inSet("train/marked/1.png"), m_folder.filePath("lone/b/1.png")));
        Cache cache;
        QStringList faults;
        for (const QString model : {"", "clip", "dinov2-registers-backbone"})
            for (const QString& folder : {inSet(), m_folder.filePath("lone"), m_folder.filePath("lone/a")})
                for (const View* view : viewsOn(Page::Folder)) {
                    CacheAccess access(cache);
                    Scene scene = sceneInSet("sample=8 shuffle=1 view=" + view->name(), model);
                    scene.figure.folder = folder;
                    std::vector<Figure> figures{renderFigure(scene, access, {{740, 560}}).figure};
                    for (const Paper paper : {Paper::Slide, Paper::Column})
                        figures.push_back(
                            composeSheet(ResolvedScene(scene, access, OutOfRange::Clamp), {.paper = paper}));
                    for (const Figure& figure : figures)
                        if (const QString fault = misplacedText(figure);
                            !fault.isEmpty() || figure.words().contains("nan"))
                            faults << QStringList{view->name(), model, folder, QString::number(figure.size.width()),
                                                  fault}
                                          .join(": ");
                }
        QVERIFY2(faults.isEmpty(), qPrintable(faults.join('\n')));
    }
};

VITRINE_TEST(FolderPageTest)
#include "FolderPageTest.moc"

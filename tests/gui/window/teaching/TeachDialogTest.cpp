#include "gui/window/teaching/TeachDialog.h"
#include "gui/engine/teaching/ClassesFile.h"
#include "gui/io/SafeFile.h"
#include "gui/window/teaching/ClassList.h"
#include "gui/window/teaching/ResultFigure.h"
#include "tests/gui/window/Driver.h"
#include "tests/support/Colours.h"

#include <QFileDialog>
#include <QLineEdit>
#include <QTemporaryDir>

using namespace vitrine;
using namespace vitrine::test;

class TeachDialogTest : public QObject {
    Q_OBJECT

    TeachDialog& dialog() { return *m_user->window.findChild<TeachDialog*>(); }
    QString text(const QString& label) { return dialog().findChild<QLabel*>(label)->text(); }

    void finish()
    {
        QVERIFY(QTest::qWaitFor([&] { return !dialog().isBusy(); }, 60'000));
    }

    static void dropOn(QWidget* target, const QStringList& paths)
    {
        QList<QUrl> urls;
        for (const QString& path : paths)
            urls << QUrl::fromLocalFile(path);
        QMimeData data;
        data.setUrls(urls);
        QDragEnterEvent enter = dragEnter({20, 70}, Qt::CopyAction, data);
        QApplication::sendEvent(target, &enter);
        QDropEvent drop({20, 70}, Qt::CopyAction, &data, Qt::LeftButton, {});
        QApplication::sendEvent(target, &drop);
    }

    void teach()
    {
        m_user->click("Teach");
        finish();
    }

    /// Opens the dialog with two classes, blue and red.
    void gather()
    {
        writeColours(m_folder.filePath("two/blue"), Qt::blue, 3);
        writeColours(m_folder.filePath("two/red"), Qt::red, 3);
        m_user->press(Qt::Key_T, Qt::ControlModifier);
        dialog().addFolders({m_folder.filePath("two")});
        finish();
    }

    std::vector<PhotoClass> classes() { return dialog().findChild<ClassList*>()->classes(); }

    QTemporaryDir m_folder;
    std::unique_ptr<Driver> m_user;

private slots:
    void init() { startAfresh(m_user); }
    void cleanup() { m_user.reset(); }

    void aDroppedFolderIsTaughtAndAMistakeOpensItsPhoto()
    {
        writeColours(m_folder.filePath("set/blue"), Qt::blue, 5);
        writeColours(m_folder.filePath("set/red"), Qt::red, 5);
        const QString misfiled = writeColours(m_folder.filePath("set/red"), Qt::blue, 1)[0];
        m_user->drop({m_folder.filePath("set")});
        m_user->click("Teach these classes…");
        finish();
        teach();
        QCOMPARE(text("accuracy"), "90.9%");

        auto* figure = dialog().findChild<ResultFigure*>();
        QTest::keyClick(figure, Qt::Key_Down);
        for (int step = 0; step < 9; ++step)
            QTest::keyClick(figure, Qt::Key_Right);
        QTest::keyClick(figure, Qt::Key_Left);
        QCOMPARE(figure->accessibleDescription(), "Labelled “red” 1 photo taken for “blue”");
        QTest::keyClick(figure, Qt::Key_Return);
        QVERIFY(figure->figure().words().contains("1 photo: labelled"));

        dialog().save(m_folder.filePath("set.vitrine-classes"));
        finish();
        QTest::mouseClick(figure, Qt::LeftButton, {}, {40, 70});
        m_user->activate();
        QVERIFY(!dialog().isVisible());
        QCOMPARE(m_user->rendered().run->spec.photo.name, misfiled);
        QCOMPARE(m_user->rendered().run->spec.classes, m_folder.filePath("set.vitrine-classes"));
        QCOMPARE(m_user->rendered().run->predictions(1)[0].label, "blue");

        m_user->window.findChild<QAction*>("own classes")->trigger();
        m_user->settle();
        QCOMPARE(m_user->rendered().run->shape().classes, 10);
    }

    void aMisfiledOrUnreadablePhotoIsTakenOut()
    {
        writeColours(m_folder.filePath("mixed/blue"), Qt::blue, 5);
        writeColours(m_folder.filePath("mixed/red"), Qt::red, 5);
        writeColours(m_folder.filePath("mixed/red"), Qt::blue, 1);
        for (const QString name : {"one.jpg", "two.jpg"})
            writeFile(m_folder.filePath("mixed/red/" + name), "text");
        m_user->drop({m_folder.filePath("mixed")});
        m_user->click("Teach these classes…");
        finish();
        teach();
        QVERIFY(std::ranges::any_of(dialog().findChildren<QLabel*>(),
                                    [](const QLabel* label) { return label->text().contains("one.jpg, two.jpg"); }));
        for (const Qt::Key key : {Qt::Key_Down, Qt::Key_Delete}) // The mistake comes first.
            QTest::keyClick(dialog().findChild<ResultFigure*>(), key);
        finish();
        QCOMPARE(text("accuracy"), "100.0%");
    }

    void classesAreMadeByHand()
    {
        m_user->press(Qt::Key_T, Qt::ControlModifier);
        const auto cards = dialog().findChildren<QWidget*>("classCard");
        QTest::keyClicks(cards[0]->findChild<QLineEdit*>(), "sky");
        dropOn(cards[0], writeColours(m_folder.filePath("a"), Qt::blue, 3) << m_folder.filePath("notes.txt"));
        QVERIFY(text("teachStatus").contains("Skipped 1 file"));
        teach();
        QVERIFY(text("teachStatus").contains("only one class"));
        QTest::keyClicks(cards[1]->findChild<QLineEdit*>(), "rose");
        teach();
        QVERIFY(text("teachStatus").contains("“rose” has no photos"));
        dropOn(cards[1], writeColours(m_folder.filePath("b"), Qt::red, 3));

        m_user->click("MLP");
        for (QPushButton* button : dialog().findChildren<QPushButton*>())
            if (button->text() == "Teach")
                button->click(); // No event is handled before the next line.
        dialog().reject();
        QCOMPARE(text("teachStatus"), "Cancelled.");
        QVERIFY(dialog().isVisible());

        teach();
        m_user->click("Use these classes");
        finish();
        m_user->settle();
        QCOMPARE(m_user->rendered().run->labels->full, (QStringList{"sky", "rose"}));
        QCOMPARE(readClasses(m_user->session().scene().run.classes).head.hiddenUnits(), 64);
    }

    void quittingAsksAboutClasses()
    {
        const auto quit = [&] { m_user->window.close(); };
        gather();
        m_user->click("Close");
        QVERIFY(m_user->answering("Back to the classes", quit));
        QVERIFY(dialog().isVisible());
        teach();
        m_user->click("Close");
        QVERIFY(m_user->answering("Cancel", quit));
        QVERIFY(m_user->window.isVisible());

        const QString path = m_folder.filePath("asked.vitrine-classes");
        QTimer chooser;
        connect(&chooser, &QTimer::timeout, this, [&] {
            if (auto* files = qobject_cast<QFileDialog*>(QApplication::activeModalWidget())) {
                files->findChild<QLineEdit*>("fileNameEdit")->setText(path);
                static_cast<QDialog*>(files)->accept();
            }
        });
        chooser.start(5);
        QVERIFY(m_user->answering("Save…", quit));
        QVERIFY(!m_user->window.isVisible());
        QCOMPARE(readClasses(path).labels, (QStringList{"blue", "red"}));
    }

    void aLogOutKeepsTaughtClasses()
    {
        gather();
        teach();
        m_user->window.keepForNextStart();
        m_user.reset();
        m_user = std::make_unique<Driver>();
        QCOMPARE(readClasses(m_user->session().preferences().recentFiles().at(0)).labels, (QStringList{"blue", "red"}));
    }

    void everyRemovalIsUndone()
    {
        gather();
        teach();
        std::vector<std::vector<PhotoClass>> steps{classes()};
        dialog().findChild<ClassList*>()->removePhotos({classes()[1].photos[1]});
        for (const char* button : {"Remove blue", "Remove all classes"}) {
            steps.push_back(classes());
            m_user->click(button);
        }
        QVERIFY(classes().empty());
        for (; !steps.empty(); steps.pop_back()) {
            m_user->click("Bring back what was removed");
            QVERIFY(classes() == steps.back());
        }
        QVERIFY(dialog().findChild<QLabel*>("accuracy")->isVisible()); // With the head that they had.
    }

    void classesComeBackAtTheirInputSize()
    {
        const InputSize size = sceneOf("input-size=48").run.inputSize;
        m_user->session().edit([&](Scene& scene) { scene.run.inputSize = size; });
        gather();
        teach();
        const QString path = m_folder.filePath("sized.vitrine-classes");
        dialog().save(path);
        finish();

        startAfresh(m_user);
        m_user->drop({path});
        QTRY_COMPARE_WITH_TIMEOUT(m_user->rendered().run->spec.classes, path, 60'000);
        QCOMPARE(m_user->rendered().run->geometry.input, size.size);
    }

    void aDroppedFileBringsItsModelOrNamesIt()
    {
        const QString path = fixture("classes/linear.vitrine-classes");
        m_user->session().setModel(fixture("models/deit"));
        m_user->settle();
        m_user->drop({path});
        QTRY_COMPARE_WITH_TIMEOUT(m_user->rendered().run->spec.classes, path, 60'000);
        QCOMPARE(m_user->rendered().run->spec.model, fixture("models/vit"));

        TaughtClasses foreign = readClasses(path);
        foreign.fingerprint = QString(16, '0');
        foreign.modelName = "maker/absent";
        writeFile(m_folder.filePath("foreign.vitrine-classes"), classesBytes(foreign));
        m_user->drop({m_folder.filePath("foreign.vitrine-classes")});
        QTRY_VERIFY_WITH_TIMEOUT(m_user->banner().contains("(maker/absent), which has not been downloaded"), 60'000);
        QCOMPARE(m_user->session().scene().run.classes, path);
    }

    void aMissingModelIsNamed()
    {
        m_user->session().setModel("maker/absent");
        m_user->press(Qt::Key_T, Qt::ControlModifier);
        teach();
        QVERIFY(text("teachStatus").contains("absent has not been downloaded"));
    }
};

VITRINE_TEST(TeachDialogTest)
#include "TeachDialogTest.moc"

#include "gui/window/dialogs/ModelForm.h"

#include "core/model/Model.h"
#include "gui/engine/lessons/LessonFile.h"
#include "gui/export/Export.h"
#include "gui/io/SafeFile.h"
#include "gui/window/dialogs/AnswerForm.h"
#include "tests/core/checkpoint/Expected.h"
#include "tests/gui/window/Driver.h"
#include "tests/support/Files.h"
#include "tests/support/Scenes.h"

#include <QLineEdit>
#include <QMenu>
#include <QPlainTextEdit>
#include <QTemporaryDir>

using namespace vitrine;
using namespace vitrine::test;

/// The window on a user's own weights and scans.
class ModelFormTest : public QObject {
    Q_OBJECT

    ModelForm* form() { return m_user->window.findChild<ModelForm*>(); }
    AnswerForm* questions() { return m_user->window.findChild<AnswerForm*>(); }
    QString notice() { return m_user->banner("warnings"); }
    const Run& run() { return *m_user->rendered().run; }

    void press(const QString& button)
    {
        m_user->click(button);
        QTRY_VERIFY(!form() || !form()->isBusy());
        QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
        m_user->settle();
    }

    void chooseHeads(int heads)
    {
        for (QAction* choice : form()->findChild<QPushButton*>("heads")->menu()->actions())
            if (choice->text().startsWith(QString("%1,").arg(heads)))
                choice->trigger();
    }

    /// Answers the open questions with two heads, and otherwise with the likeliest.
    void answer()
    {
        QVERIFY(questions());
        if (const auto* heads = questions()->findChild<QPushButton*>("attention-heads"))
            for (QAction* choice : heads->menu()->actions())
                if (choice->text() == "2")
                    choice->trigger();
        press("Use these answers");
        m_user->activate();
    }

    void restart()
    {
        m_user->window.close();
        m_user.reset();
        m_user = std::make_unique<Driver>(QString());
        m_user->drop({fixture("models/photo.png")});
    }

    QTemporaryDir m_folder;
    QString m_weights = m_folder.filePath("best.pth");
    std::unique_ptr<Driver> m_user;

private slots:
    void init()
    {
        startAfresh(m_user);
        QFile::remove(m_weights);
        QVERIFY(QFile::copy(fixture("checkpoints/bare/torchvision.pth"), m_weights));
        QCOMPARE(notice(), "");
    }

    void cleanup() { m_user.reset(); }

    void noNumberIsShownUntilTheQuestionsAreAnswered()
    {
        m_user->drop({m_weights});
        QVERIFY(questions() && run().spec.model != m_weights);
        press("Cancel");
        QVERIFY(run().spec.model != m_weights && m_user->banner().contains("best.pth"));
        press("Answer…");
        answer();
        QVERIFY(run().spec.model == m_weights && run().shape().heads == 2 && m_user->banner().isEmpty());
        restart();
        QVERIFY(!questions() && run().spec.model == m_weights && run().shape().heads == 2);
    }

    void correctionsAreUsedAndRemembered()
    {
        m_user->drop({m_weights});
        answer();
        QVERIFY2(notice().contains("No config names"), qPrintable(notice()));
        press("Model settings…");
        form()->findChild<QPlainTextEdit*>()->setPlainText("Pepper, bell\n<b>1</b>\n");
        press("Use these settings");
        QVERIFY(form() && run().spec.labels.isEmpty()); // One name is missing.
        form()->findChild<QPlainTextEdit*>()->appendPlainText("2 stars");
        press("Use these settings");

        const Matrix right =
            Expected(fixture("checkpoints/bare.safetensors").toStdU16String()).matrix("torchvision.pth.logits");
        const auto check = [&] {
            QVERIFY(!form());
            QCOMPARE(notice() + m_user->banner(), "");
            QCOMPARE(run().labels->brief, (QStringList{"Pepper, bell", "<b>1</b>", "2 stars"}));
            VERIFY_WITHIN(largestGap(Vector::Map(run().logits.data(), 3), right), 2e-4);
        };
        check();
        restart();
        check();
        m_user->drop({fixture("models/vit")});
        QVERIFY(run().spec == sceneOf().run);
        restart();
        m_user->drop({m_weights});
        check();
    }

    void everyFieldReachesTheModel()
    {
        m_user->drop({m_weights});
        answer();
        press("Model settings…");
        chooseHeads(4);
        press("0.5 and 0.5");
        press("Quantities");
        form()->findChildren<QLineEdit*>().front()->setText("13");
        press("Use these settings");
        QVERIFY(form()); // 13 is no multiple of the patch.
        form()->findChildren<QLineEdit*>().front()->setText("16x12");
        press("Use these settings");
        QCOMPARE(run().model->model->recipe.mean, halfNormalisation.mean);
        QCOMPARE(run().shape().heads, 4);
        QCOMPARE(run().geometry.input, (Size{16, 12}));
        QVERIFY(run().isRaw() && !m_user->predictions().contains('%'));
        QCOMPARE(notice(), ""); // The classes were left unnamed, knowingly.

        m_user->window.findChild<QAction*>("model settings")->trigger();
        QTRY_VERIFY(!form()->isBusy());
        press("Forget my settings");
        answer();
        QCOMPARE(run().model->model->recipe.mean, imageNetNormalisation.mean);
        QVERIFY(!run().isRaw() && run().geometry.input == run().shape().inputSize);
    }

    void newWeightsOfAnotherWidthAreAskedAboutAgain_data()
    {
        QTest::addColumn<QString>("way");
        for (const char* way : {"reload", "open again", "restart"})
            QTest::newRow(way) << way;
    }

    void newWeightsOfAnotherWidthAreAskedAboutAgain()
    {
        QFETCH(QString, way);
        const QTemporaryDir folder;
        const QString weights = folder.filePath("last.safetensors");
        writeFile(weights, contents(fixture("checkpoints/bare/timm.safetensors")));
        m_user->drop({weights});
        answer();
        press("Model settings…");
        form()->findChild<QPlainTextEdit*>()->setPlainText("a\nb\nc");
        press("Use these settings");
        const int width = run().shape().width;

        if (way == "open again")
            m_user->drop({fixture("models/vit")});
        overwrite(weights, contents(fixture("models/timm-vit/model.safetensors")));
        if (way == "open again")
            m_user->drop({weights});
        else if (way == "reload")
            m_user->window.findChild<QAction*>("reload")->trigger();
        else
            restart();
        m_user->settle();
        QVERIFY(questions() && questions()->findChild<QPushButton*>("attention-heads"));
        QVERIFY(!m_user->rendered().run || run().spec.model != weights);
        answer();
        QVERIFY(run().spec.model == weights && run().shape().width != width && run().spec.labels.isEmpty());
    }

    void keptNamesOutliveABadFileAndTaughtClasses()
    {
        Session& session = m_user->session();
        const QString names = m_folder.filePath("names.txt");
        writeFile(names, "a,b,c,d,e,f,g,h,i,j");
        for (const QString& file : {names, fixture("models/photo.png")}) {
            session.edit([&](Scene& scene) { scene.run.labels = file; });
            session.keepModelSettingsIfShown();
            m_user->settle();
        }
        m_user->drop({fixture("classes/linear.vitrine-classes")});
        QTRY_COMPARE(run().shape().classes, 3);
        session.keepModelSettings(run().shape());
        m_user->window.findChild<QAction*>("own classes")->trigger();
        m_user->settle();
        QCOMPARE(run().labels->brief.value(9), "j");
    }

    void deepPicturesAreAskedAboutOnceForAll()
    {
        m_user->drop({fixture("scans/grey12.deep.png"), fixture("scans/grey10.deep.tif")});
        answer();
        m_user->press(Qt::Key_PageDown);
        QVERIFY(!questions() && run().spec.photo.name.endsWith("grey10.deep.tif"));
        QVERIFY(run().spec.levels == LevelChoice{.white = 4095});
    }

    void aWarningAboutScansIsDismissedOnce()
    {
        m_user->drop({fixture("scans/grey.frames.png"), fixture("scans/grey.frames.gif")});
        QVERIFY2(notice().startsWith("grey.frames.png") && notice().contains("3 frames"), qPrintable(notice()));
        m_user->click("Dismiss");
        m_user->press(Qt::Key_PageDown);
        QCOMPARE(notice(), "");
        m_user->drop({fixture("scans/grey.pages.tif")});
        QVERIFY(notice().contains("grey.pages.tif"));
        m_user->press(Qt::Key_PageUp);
        QCOMPARE(notice(), "");
    }

    void noPatientFieldLeavesTheWindow()
    {
        const QString scan = fixture("scans/xray.negative.dcm");
        QVERIFY(contents(scan).contains("Secret"));
        m_user->drop({scan});
        m_user->press(Qt::Key_L, Qt::ControlModifier);
        const Lesson& lesson = m_user->window.lessons().editor().lesson();
        QVERIFY(lesson.slides.size() == 1 && !encodeLesson(lesson).contains("Secret"));
        QCOMPARE(loadPhoto(placeSlide(lesson.slides[0], {m_folder.path(), {fixture("models/vit")}}).run.photo.name),
                 loadPhoto(scan));
        CacheAccess access(m_user->session().cache());
        for (const Format format : {Format::Png, Format::Jpeg, Format::Svg, Format::Pdf})
            QVERIFY(!encodeScene(m_user->session().exportableScene(), format, access).contains("Secret"));
    }

    void weightsAmongPhotosAreMentioned()
    {
        const QTemporaryDir folder;
        QFile::copy(m_weights, folder.filePath("best.pth"));
        m_user->drop({folder.path()});
        answer();
        QCOMPARE(run().spec.model, folder.path());
        m_user->drop({fixture("models/vit")});
        QFile::copy(fixture("models/photo.png"), folder.filePath("loss.png"));
        m_user->drop({folder.path()});
        QCOMPARE(run().spec.photo.name, folder.filePath("loss.png"));
        QVERIFY2(notice().contains("weights as well"), qPrintable(notice()));
    }
};

VITRINE_TEST(ModelFormTest)
#include "ModelFormTest.moc"

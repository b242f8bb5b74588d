#include "gui/window/training/TrainingWindow.h"
#include "gui/engine/training/TrainedModel.h"
#include "gui/io/SafeFile.h"
#include "gui/io/UserFolders.h"
#include "gui/window/shell/PlaybackStrip.h"
#include "gui/window/teaching/ClassList.h"
#include "gui/window/teaching/TeachDialog.h"
#include "gui/window/training/TrainingForm.h"
#include "tests/gui/window/Driver.h"
#include "tests/support/Colours.h"

#include <QLineEdit>
#include <QProgressBar>
#include <QTemporaryDir>

using namespace vitrine;
using namespace vitrine::test;

class TrainingWindowTest : public QObject {
    Q_OBJECT

    static QDir models() { return dataFolder() + "/models"; }
    TeachDialog& dialog() { return *m_user->window.findChild<TeachDialog*>(); }
    TrainingForm& form() { return *dialog().findChild<TrainingForm*>(); }
    TrainingWindow& run() { return *m_user->window.findChild<TrainingWindow*>(); }
    QString text(const QString& label) { return m_user->window.findChild<QLabel*>(label)->text(); }
    int step() { return text("trainingStatus").startsWith("Step") ? run().findChild<QProgressBar*>()->value() : -1; }
    int shownStep() { return m_user->rendered().run->model->trained->snapshot().step; }

    static void waitFor(const std::function<bool()>& condition) { QVERIFY(QTest::qWaitFor(condition, 120'000)); }

    void type(const QString& field, const QString& value)
    {
        m_user->named<QLineEdit>(field)->setText(value);
        waitFor([&] { return !form().isBusy(); });
    }

    /// Opens the dialog at that level, with two classes.
    void gather(const QString& level, const QString& epochs)
    {
        m_user->press(Qt::Key_T, Qt::ControlModifier);
        dialog().addFolders({m_folder->path()});
        waitFor([&] { return !dialog().isBusy(); });
        m_user->click(level);
        type("Epochs", epochs);
    }

    /// The dialog reads a photo of each class before the run's window opens.
    void startTraining()
    {
        m_user->click("Train");
        waitFor([&] { return !dialog().isBusy(); });
    }

    void trainToTheEnd()
    {
        startTraining();
        waitFor([&] { return !run().isTraining(); });
    }

    std::unique_ptr<QTemporaryDir> m_folder;
    std::unique_ptr<Driver> m_user;

private slots:
    void init()
    {
        m_folder = std::make_unique<QTemporaryDir>();
        writeColours(m_folder->filePath("blue"), Qt::blue, 10);
        writeColours(m_folder->filePath("red"), Qt::red, 10);
        startAfresh(m_user);
    }

    void cleanup()
    {
        m_user.reset();
        models().removeRecursively();
    }

    void aRunIsWatchedPausedResumedAndKept()
    {
        gather("From scratch", "10000");
        startTraining();
        waitFor([&] { return step() > 1 && m_user->named<QWidget>("Training so far"); });
        const auto* display = m_user->named<QWidget>("Training so far");
        waitFor([&] { return display->accessibleDescription().contains("Position similarity"); });

        m_user->activate(); // The main window works meanwhile.
        m_user->click("Heads");
        QCOMPARE(m_user->rendered().view->info().page, Page::Heads);

        m_user->click("Pause");
        const int paused = step();
        QTest::qWait(500);
        QVERIFY(text("trainingStatus").endsWith("Paused."));
        const int resting = step();
        QVERIFY(resting >= paused);
        QTest::qWait(300);
        QVERIFY(step() <= resting + 1);
        m_user->click("Resume");
        waitFor([&] { return step() > resting + 2; });

        m_user->click("Stop and keep");
        waitFor([&] { return !run().isTraining(); });
        QVERIFY2(text("trainingStatus").startsWith("Stopped after"), qPrintable(text("trainingStatus")));
        m_user->click("Open the model");
        QCOMPARE(m_user->rendered().run->spec.model, models().filePath("Small ViT"));
        QVERIFY(shownStep() > resting + 2);
        QCOMPARE(m_user->rendered().run->labels->full, QStringList({"blue", "red"}));
    }

    void anyViewIsScrubbedThroughTraining()
    {
        gather("From scratch", "4");
        trainToTheEnd();
        m_user->click("Open the model");
        m_user->activate();
        const std::vector<Snapshot> snapshots = snapshotsOf(models().filePath("Small ViT"));
        const int last = snapshots.back().step;
        QCOMPARE(shownStep(), last);

        m_user->click("Heads");
        const int layer = m_user->rendered().at.layer;
        m_user->press(Qt::Key_Left);
        QCOMPARE(shownStep(), snapshots[snapshots.size() - 2].step);
        auto* strip = m_user->window.findChild<PlaybackStrip*>();
        QTest::mouseClick(strip, Qt::LeftButton, {}, strip->cell(0).center().toPoint());
        m_user->settle();
        QCOMPARE(shownStep(), 0);
        QCOMPARE(m_user->rendered().at.layer, layer);

        m_user->click("Play through training"); // Off: the keys go through the layers of that snapshot.
        m_user->press(Qt::Key_Right);
        QCOMPARE(shownStep(), 0);
        QCOMPARE(m_user->rendered().at.layer, layer + 1);
        m_user->click("Play through training");
        m_user->press(Qt::Key_Space);
        waitFor([&] { return shownStep() == last; });

        m_user->session().setModel(fixture("models/vit"));
        m_user->settle();
        QCOMPARE(m_user->banner(), "");
        QVERIFY(!m_user->named<QAbstractButton>("Play through training"));
    }

    void oneClickComparesBeforeAndAfter_data()
    {
        QTest::addColumn<QString>("level");
        QTest::newRow("fine-tuned") << "Fine-tune";
        QTest::newRow("from scratch") << "From scratch";
    }

    void oneClickComparesBeforeAndAfter()
    {
        QFETCH(QString, level);
        const bool hasBase = level == "Fine-tune";
        gather(level, "2");
        trainToTheEnd();
        const QString model = models().filePath(hasBase ? "Fine-tuned vit" : "Small ViT");
        const auto check = [&] {
            waitFor([&] { return m_user->rendered().models.size() == 2; }); // A local base is looked for first.
            const std::vector<RunSpec> runs = m_user->session().scene().runs();
            QCOMPARE(m_user->rendered().models, QStringList({hasBase ? fixture("models/vit") : model, model}));
            QCOMPARE(runs[0].snapshot, hasBase ? std::nullopt : std::optional(0));
            QCOMPARE(runs[1].snapshot, std::nullopt);
            QCOMPARE(runs[0].photo, runs[1].photo);
            QVERIFY(runs[0].inputSize == runs[1].inputSize);
        };
        m_user->click("Before and after");
        m_user->activate();
        check();
        m_user->click("Before and after");
        QCOMPARE(m_user->rendered().models, QStringList{model});
        QCOMPARE(m_user->rendered().run->spec.snapshot, std::nullopt);
        m_user->click("Before and after");
        check();
    }

    void aPlanThatCannotRunSaysWhyAndDoesNotStart()
    {
        gather("Fine-tune", "2");
        QVERIFY(form().plan());
        for (const auto& [field, value] : {std::pair("Epochs", "0"),
                                           {"Batch", "many"},
                                           {"Learning rate", "nan"},
                                           {"Input size", "33"},
                                           {"Name", "../up"}}) {
            type(field, value);
            QVERIFY2(!form().plan() && !text("trainingEstimate").contains("weights learn"), field);
            m_user->click("Train");
            QVERIFY(!m_user->window.findChild<TrainingWindow*>());
            type(field, {});
            QVERIFY2(form().plan(), field);
        }
    }

    void aLossThatIsNotFiniteIsExplainedAndAnUnreadablePhotoNamed()
    {
        writeFile(m_folder->filePath("blue/0 broken.png"), "text");
        gather("From scratch", "200");
        type("Learning rate", "1000000");
        trainToTheEnd();
        QVERIFY2(text("trainingProblem").contains("finite"), qPrintable(text("trainingProblem")));
        QVERIFY(text("trainingProblem").contains("0 broken.png"));
        QVERIFY(m_user->named<QWidget>("Training so far"));
        QVERIFY(readTrainingHistory(models().filePath("Small ViT")));
    }

    void aRunThatFailsCanBeTriedAgain()
    {
        gather("From scratch", "2");
        QDir().mkpath(QFileInfo(models().path()).path());
        writeFile(models().path(), "a file where the folder belongs");
        trainToTheEnd();
        QVERIFY(!text("trainingProblem").isEmpty());
        QVERIFY(QFile::remove(models().path()));
        m_user->click("Try again");
        waitFor([&] { return !run().isTraining(); });
        QVERIFY2(text("trainingStatus").startsWith("Trained for"), qPrintable(text("trainingStatus")));
    }

    void aDiscardedRunLeavesNothing()
    {
        gather("From scratch", "10000");
        startTraining();
        waitFor([&] { return step() > 3; });
        QVERIFY(m_user->answering("Discard", [&] { m_user->click("Discard…"); }));
        waitFor([&] { return !m_user->window.findChild<TrainingWindow*>(); });
        QCOMPARE(models().entryList(QDir::AllEntries | QDir::Hidden | QDir::NoDotAndDotDot), QStringList());
    }

    void aRunThatWasQuitGoesOn_data()
    {
        QTest::addColumn<bool>("isSamePlan");
        QTest::newRow("the same plan resumes") << true;
        QTest::newRow("another asks first") << false;
    }

    void aRunThatWasQuitGoesOn()
    {
        QFETCH(bool, isSamePlan);
        gather("From scratch", "10000");
        startTraining();
        waitFor([&] { return step() > 3; });
        QVERIFY(m_user->answering("Quit", [&] { m_user->window.close(); }));
        startAfresh(m_user);
        gather("From scratch", isSamePlan ? "10000" : "2");
        startTraining();
        waitFor([&] { return step() >= 0 || !run().isTraining(); });
        QCOMPARE(text("trainingProblem").contains("An interrupted run"), !isSamePlan);
        m_user->click(isSamePlan ? "Stop and keep" : "Discard that run and start");
        waitFor([&] { return !run().isTraining(); });
        QVERIFY2(text("trainingStatus").contains(isSamePlan ? "in an earlier run" : "Trained for 2 steps:"),
                 qPrintable(text("trainingStatus")));
    }

    void quittingOffersToKeepTheModel()
    {
        gather("From scratch", "10000");
        startTraining();
        waitFor([&] { return step() > 1; });
        run().close();
        QVERIFY(run().isTraining());
        QVERIFY(m_user->answering("Cancel", [&] { m_user->window.close(); }));
        QVERIFY(m_user->window.isVisible() && run().isTraining());
        QVERIFY(m_user->answering("Stop and keep", [&] { m_user->window.close(); }));
        QVERIFY(!m_user->window.isVisible());
        QVERIFY(m_user->session().preferences().recentFiles().contains(models().filePath("Small ViT")));
    }

    void trainingGoesOnIfALaterQuestionIsCancelled()
    {
        m_user->press(Qt::Key_L, Qt::ControlModifier);
        gather("From scratch", "10000");
        startTraining();
        waitFor([&] { return step() > 1; });
        m_user->answering("Stop and keep", [&] { m_user->window.close(); }); // Any other question is cancelled.
        QVERIFY(m_user->window.isVisible() && run().isTraining());
        m_user->answering("Don't save", [&] { m_user->window.close(); });
        QVERIFY(m_user->window.isVisible() && run().isTraining() && m_user->editor().count() == 1);
    }

    void theBuiltInPicturesAreTrainedOnFromScratchAndUnmirrored()
    {
        m_user->press(Qt::Key_T, Qt::ControlModifier);
        m_user->click("Use the built-in pictures");
        waitFor([&] { return form().plan().has_value(); });
        const TrainingPlan plan = form().plan().value_or(TrainingPlan());
        QVERIFY(plan.fromScratch && !plan.flips);
        QCOMPARE(plan.classes.size(), 4U);
    }
};

VITRINE_TEST(TrainingWindowTest)
#include "TrainingWindowTest.moc"

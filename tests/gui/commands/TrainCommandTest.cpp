#include "core/model/Model.h"
#include "core/training/NewModel.h"
#include "gui/engine/training/TrainingRun.h"
#include "gui/engine/training/TrainingSet.h"
#include "gui/io/SafeFile.h"
#include "tests/gui/commands/CommandShell.h"
#include "tests/support/Colours.h"
#include "tests/support/Files.h"
#include "tests/support/Scenes.h"

#include <QDirIterator>
#include <QJsonArray>

#include <QPainter>
#include <QRandomGenerator>
#include <QtEndian>
#include <future>

using namespace vitrine;
using namespace vitrine::test;

class TrainCommandTest : public QObject, CommandShell {
    Q_OBJECT

    Outcome train(const QString& words) const { return shell("vitrine train --threads 1 " + words); }
    QByteArray weightsIn(const QString& folder) const { return contents(inFolder(folder + "/model.safetensors")); }
    bool exists(const QString& name) const { return QFileInfo::exists(inFolder(name)); }

    /// Three steps an epoch, as "photos --model $M --batch 4 --epochs 4" gives.
    TrainingPlan planFor(const QString& output) const
    {
        return {.classes = readClassFolder(inFolder("photos")).classes,
                .output = inFolder(output),
                .base = {.model = fixture("models/vit")},
                .epochs = 4,
                .batch = 4};
    }

    static void interrupt(const TrainingPlan& plan, int step)
    {
        std::stop_source stop;
        const auto stepped = [&](const TrainingHistory& history, const Model&, double) {
            if (history.steps() == step)
                stop.request_stop();
        };
        QVERIFY_THROWS_EXCEPTION(Cancelled, vitrine::train(plan, {.reading = {stop.get_token()}, .stepped = stepped}));
    }

private slots:
    void initTestCase()
    {
        for (const QString name : {"red", "blue", "green"})
            writeColours(inFolder("photos/" + name), QColor(name), 5);
    }

    void aTrainedModelKnowsItsClasses()
    {
        for (const QString flags : {"--model $M --input-size 16 --epochs 30", "--from-scratch --epochs 30"}) {
            const Outcome trained = train("photos -o colours --json " + flags);
            QVERIFY2(trained.status == 0, qPrintable(trained.err));
            QVERIFY(trained.err.contains("It will take about") && trained.err.contains("held-out accuracy 100.0%"));
            const QJsonDocument json = trained.json();
            QCOMPARE(json["labels"].toArray(), (QJsonArray{"blue", "green", "red"}));
            QCOMPARE(json["images"], 12);
            QCOMPARE(json["held_out"], 3);
            // This model's features are short, so its head is fitted first. A new one starts at zero, which is
            // guessing.
            const double firstLoss = json["epoch_losses"][0].toDouble();
            QVERIFY(flags.contains("scratch") ? std::abs(firstLoss - std::log(3)) < 1e-6 : firstLoss < 0.3);
            QCOMPARE(shell("vitrine evaluate photos --model colours --json").json()["top1_accuracy"], 1);
            QVERIFY(!exists("colours.partial"));
        }
        const std::vector<Snapshot> snapshots = snapshotsOf(inFolder("colours"));
        QVERIFY(snapshots.size() > 10 && snapshots.front().step == 0 && snapshots.back().step == 30);
        const Outcome first = shell("vitrine classify $P --model colours/snapshots/step-000000");
        QCOMPARE(first.out.count("33.3"), 3);
    }

    void aGivenLearningRateStartsFromAHeadOfZeros()
    {
        const Outcome trained = train("photos --model $M --steps 1 --learning-rate 0.01 -o plain --json");
        QVERIFY(std::abs(trained.json()["epoch_losses"][0].toDouble() - std::log(3)) < 1e-6);
        QVERIFY2(trained.err.contains("the new head starts at zero"), qPrintable(trained.err));
    }

    void longFeaturesStartFromAHeadOfZeros()
    {
        const QString model = copyModel("vit", inFolder("long"));
        QByteArray weights = contents(model + "/model.safetensors");
        const auto headerSize = qFromLittleEndian<qint64>(weights.constData());
        const QJsonValue place =
            QJsonDocument::fromJson(weights.mid(8, headerSize))["vit.layernorm.weight"]["data_offsets"];
        for (qsizetype at = place[0].toInt(); at < place[1].toInt(); at += 4)
            qToLittleEndian(10.0F, weights.data() + 8 + headerSize + at);
        writeFile(model + "/model.safetensors", weights);
        const Outcome trained = train("photos --model long --steps 1 -o from-long --json");
        QVERIFY(std::abs(trained.json()["epoch_losses"][0].toDouble() - std::log(3)) < 1e-6);
    }

    void leftIsToldFromRight()
    {
        QRandomGenerator random(1);
        for (int i = 0; i < 40; ++i) {
            QImage photo(32, 32, QImage::Format_RGB888);
            photo.fill(QColor::fromHsv(0, 0, random.bounded(60)));
            QPainter(&photo).fillRect(i % 2 * 20, 0, 12, 32, QColor::fromHsv(0, 0, 160 + i));
            const QString folder = inFolder(i % 2 == 0 ? "sides/left" : "sides/right");
            QVERIFY(QDir().mkpath(folder) && photo.save(folder + QString("/%1.png").arg(i)));
        }
        QCOMPARE(train("sides --from-scratch --epochs 60 --snapshot-space 0 -o handed").status, 0);
        QCOMPARE(shell("vitrine evaluate sides --model handed --json").json()["top1_accuracy"], 1);
    }

    void copiesOfAPhotoStayOnOneSide()
    {
        // The labels are random, so only a photo that was learnt can be recognised.
        QRandomGenerator random(2);
        for (int i = 0; i < 40; ++i) {
            QImage noise(32, 32, QImage::Format_RGB32);
            random.fillRange(reinterpret_cast<quint32*>(noise.bits()), noise.sizeInBytes() / 4);
            const QString folder = inFolder(i % 2 == 0 ? "copies/a" : "copies/b");
            for (const char* suffix : {"png", "bmp", "ppm", "again.png"})
                QVERIFY(QDir().mkpath(folder) && noise.save(folder + QString("/%1.%2").arg(i).arg(suffix)));
        }
        const Outcome taught = shell("vitrine teach copies --model $M --hidden 64 -o noise --json");
        QVERIFY2(taught.json()["cross_validated_accuracy"].toDouble(1) < 0.75, qPrintable(taught.out));

        const TrainingEstimate estimate = estimateTraining(
            {.classes = readClassFolder(inFolder("copies")).classes, .fromScratch = SmallVit(), .holdOut = 0.3});
        QMap<QString, QSet<int>> sides;
        for (const QJsonValue entry : TrainingSet(estimate, randomVit(estimate.shape, {"a", "b"}, 0), {}, {}).roster())
            sides[entry[2].toString()] << entry[1].toInt();
        QCOMPARE(sides.size(), 40);
        QCOMPARE(sides.values().count(QSet{0}), 28);
        QCOMPARE(sides.values().count(QSet{1}), 12);
    }

    void aRunResumesByItsPhotosContent()
    {
        shell("cp -r photos changing");
        TrainingPlan plan = planFor("resumed");
        plan.classes = readClassFolder(inFolder("changing")).classes;
        const QString flags = "changing --model $M --batch 4 --epochs 4 --json -o resumed";
        QCOMPARE(train("changing --model $M --batch 4 --epochs 4 -o straight").status, 0);
        interrupt(plan, 7);
        QFile::rename(plan.classes[0].photos[1], inFolder("changing/blue/renamed.png"));
        QCOMPARE(train(flags).json()["resumed_at"], 6);
        QVERIFY(weightsIn("resumed") == weightsIn("straight"));

        plan.classes = readClassFolder(inFolder("changing")).classes;
        interrupt(plan, 7);
        const QString photo = plan.classes[0].photos[0];
        writeFile(photo, contents(fixture("models/photo.png")));
        QVERIFY(train(flags).err.contains("other photos"));
        QFile::remove(photo);
        QCOMPARE(train(flags).json()["resumed_at"], 6);
    }

    void aTimmModelIsSavedAsTransformersLoadsIt()
    {
        QCOMPARE(train("photos --model $M/../timm-vit --steps 1 -o wrapped").status, 0);
        const QJsonDocument config = QJsonDocument::fromJson(contents(inFolder("wrapped/config.json")));
        QCOMPARE(config["num_classes"], 3);
        QVERIFY(config["model_args"]["num_classes"].isUndefined()); // Its TimmWrapper would pass that twice.
    }

    void theSeedDecidesTheModelAndThreadsDoNot()
    {
        const QString run = "vitrine train photos --from-scratch --steps 3 --snapshot-space 0 ";
        shell(run + "-o one --threads 1; " + run + "-o three --threads 3; " + run + "-o other --seed 1");
        QVERIFY(!weightsIn("one").isEmpty() && weightsIn("one") == weightsIn("three"));
        QVERIFY(weightsIn("other").size() == weightsIn("one").size() && weightsIn("other") != weightsIn("one"));
    }

    void aKilledRunResumesToTheSameWeights()
    {
        const QString run =
            "vitrine train photos --threads 1 --model $M --batch 4 --epochs 100 --optimizer adamw --json -o ";
        QCOMPARE(shell(run + "whole").status, 0);
        shell(run + "killed & until test -e killed.partial/state; do sleep 0.01; done; kill -9 $!; wait");
        QVERIFY(!exists("killed"));
        QVERIFY(shell(run + "killed --seed 1").err.contains("--restart"));
        const Outcome resumed = shell(run + "killed");
        QVERIFY2(resumed.json()["resumed_at"].toInt() > 0, qPrintable(resumed.err));
        QVERIFY(weightsIn("killed") == weightsIn("whole"));
        QCOMPARE(contents(inFolder("killed/training.json")), contents(inFolder("whole/training.json")));
    }

    void noFailureLosesAFinishedEpoch()
    {
        const QString flags = "photos --model $M --batch 4 --epochs 4 --json -o ";
        QCOMPARE(train(flags + "unbroken").status, 0);
        interrupt(planFor("broken"), 7);

        // The limit lets a snapshot through, but not a state.
        if (!isWindows) {
            const Outcome full = shell("ulimit -f 300; vitrine train " + flags + "broken");
            QVERIFY2(full.status == 1 && full.err.contains("file-size limit"), qPrintable(full.err));
        }
        QVERIFY(!exists("broken"));
        QCOMPARE(train(flags + "broken").json()["resumed_at"], 6);
        QVERIFY(weightsIn("broken") == weightsIn("unbroken"));

        interrupt(planFor("broken"), 4);
        QVERIFY(weightsIn("broken") == weightsIn("unbroken"));
        const QString photo = planFor("broken").classes[0].photos[0];
        const QByteArray bytes = contents(photo);
        writeFile(photo, "no photo");
        const Outcome unreadable = train(flags + "broken");
        writeFile(photo, bytes);
        QVERIFY(unreadable.status == 1 && unreadable.err.contains(QFileInfo(photo).fileName()));
        QCOMPARE(unreadable.json()["resumed_at"], 3);
        QCOMPARE(unreadable.json()["steps"], 12);

        interrupt(planFor("broken"), 4);
        QCOMPARE(train(flags + "broken --seed 2 --restart").json()["resumed_at"], 0);
    }

    void aPausedRunWaitsAndCanBeStoppedAndKept()
    {
        TrainingControl control;
        std::promise<void> paused;
        const auto stepped = [&](const TrainingHistory& history, const Model&, double) {
            if (history.steps() == 5) {
                control.setPaused(true);
                paused.set_value();
            }
        };
        auto run = std::async(std::launch::async,
                              [&] { return vitrine::train(planFor("kept"), {.stepped = stepped}, &control); });
        paused.get_future().wait();
        const Outcome second = train("photos --model $M -o kept");
        control.stopAndKeep();
        QVERIFY2(second.err.contains("Another run"), qPrintable(second.err));
        QCOMPARE(run.get().history.steps(), 5);
        QCOMPARE(snapshotsOf(inFolder("kept")).back().step, 5);
        QVERIFY(snapshotsOf(inFolder("kept")).back().accuracy && !exists("kept.partial"));
    }

    void aLossThatIsNotFiniteEndsTheRun()
    {
        for (const QString length : {"--steps 1", "--epochs 5", "--epochs 5 --batch 2 --snapshot-space 0"}) {
            const Outcome ended = train("photos --model $M -o wild --learning-rate 1e300 --json " + length);
            QCOMPARE(ended.status, 1);
            QVERIFY2(ended.err.contains("stopped being finite") && ended.err.contains("rate of 0.01."),
                     qPrintable(ended.err));
            QCOMPARE(ended.json()["diverged"], true);
            QCOMPARE(shell("vitrine classify $P --model " + ended.json()["output"].toString()).out.count("33.3"), 3);
        }
        QCOMPARE(train("photos --model $M -o good --steps 2").status, 0);
        const QByteArray good = contents(inFolder("good/model.safetensors"));
        const Outcome again = train("photos --model $M -o good --steps 2 --learning-rate 1e300");
        QVERIFY(again.err.contains("it replaces") && again.err.contains("earlier model stays"));
        QVERIFY(contents(inFolder("good/model.safetensors")) == good && exists("good-diverged/model.safetensors"));
        QVERIFY(
            train("photos --model $M -o wild --learning-rate 1000 --batch 1 --epochs 1").err.contains("The loss rose"));
    }

    void snapshotsStayWithinTheirSpace()
    {
        QCOMPARE(train("photos --from-scratch --steps 9 --snapshot-space 2 -o bounded").status, 0);
        qint64 bytes = 0;
        for (QDirIterator file(inFolder("bounded/snapshots"), QDir::Files, QDirIterator::Subdirectories);
             file.hasNext();)
            bytes += file.nextFileInfo().size();
        QVERIFY(bytes > 1'000'000 && bytes <= 2'000'000);
    }

    void nothingButATrainedModelIsReplaced()
    {
        QCOMPARE(train("photos --model $M --steps 1 -o base").status, 0);
        const QByteArray weights = weightsIn("base");
        copyModel("vit", inFolder("theirs"));
        shell("ln -s base link; mkdir work.partial; cp -r base noted; touch work.partial/a noted/notes.txt file");
        const std::vector<std::pair<QString, QString>> refusals{
            {"--model base -o base/", "the base model"},
            {isWindows ? "--model base -o BASE" : "--model base -o link", "the base model"},
            {"--model base/snapshots/step-000000 -o base", "the base model"},
            {"--from-scratch -o theirs", "something other"},
            {"--from-scratch -o noted", "something other"},
            {"--from-scratch -o photos", "something other"},
            {"--from-scratch -o file", "something other"},
            {"--from-scratch -o work --restart", "holds something else"},
            {"--from-scratch -o nowhere/new", "does not exist"},
            {"--from-scratch --model $M -o new", "no --model"},
            {"--from-scratch --input-size 30 -o new", "Try 24"},
            {"--model $M --input-size 30 -o new", "24 or 32"},
            {"--model $M --learning-rate nan -o new", "above 0"},
            {"--model $M --hold-out 1 -o new", "below 1"},
            {"--model $M/../siglip -o new", "SigLIP"},
            {"--model $M/../timm-clip -o new", "CLIP"}};
        for (const auto& [flags, words] : refusals) {
            const Outcome refused = train("photos " + flags);
            QVERIFY2(refused.status > 0 && refused.err.contains(words), qPrintable(flags + ": " + refused.err));
        }
        QVERIFY(weightsIn("base") == weights && exists("work.partial/a") && !exists("new") && !exists("new.partial"));
    }

    void theFirstVersionOfTheHistoryIsRead()
    {
        const TrainingHistory history = readTrainingHistory(fixture("training/version-1")).value_or(TrainingHistory());
        QCOMPARE(history.baseModel, "vit-b16");
        QCOMPARE(history.epochLoss(1), 0.375);
        QCOMPARE(history.points.size(), 3U);
        QVERIFY(history.points[0].hasSnapshot && history.points[2].accuracy == 0.75);
    }
};

VITRINE_TEST(TrainCommandTest)
#include "TrainCommandTest.moc"

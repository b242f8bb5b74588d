#include "gui/engine/models/Run.h"
#include "gui/scene/SceneJson.h"
#include "tests/core/checkpoint/Expected.h"
#include "tests/gui/commands/CommandShell.h"
#include "tests/gui/io/hub/FakeHub.h"
#include "tests/support/Scenes.h"

#include <QJsonArray>
#include <QJsonObject>

using namespace vitrine;
using namespace vitrine::test;

/// The commands on users' own models and pictures: scores, questions and warnings.
class OwnFilesTest : public QObject, CommandShell {
    Q_OBJECT

    /// In which $C is the folder of checkpoints and $S that of scans.
    Outcome run(const QString& line) const
    {
        return shell("C='" + fixture("checkpoints") + "'; S='" + fixture("scans") + "'; " + line);
    }

    static Matrix answer(const QString& group, const std::string& name)
    {
        return Expected(fixture("checkpoints/" + group + ".safetensors").toStdU16String()).matrix(name);
    }

    /// One key of the first photo's predictions, by class.
    static Matrix predicted(const Outcome& outcome, const QString& key)
    {
        const QJsonArray predictions = outcome.json()["results"][0]["predictions"].toArray();
        Matrix values(1, predictions.size());
        for (const QJsonValue entry : predictions)
            values(0, entry["index"].toInt()) = float(entry[key].toDouble(NAN));
        return values;
    }

private slots:
    void taughtClassesBringTheirInputSize()
    {
        const QString line = "vitrine classify $P --json --model $M/../timm-hybrid-resnet --classes "
                             "$M/../../classes/hybrid-stem.vitrine-classes";
        const auto plain = shell(line);
        QVERIFY2(plain.status == 0 && plain.err.isEmpty(), qPrintable(plain.err));
        QCOMPARE(plain.out, shell(line + " --input-size 64").out);
        QVERIFY(shell(line + " --input-size 32").err.contains("warning"));
    }

    void scoresAreThoseOfTheLibrary_data()
    {
        QTest::addColumn<QString>("model");
        QTest::addColumn<QString>("flags");
        QTest::addColumn<QString>("scores");
        const auto row = [](const char* model, const char* flags, const char* scores) {
            QTest::addRow("%s %s", model, flags) << model << flags << scores;
        };
        row("multi-label", "", "sigmoid");
        row("one-output", "", "sigmoid");
        row("regression", "", "raw");
        row("one-output", "--scores raw", "raw");
        row("regression", "--scores softmax", "softmax");
    }

    void scoresAreThoseOfTheLibrary()
    {
        QFETCH(QString, model);
        QFETCH(QString, flags);
        QFETCH(QString, scores);
        const QString line = "vitrine classify $P --model $C/folders/" + model + ' ' + flags;
        const Outcome outcome = run(line + " --json");
        const bool isRaw = scores == "raw";
        QCOMPARE(outcome.json()["scores"].toString(), scores);
        const Matrix expected = answer("folders", (model + '.' + (isRaw ? "logits" : scores)).toStdString());
        VERIFY_WITHIN(largestGap(predicted(outcome, "score"), expected), 1e-4);
        QCOMPARE(outcome.json()["results"][0]["predictions"][0]["probability"].isNull(), isRaw);
        QCOMPARE(outcome.err, "");
        QCOMPARE(run(line).out.contains('%'), !isRaw);
    }

    void eachFlagAnswersItsQuestion()
    {
        const QString line = "vitrine classify $P $P --json --model $C/bare/torchvision.pth";
        const Outcome asked = run(line);
        QVERIFY(asked.status == 2 && asked.out.isEmpty());
        QVERIFY2(asked.err.endsWith(" --normalize imagenet --attention-heads 1\n"), qPrintable(asked.err));

        const Outcome told = run("echo a,b,c > names.txt; " + line + " --attention-heads 2 --labels names.txt" +
                                 " --normalize '[0.485, 0.456, 0.406]/[0.229, 0.224, 0.225]'");
        QCOMPARE(told.err, "");
        VERIFY_WITHIN(largestGap(predicted(told, "logit"), answer("bare", "torchvision.pth.logits")), 2e-4);
        for (const char* wrong : {"--attention-heads 3", "--normalize 123,116,103/58,57,57", "--normalize 0.5/0"})
            QCOMPARE(run(line + ' ' + wrong).status, 2);
    }

    void everyCommandAsksAndPrintsOneThatRuns_data()
    {
        QTest::addColumn<QString>("line");
        for (const char* line :
             {"classify set", "export set -o {name}.png", "trace $P -o t.safetensors", "heads", "faithfulness set",
              "teach set -o my.vitrine-classes", "bench --runs 1", "evaluate set --labels names.txt"})
            QTest::newRow(line) << line + QString(" --model $C/bare/torchvision.pth");
        QTest::newRow("models") << "models info $C/bare/torchvision.pth";
    }

    void everyCommandAsksAndPrintsOneThatRuns()
    {
        QFETCH(QString, line);
        run("mkdir -p set/a set/b; echo a,b,c > names.txt; for n in a/1 a/2 b/3 b/4; do "
            "cp $S/grey12.deep.png set/$n.png; done");
        const Outcome outcome = run("vitrine " + line);
        QVERIFY2(outcome.status == 2 && outcome.out.isEmpty(), qPrintable(outcome.err));
        QCOMPARE(outcome.err.contains(QRegularExpression("--levels '?0,4095")), line.contains(" set"));
        const Outcome answered = run(outcome.err.trimmed().section('\n', -1));
        QVERIFY2(answered.status == 0, qPrintable(answered.err));
    }

    void aComparedModelHasAnswersOfItsOwn()
    {
        const Outcome asked = run("vitrine export $P --model $M --compare-model $C/bare/torchvision.pth -o two.png");
        QVERIFY2(asked.status == 2 && asked.err.contains("--compare-setting attention-heads=1"), qPrintable(asked.err));
        QCOMPARE(run(asked.err.trimmed().section('\n', -1)).status, 0);
    }

    void aFigureOfVersionOneKeepsItsNumbers()
    {
        // Then it had one head for each 64 of its width, ImageNet's normalisation, and the picture's own range.
        const QString photo = fixture("scans/range.int16.tif");
        const QString model = fixture("checkpoints/bare/torchvision.pth");
        const Scene stored =
            sceneFromJson({{"version", 1}, {"photo", photo}, {"settings", QJsonObject{{"model", model}}}}, {});
        const RunSpec stated{.photo = {photo},
                             .model = model,
                             .attentionHeads = 1,
                             .normalisation = imageNetNormalisation,
                             .levels = LevelChoice{.black = -60, .white = 50}};
        Cache cache;
        CacheAccess access(cache);
        for (const Scene& scene : {stored, sceneFromJson(toJson(stored), {})})
            QCOMPARE(tryGetRun(access, scene.run)->logits, tryGetRun(access, stated)->logits);
    }

    void ordinaryFilesGetNoWarning()
    {
        const Outcome outcome = run("vitrine classify $P --model $M --json");
        QVERIFY(outcome.err.isEmpty() && outcome.json()["warnings"] == QJsonArray());
    }

    void aFlagGivenTwiceKeepsItsLastValue()
    {
        const Outcome outcome = run("vitrine classify $P --model none --model $M --top 9 --top 2 --json "
                                    "--mask 1,1 --mask 2,2");
        QCOMPARE(outcome.json()["results"][0]["predictions"].toArray().size(), 2);
        QVERIFY2(outcome.err.count("warning") == 2 && outcome.err.contains("--top"), qPrintable(outcome.err));
    }

    void evaluateSuitsTheScores()
    {
        const auto evaluate = [&](const QString& subfolders, const QString& flags) {
            return run("rm -rf e; for n in " + subfolders + "; do mkdir -p e/$n; cp $P e/$n; done; " +
                       "vitrine evaluate e --json --model $C/folders/" + flags);
        };
        const float logit = answer("folders", "one-output.logits")(0, 0);
        const QJsonDocument binary = evaluate("defect fine", "one-output").json();
        QCOMPARE(binary["classes"][0]["top1_accuracy"].toDouble(), logit >= 0 ? 1 : 0);
        QCOMPARE(binary["classes"][1]["top1_accuracy"].toDouble(), logit >= 0 ? 0 : 1);
        QVERIFY(evaluate("good bad", "one-output").err.contains("no subfolder has that name"));

        const Matrix sigmoids = answer("folders", "multi-label.sigmoid");
        QCOMPARE(evaluate("apple pear plum", "multi-label").json()["recall"].toDouble(),
                 double((sigmoids.array() >= 0.5).count()) / 3);

        const QJsonDocument raw = evaluate("10 -2.5", "one-output --scores raw").json();
        QVERIFY(raw["top1_accuracy"].isNull());
        VERIFY_WITHIN(std::abs(raw["classes"][0]["mean_outputs"][0].toDouble() - logit), 2e-4);
        VERIFY_WITHIN(
            std::abs(raw["mean_absolute_error"].toDouble() - (std::abs(logit - 10) + std::abs(logit + 2.5)) / 2), 2e-4);
    }

    void anAdapterFetchesItsBaseModel()
    {
        FakeHub fake;
        for (const char* name : {"config.json", "preprocessor_config.json", "model.safetensors"})
            fake.files[name] = contents(fixture("checkpoints/folders/base/") + name);
        const Outcome outcome = run(R"(cp -r $C/folders/lora tuned; sed -i.bak 's|"base"|"maker/model"|' )"
                                    "tuned/adapter_config.json; vitrine classify $P --model tuned --json");
        QVERIFY2(outcome.status == 0, qPrintable(outcome.err));
        VERIFY_WITHIN(largestGap(predicted(outcome, "logit"), answer("folders", "lora.logits")), 2e-4);
        for (const char* name :
             {"hf-hub:maker/model", "https://huggingface.co/maker/model/tree/main", "maker/model@main"})
            QCOMPARE(run(QString("HF_HUB_OFFLINE=1 vitrine classify $P --model ") + name).status, 0);
        QVERIFY(run("vitrine classify $P --model runs/best.pth").err.contains("not a file"));
    }

    void aNameMayStartWithAColon()
    {
        SKIP_ON_WINDOWS("No name has a colon there.");
        const Outcome outcome = run("cp $P :photo.png; cp -r $M :vit; vitrine classify :photo.png --model :vit && "
                                    "vitrine export :photo.png --model :vit -o :{name}.svg && cat ./::photo.svg");
        QVERIFY2(outcome.status == 0 && outcome.out.contains(QRegularExpression("[0-9a-f]{64}")),
                 qPrintable(outcome.err));
    }
};

VITRINE_TEST(OwnFilesTest)
#include "OwnFilesTest.moc"

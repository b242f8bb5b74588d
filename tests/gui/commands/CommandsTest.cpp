#include "gui/engine/models/Explanations.h"
#include "gui/export/CommandText.h"
#include "gui/export/Export.h"
#include "gui/io/SafeFile.h"
#include "gui/views/View.h"
#include "tests/core/checkpoint/Expected.h"
#include "tests/gui/commands/CommandShell.h"
#include "tests/support/Scenes.h"
#include "tests/support/Views.h"

#include <QJsonArray>
#include <QJsonObject>

using namespace vitrine;
using namespace vitrine::test;

class CommandsTest : public QObject, CommandShell {
    Q_OBJECT

private slots:
    void aTextSlideNeedsNoModel()
    {
        for (const QString suffix : {"png", "svg", "pdf", "pptx", "html"}) {
            const Outcome outcome =
                shell("vitrine export $P --model owner/absent --view text --line Hello --picture -o text." + suffix);
            QVERIFY2(outcome.status == 0 && !contents(inFolder("text." + suffix)).contains("absent"),
                     qPrintable(outcome.err));
        }
    }

    void classifyMatchesTransformersAndGoesOnAfterABadFile()
    {
        writeFile(inFolder("-page.jpg"), "<!DOCTYPE html><html></html>");
        const Outcome outcome = shell("vitrine classify --model $M --json --top 10 -- -page.jpg $P");
        QCOMPARE(outcome.status, 1);
        QVERIFY(outcome.err.contains("-page.jpg"));
        const QJsonDocument json = outcome.json();
        QCOMPARE(json["schema"], 1);
        QCOMPARE(json["results"][0]["error"]["code"], "photo");

        const Matrix logits = Expected::forModel("vit").matrix("logits");
        const QJsonArray predictions = json["results"][1]["predictions"].toArray();
        QCOMPARE(predictions.size(), 10);
        double previous = 1;
        for (const QJsonValue prediction : predictions) {
            const float logit = logits(0, prediction["index"].toInt());
            VERIFY_WITHIN(std::abs(prediction["logit"].toDouble() - logit), 2e-4);
            VERIFY_WITHIN(std::abs(prediction["probability"].toDouble() - std::exp(logit) / logits.array().exp().sum()),
                          1e-5);
            QVERIFY(prediction["probability"].toDouble() <=
                    std::exchange(previous, prediction["probability"].toDouble()));
        }
        QVERIFY(outcome.out.contains("tabby, tabby cat"));
    }

    void experimentsMatchPyTorch_data()
    {
        QTest::addColumn<QString>("flags");
        QTest::newRow("mask") << "--mask 1,2 --mask 3,5";
        QTest::newRow("shuffle") << "--shuffle 4000000000";
        QTest::newRow("blocks") << "--shuffle 1 --shuffle-block 2";
        QTest::newRow("positions") << "--no-positions";
        QTest::newRow("skip") << "--skip-layer 2 --skip-layer 3";
        QTest::newRow("mute") << "--mute-head 1,3 --mute-head 4,2";
        QTest::newRow("combined")
            << "--mask 1,2:1,2 --mask 3,5 --shuffle 7 --no-positions --skip-layer 1 --mute-head 2,1";
    }

    void experimentsMatchPyTorch()
    {
        QFETCH(QString, flags);
        const Matrix logits = Expected(fixture("gradients/vit.safetensors").toStdU16String())
                                  .matrix(QTest::currentDataTag() + std::string(".logits"));
        flags.prepend(" $P --model $M --input-size 40x24 ");
        const QJsonValue top = shell("vitrine classify --json" + flags).json()["results"][0]["predictions"][0];
        VERIFY_WITHIN(std::abs(top["logit"].toDouble() - logits.maxCoeff()), 2e-4);
        QCOMPARE(shell("vitrine trace -o run.safetensors" + flags).status, 0);
        VERIFY_WITHIN(largestGap(Expected(inFolder("run.safetensors").toStdU16String()).matrix("logits"), logits),
                      2e-4);
    }

    void faithfulnessIsTheAreaUnderTheExportedCurves()
    {
        const QJsonValue areas = shell("vitrine faithfulness $P --model $M --json").json()["mean_areas"];
        shell("vitrine export $P --model $M --view deletion --method gradcam --method rollout -o curves.csv");
        const QByteArrayList curves = contents(inFolder("curves.csv")).trimmed().split('\n');
        QCOMPARE(curves.size(), 3);
        for (int i = 0; i < 3; ++i) {
            const QByteArrayList points = curves[i].split(',');
            double area = 0;
            for (int step = 0; step < 10; ++step)
                area += (points[step].toDouble() + points[step + 1].toDouble()) / 20;
            VERIFY_WITHIN(std::abs(areas[QStringList{"gradcam", "rollout", "random"}[i]].toDouble() - area), 1e-6);
        }
    }

    void eachPhotoHasARandomOrderOfItsOwn()
    {
        Cache cache;
        CacheAccess access(cache);
        const auto orderOf = [&](const QString& photo) {
            return randomOrder(access, *tryGetRun(access, {.photo = {photo}, .model = fixture("models/vit")}));
        };
        shell("cp $P copy.png");
        QCOMPARE(orderOf(inFolder("copy.png")), orderOf(fixture("models/photo.png")));
        QVERIFY(orderOf(inFolder("copy.png")) != orderOf(fixture("photos/grey.8bit.png")));
    }

    void faithfulnessTestsVotesWhereThereAreAny()
    {
        const auto areas = [&](const QString& flags) {
            return shell("vitrine faithfulness $P --json " + flags).json()["mean_areas"].toObject();
        };
        shell("vitrine export $P --model $M --view deletion --method votes -o curves.csv");
        const QByteArrayList points = contents(inFolder("curves.csv")).split('\n')[0].split(',');
        double area = 0;
        for (int step = 0; step < 10; ++step)
            area += (points[step].toDouble() + points[step + 1].toDouble()) / 20;
        VERIFY_WITHIN(std::abs(areas("--model $M").value("votes").toDouble() - area), 1e-6);
        QCOMPARE(areas("--model $M --method votes").keys(), QStringList{"votes"});
        QVERIFY(!areas("--model $M/../timm-max").contains("votes") && areas("--model $M/../timm-max").size() == 4);
        QVERIFY(shell("vitrine faithfulness $P --model $M/../timm-max --method votes").err.contains("maximum"));
    }

    void traceMatchesTransformers()
    {
        QCOMPARE(shell("vitrine trace $P --model $M -o run.safetensors").status, 0);
        const Expected ours(inFolder("run.safetensors").toStdU16String());
        const Expected theirs = Expected::forModel("vit");
        for (const char* name : {"pixel_values", "attention", "hidden", "logits"}) {
            QCOMPARE(ours.shape(name), theirs.shape(name));
            VERIFY_WITHIN(largestGap(ours.matrix(name), theirs.matrix(name)), 1e-4);
        }
    }

    void jsonHasItsKeys()
    {
        const QJsonDocument info = shell("vitrine models info $M --json").json();
        for (const auto& [key, value] : {std::pair("layers", 4),
                                         {"hidden_size", 24},
                                         {"mlp_size", 40},
                                         {"heads", 3},
                                         {"patch_size", 8},
                                         {"classes", 10}})
            QCOMPARE(info[key], value);
        QVERIFY(info["parameters"].toInt() > 20'000);
        const QJsonDocument bench = shell("vitrine bench --model $M --runs 1 --threads 1 --json").json();
        QCOMPARE(bench["threads"], 1);
        for (const char* key : {"load_ms", "forward_ms", "relevance_ms", "gflop_per_second", "cpu_target"})
            QVERIFY2(!bench[key].isUndefined(), key);
        QCOMPARE(shell("vitrine models list --json").json()["models"][0]["downloaded"], false);
        QVERIFY(shell("vitrine heads --model $M --json").json()["heads"]["left"]["layer"].toInt() >= 1);
    }

    void aFolderIsExportedPastItsBadFiles()
    {
        const Outcome outcome = shell("mkdir -p in/sub out && cp $P in/a.png && cp $P in/sub/c.png && : >in/b.png && "
                                      "vitrine export in --model $M --view rollout --bare -o 'out/{name}.jpg'");
        QCOMPARE(outcome.status, 1);
        QCOMPARE(outcome.out, "out/a.jpg\nout/c.jpg\n");
        QCOMPARE(QImage(inFolder("out/c.jpg")).size(), QImage(fixture("models/photo.png")).size());
    }

    void aCopiedCommandGivesTheSamePixels()
    {
        Cache cache;
        for (const View* view : viewsFor()) {
            Scene scene = sceneOf("mask=1,1:2,2 shuffle=4 class-index=2 layer=3 head=2 query=2,3 opacity=0.45 grid "
                                  "colormap=viridis background=dark width=700 view=" +
                                  view->info().name);
            scene.sheet.title = "--it's $(touch x) `y` \"z\"";
            CacheAccess access(cache);
            const Outcome outcome =
                shell(commandLine(exportArguments(essential(scene, *view), "my figure.png"), Shell::Posix));
            QVERIFY2(outcome.status == 0, qPrintable(outcome.err));
            QCOMPARE(QImage(inFolder("my figure.png")), renderScene(essential(scene, *view), access));
        }
        QVERIFY(!QFile::exists(inFolder("x")));
    }

    void mistakesHaveTheirStatusAndCause_data()
    {
        QTest::addColumn<QString>("line");
        QTest::addColumn<int>("status");
        QTest::addColumn<QString>("words");
        const auto row = [](const char* line, int status, const char* words) {
            QTest::newRow(line) << line << status << words;
        };
        row("clasify $P", 2, "neither a command nor a file");
        row("classify sample:cat --model $M", 1, "sample:chelsea");
        row("classify", 2, "No photo");
        row("classify $P --style x", 2, "style");
        row("classify $P --top 0", 2, "from 1 to");
        row("classify $P", 1, "HF_HUB_OFFLINE");
        row("classify $P --model $M/../dinov2", 1, "predicts nothing");
        row("classify $P --model $M --input-size 30", 2, "32");
        row("classify $P --model $M --input-size 80000", 1, "tokens");
        row("classify $P --model $M --labels missing.txt", 1, "missing.txt");
        row("classify $P --model $M >/dev/full", 1, "could not be written");
        row("export $P --model $M --view rollout", 2, "-o");
        row("export $P --model $M --view nope -o a.png", 2, "rollout");
        row("export $P --model $M --view rollout -o a.bmp", 2, ".svg");
        row("export $P --model $M --view rollout --head 1 -o a.png", 2, "ignores --head");
        row("export $P --model $M --view attention --head 1 --fusion max -o a.png", 2, "--fusion");
        row("export $P --model $M --view heads --layer 1-2 -o a.png", 2, "not a range");
        row("export $P --model $M --view heads --layer 0 -o a.png", 2, "from 1 to 4");
        row("export $P --model $M --view heads --bare -o a.png", 2, "--bare");
        row("export $P --model $M --query dist -o a.png", 2, "cls, mean");
        row("export $P --model $M --background transparent -o a.jpg", 2, "transparency");
        row("export $P --model $M -o nowhere/a.png", 1, "nowhere/a.png");
        row("export $P --model $M --view relevance --class crane -o a.png", 2, "crane (3); crane (6)");
        row("export $P --model $M --view gradcam --class-index 10 -o a.png", 2, "from 0 to 9");
        row("export $P --model $M --view rollout --class daisy -o a.png", 2, "ignores --class");
        row("export $P --model $M/../dinov2 --view lens -o a.png", 1, "no classes");
        row("export $P --model $M --view attention --layer 2 --skip-layer 2 -o a.png", 2, "is skipped");
        row("export $P --model $M --view matrix --layer 2 --head 1 --mute-head 2,1 -o a.png", 2, "is muted");
        row("export $P --model $M --view experiment --mask 9,9 -o a.png", 2, "from 1 to 4");
        row("classify $P --model $M --mask 5,1", 2, "from 1 to 4");
        row("classify $P --model $M --skip-layer 0", 2, "from 1 to 4");
        row("models remove $M", 1, "your own folder");
        if (!isWindows)
            row("open $P", 1, "no display");
    }

    void mistakesHaveTheirStatusAndCause()
    {
        QFETCH(QString, line);
        QFETCH(int, status);
        QFETCH(QString, words);
        const Outcome outcome = shell("vitrine " + line);
        QVERIFY2(outcome.err.contains(words), qPrintable(outcome.err));
        QCOMPARE(outcome.status, status);
        QCOMPARE(outcome.out, "");
    }

    void helpNamesEveryFlag()
    {
        const QString help = shell("vitrine export --help").out;
        for (const Setting& each : settings())
            QVERIFY2(help.contains("--" + each.flag), qPrintable(each.flag));
        QVERIFY(shell("vitrine --help").out.contains("vitrine classify"));
        QVERIFY(shell("vitrine --version").out.startsWith("vitrine 0."));
    }
};

VITRINE_TEST(CommandsTest)
#include "CommandsTest.moc"

#include "gui/io/SafeFile.h"
#include "tests/gui/commands/CommandShell.h"
#include "tests/gui/io/hub/FakeHub.h"
#include "tests/support/Scenes.h"

#include <QDir>
#include <QJsonArray>
#include <QXmlStreamReader>

using namespace vitrine;
using namespace vitrine::test;

class BadDaysTest : public QObject, CommandShell {
    Q_OBJECT

private slots:
    void anyNameGoesThroughTheCommands()
    {
        QStringList names{"-dash", "a b", "it's \"so\"", "100%20 %1 %s", "猫 é قط", "{name}", "<b>&$x", "a,b;c#d?"};
        std::ranges::transform(names, names.begin(), storablePath);
        names.sort();
        const QString folder = "- %2 'ü'";
        QVERIFY(QDir(inFolder(folder)).mkpath("out"));
        for (const QString& name : names)
            QVERIFY(QFile::copy(fixture("models/photo.png"), inFolder(folder + '/' + name + ".PNG")));
        const QString prepare = "D=\"" + folder + "\"; ";
        QCOMPARE(shell(prepare + "cp -r $M \"./$D model\"").status, 0);
        const QString flags = " \"--model=$D model\" -- $D";

        const QJsonValue expected = shell("vitrine classify --json $P --model $M").json()["results"][0]["predictions"];
        const QJsonDocument classified = shell(prepare + "vitrine classify --json" + flags).json();
        const Outcome exported = shell(prepare + "vitrine export --view rollout -o $D/out/{name}.svg" + flags);
        QVERIFY2(exported.status == 0, qPrintable(exported.err));
        for (int i = 0; i < names.size(); ++i) {
            QCOMPARE(classified["results"][i]["image"], folder + '/' + names[i] + ".PNG");
            QCOMPARE(classified["results"][i]["predictions"], expected);
            QXmlStreamReader svg(contents(inFolder(folder + "/out/" + names[i] + ".svg")));
            while (!svg.atEnd())
                svg.readNext();
            QVERIFY2(!svg.hasError(), qPrintable(names[i]));
        }
    }

    void aDecimalCommaChangesNothing()
    {
        // Few systems have such a locale installed, so the test makes one.
        writeFile(inFolder("numbers"),
                  "LC_NUMERIC\ndecimal_point \",\"\nthousands_sep \".\"\ngrouping 3\nEND LC_NUMERIC\n");
        writeFile(inFolder("signs"), "<code_set_name> UTF-8\nCHARMAP\n<U002C> \\x2c\n<U002E> \\x2e\nEND CHARMAP\n");
        shell("localedef -c -f ./signs -i ./numbers ./de_DE");
        const QString english = "unset LC_ALL LC_NUMERIC; export LANG=C.UTF-8; ";
        const QString german = english + "export LOCPATH=$PWD LC_NUMERIC=de_DE; ";
        if (shell(german + "locale decimal_point").out != ",\n")
            QSKIP("This system cannot make a locale.");

        for (const char* line : {"vitrine classify $P --model $M", "vitrine classify $P --model $M --json",
                                 "vitrine export $P --model $M --query @0.25,0.5 --opacity 0.35 -o a.svg && cat a.svg",
                                 "vitrine export $P --model $M --view rollout -o a.csv && cat a.csv"}) {
            const Outcome outcome = shell(german + line);
            QCOMPARE(outcome.err, "");
            QCOMPARE(outcome.out, shell(english + line).out);
        }
    }

    void decodersPrintNothingOfTheirOwn()
    {
        int count = 0;
        for (const char* name : {"plain.turned1.png", "plain.turned1.tif", "plain.turned1.webp", "jpeg1.turned.jpg",
                                 "palette.keyed.gif", "plain.windows.bmp", "phone.hevc.heic", "phone.av1.avif"}) {
            const QByteArray bytes = contents(fixture("photos/") + name);
            writeFile(inFolder(QString("damaged%1").arg(++count)), QByteArray(bytes).replace("\r\n", "\n"));
            for (int tenth = 1; tenth < 10; ++tenth) {
                const qsizetype at = bytes.size() * tenth / 10;
                writeFile(inFolder(QString("damaged%1").arg(++count)), bytes.left(at));
                writeFile(inFolder(QString("damaged%1").arg(++count)), QByteArray(bytes).replace(at, 8, "12345678"));
            }
        }
        const Outcome outcome = shell("set +f; vitrine classify --model $M --json damaged*");
        QCOMPARE(outcome.json()["results"].toArray().size(), count);
        for (const QString& line : outcome.err.trimmed().split('\n'))
            QVERIFY2(line.startsWith("vitrine: damaged") || line.startsWith("Classifying"), qPrintable(line));
    }

    void aKilledDownloadGoesOn()
    {
        FakeHub fake;
        for (const QByteArray& name : fake.files.keys())
            fake.files[name] = contents(fixture("models/vit/" + name));
        fake.onStoreReply = [](int index, HttpReply& reply) {
            if (index == 0)
                reply = {.body = reply.body, .cutAfter = 50'000, .stalls = true};
        };
        QProcess download;
        download.start(VITRINE_PROGRAM, {"models", "get", FakeHub::repo});
        QTRY_COMPARE_WITH_TIMEOUT(QFileInfo(fake.weightsBlob() + ".incomplete").size(), 50'000, 60'000);
        download.kill();
        download.waitForFinished();

        const Outcome outcome = shell(QString("vitrine classify $P --model ") + FakeHub::repo);
        QCOMPARE(outcome.status, 0);
        QCOMPARE(outcome.out, shell("vitrine classify $P --model $M").out);
        QCOMPARE(fake.storeRanges().last(), "bytes=50000-");
    }
};

VITRINE_TEST(BadDaysTest)
#include "BadDaysTest.moc"

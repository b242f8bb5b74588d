#include "gui/engine/lessons/LessonFile.h"
#include "gui/io/SafeFile.h"
#include "gui/views/layout/ResolvedScene.h"
#include "tests/gui/commands/CommandShell.h"
#include "tests/support/Scenes.h"

#include <QDir>

using namespace vitrine;
using namespace vitrine::test;

/// What cannot succeed is refused once, before the work; and what is stopped leaves nothing wrong behind.
class EarlyRefusalTest : public QObject, CommandShell {
    Q_OBJECT
private slots:
    void aBatchIsRefusedOnce_data()
    {
        QTest::addColumn<QString>("line");
        QTest::addColumn<QString>("words");
        QTest::newRow("no folder") << "export set -o missing/{name}.png"
                                   << "does not exist";
        QTest::newRow("no folder for a trace") << "trace $P -o missing/t.safetensors"
                                               << "does not exist";
        QTest::newRow("tokens") << "export set --input-size 8000 -o {name}.png"
                                << "tokens";
        QTest::newRow("tokens to test") << "faithfulness set --input-size 8000"
                                        << "tokens";
        QTest::newRow("no classes") << "export set --view lens --model $M-backbone -o {name}.png"
                                    << "no classes";
        QTest::newRow("layer") << "export set --view attention --layer 9 -o {name}.png"
                               << "no such layer";
    }

    void aBatchIsRefusedOnce()
    {
        QFETCH(QString, line);
        QFETCH(QString, words);
        const Outcome outcome = shell("mkdir -p set; for n in 1 2 3; do cp $P set/$n.png; done; vitrine " + line +
                                      (line.contains("--model") ? "" : " --model $M"));
        QVERIFY2(outcome.status != 0 && outcome.err.count(words) == 1 && outcome.err.count('\n') == 1,
                 qPrintable(outcome.err));
    }

    void aBadChoiceRunsNoLayer()
    {
        Cache cache;
        int reports = 0;
        CacheAccess access(cache, {{}, [&](qint64, qint64) { ++reports; }});
        tryGetModel(access, sceneOf().run);
        reports = 0;
        for (const char* flags :
             {"view=attention layer=9", "view=rollout layer=3-2", "view=heads head=9", "view=heads query=9,9",
              "query=reg1", "view=tour-attention key=9,9", "view=relevance class=unicorn", "view=lens class-index=99",
              "mask=9,9", "view=experiment mute-head=9,1", "view=experiment mask=9,9"}) {
            QVERIFY2(errorOf([&] { const ResolvedScene resolved(sceneOf(flags), access, OutOfRange::Refuse); }), flags);
            QVERIFY2(reports == 0, flags);
        }
        const ResolvedScene resolved(sceneOf(), access, OutOfRange::Refuse);
        QVERIFY(reports > 0);
    }

    void aTraceThatCannotFitIsNotBegun()
    {
        // Its attention would take 103 GB.
        const QTemporaryDir small(QFileInfo("/dev/shm").isWritable() ? "/dev/shm/vitrine" : inFolder("vitrine"));
        if (std::filesystem::space(small.path().toStdU16String()).available > 102'000'000'000)
            QSKIP("This needs a smaller disk.");
        const Outcome outcome = shell("vitrine trace $P --model $M --input-size 1024 --attention-heads 24 -o '" +
                                      small.filePath("t.safetensors") + "'");
        QVERIFY2(outcome.status == 1 && outcome.err.contains("The trace takes"), qPrintable(outcome.err));
    }

    void underAMemoryCapAnExportIsWholeOrRefused_data()
    {
        QTest::addColumn<QString>("format");
        for (const char* format : {"png", "svg"})
            QTest::newRow(format) << format;
    }

    void underAMemoryCapAnExportIsWholeOrRefused()
    {
#ifndef Q_OS_LINUX
        QSKIP("Only Linux enforces ulimit -v.");
#endif
        if (qEnvironmentVariableIsSet("ASAN_OPTIONS") || qEnvironmentVariableIsSet("TSAN_OPTIONS"))
            QSKIP("The sanitizers reserve more than any cap allows.");
        QFETCH(QString, format);
        const QString line = "vitrine export sample:chelsea --model $M --threads 2 --width 4000 -o ";
        QCOMPARE(shell(line + "whole." + format).status, 0);
        int refused = 0;
        int whole = 0;
        for (int megabytes = 80; megabytes < 4000 && whole < 2; megabytes += 16) {
            const QString capped = QString("ulimit -v %1; ").arg(megabytes * 1024);
            if (refused == 0 && shell(capped + "vitrine --version").status != 0) // Its libraries do not even load.
                continue;
            const Outcome outcome = shell(capped + "timeout 60 " + line + "capped." + format);
            const QString what = QString("%1 MB: status %2, %3").arg(megabytes).arg(outcome.status).arg(outcome.err);
            if (outcome.status == 0) {
                QVERIFY2(contents(inFolder("capped." + format)) == contents(inFolder("whole." + format)),
                         qPrintable(what));
                QFile::remove(inFolder("capped." + format));
                ++whole;
            } else {
                QVERIFY2(outcome.status == 1 && outcome.err.contains("memory"), qPrintable(what));
                QVERIFY(!QFile::exists(inFolder("capped." + format)));
                ++refused;
            }
        }
        QVERIFY(refused > 0 && whole > 0);
    }

    void anInterruptedLessonLeavesNothingUnpacked_data()
    {
        QTest::addColumn<QString>("signal");
        for (const char* signal : {"INT", "TERM", "HUP"})
            QTest::newRow(signal) << signal;
    }

    void anInterruptedLessonLeavesNothingUnpacked()
    {
        SKIP_ON_WINDOWS("The test sends signals, which Windows does not have.");
        QFETCH(QString, signal);
        writeFile(inFolder("long.vitrine-lesson"),
                  encodeLesson({std::vector(400, captureSlide(sceneOf("view=heads")))}));
        // The signal goes to the shell's own process, which has become Vitrine, once the first slide is written.
        shell("rm -rf tmp slides; mkdir tmp; (until [ -e slides/slide-001.png ] || ! kill -0 $$; do sleep 0.05; done; "
              "ls tmp > during; kill -" +
              signal +
              " $$) & TMPDIR=$PWD/tmp exec vitrine export long.vitrine-lesson "
              "--model $M -o slides");
        QVERIFY(!contents(inFolder("during")).isEmpty());
        QVERIFY(!QFile::exists(inFolder("slides/slide-400.png")));
        QVERIFY(QDir(inFolder("tmp")).isEmpty());
    }
};

VITRINE_TEST(EarlyRefusalTest)
#include "EarlyRefusalTest.moc"

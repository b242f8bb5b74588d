#include "gui/io/video/Animation.h"
#include "tests/gui/commands/CommandShell.h"
#include "tests/support/Scenes.h"
#include "tests/support/Videos.h"

#include <QDir>
#include <QJsonArray>

using namespace vitrine;
using namespace vitrine::test;

class VideoCommandsTest : public QObject, CommandShell {
    Q_OBJECT

    QList<double> m_times;

    /// Whether it ends with that status, and says that.
    bool refuses(const QString& line, int status, const QString& words)
    {
        const Outcome outcome = shell("vitrine " + line + " --model $M");
        if (outcome.status != status || !outcome.err.contains(words))
            qWarning().noquote() << outcome.status << outcome.err;
        return outcome.status == status && outcome.err.contains(words);
    }

private slots:
    void initTestCase()
    {
        if (!canEncodeMp4())
            QSKIP("There is no ffmpeg.");
        // Without a duration of its own, FFmpeg 7 would leave the last frame outside the file's edit list.
        makeVideo(inFolder("v.mp4"), 10,
                  "-pix_fmt yuv420p -vf setpts=N+7*gte(N\\,4) -fps_mode passthrough -bf 0 "
                  "-bsf:v setts=duration=1/20/TB");
        m_times = probed(inFolder("v.mp4"), "frame=pts_time") + probed(inFolder("v.mp4"), "format=duration");
        QCOMPARE(m_times.size(), 11);
        QVERIFY(framesByFfmpeg(inFolder("v.mp4"), {96, 64})[5].save(inFolder("6.png")));
    }

    void eachClipOfAFigureHasItsOwnFrame()
    {
        makeVideo(inFolder("short.mp4"), 4, "-pix_fmt yuv420p -vf hflip");
        const auto drawn = [&](const QString& flags) {
            const Outcome outcome = shell("vitrine export v.mp4 --frame 9 --model $M --width 400 -o two.png " + flags);
            return outcome.status == 0 ? QImage(inFolder("two.png")) : QImage();
        };
        for (const QString flags : {"--compare-photo", "--column rollout --row", "--view shared-colours --with-photo",
                                    "--view matches --compare-photo", "--join"}) {
            const QImage inStep = drawn(flags + " short.mp4");
            QVERIFY2(!inStep.isNull() && inStep == drawn(flags + " 'short.mp4#frame=4'"), qPrintable(flags));
            const QImage second = drawn(flags + " 'short.mp4#frame=2'");
            QVERIFY2(!second.isNull() && second != inStep, qPrintable(flags));
        }
        QVERIFY(refuses("export v.mp4 --frame 9 --compare-photo 'short.mp4#frame=5' -o a.png", 2, "no frame 5"));
        QCOMPARE(shell("vitrine export v.mp4 --compare-photo short.mp4 --model $M --width 200 -o both.gif").status, 0);
    }

    void classifyGivesEachFrameAsItsPhoto()
    {
        const QJsonArray results = shell("vitrine classify v.mp4 6.png --model $M --json").json()["results"].toArray();
        QCOMPARE(results.size(), 11);
        for (int i = 0; i < 10; ++i) {
            QCOMPARE(results[i]["frame"].toInt(), i + 1);
            QVERIFY(std::abs(results[i]["seconds"].toDouble() - m_times[i]) < 1e-5);
        }
        QCOMPARE(results[5]["predictions"], results[10]["predictions"]);
        QVERIFY(results[4]["predictions"] != results[10]["predictions"]);
        QVERIFY(results[10]["frame"].isUndefined());

        QCOMPARE(shell("vitrine classify v.mp4 --frame 6 --model $M --json").json()["results"], QJsonArray{results[5]});
        QCOMPARE(shell("vitrine classify v.mp4 --frames 3:9 --every 3 --model $M --json").json()["results"],
                 QJsonArray({results[2], results[5], results[8]}));
    }

    void oneFrameIsThePhotoOfAnyCommand()
    {
        const Outcome outcome =
            shell("vitrine export v.mp4 --frame 6 -o a.npy --model $M && vitrine export 6.png -o b.npy "
                  "--model $M && cmp a.npy b.npy && vitrine trace v.mp4 --frame 6 -o t.safetensors --model $M");
        QCOMPARE(outcome.status, 0);
        QVERIFY2(!outcome.err.contains("warning"), qPrintable(outcome.err));
        QVERIFY(refuses("export v.mp4 -o first.png --width 200", 0, "its first frame is used"));
    }

    void aClipKeepsTheSourcesFramesAndTimes_data()
    {
        QTest::addColumn<QString>("output");
        QTest::addColumn<QString>("flags");
        QTest::addColumn<QList<int>>("frames"); // And then the one after the range.
        QTest::newRow("all") << "all.mp4"
                             << "" << QList{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11};
        QTest::newRow("some") << "some.mp4"
                              << "--frames 2:9 --every 3" << QList{2, 5, 8, 10};
        QTest::newRow("GIF") << "some.gif"
                             << "--frames 3:7 --every 2" << QList{3, 5, 7, 8};
    }

    void aClipKeepsTheSourcesFramesAndTimes()
    {
        QFETCH(QString, output);
        QFETCH(QString, flags);
        QFETCH(QList<int>, frames);
        const Outcome outcome = shell("vitrine export v.mp4 --model $M --bare --opacity 0 -o " + output + ' ' + flags);
        QVERIFY2(outcome.status == 0, qPrintable(outcome.err));
        const QList<double> times =
            probed(inFolder(output), "frame=pts_time") + probed(inFolder(output), "format=duration");
        QCOMPARE(times.size(), frames.size());
        for (int i = 0; i < frames.size(); ++i)
            QVERIFY2(std::abs(times[i] - (m_times[frames[i] - 1] - m_times[frames[0] - 1])) < 0.002,
                     qPrintable(QString::number(i)));

        const QList<QImage> source = framesByFfmpeg(inFolder("v.mp4"), {96, 64});
        const QList<QImage> clip = framesByFfmpeg(inFolder(output), {96, 64});
        for (int i = 0; i + 1 < frames.size(); ++i) {
            const auto nearest = std::ranges::min_element(
                source, {}, [&](const QImage& frame) { return meanDifference(frame, clip[i]); });
            QCOMPARE(nearest - source.begin() + 1, frames[i]);
        }
    }

    void eachFrameOfAClipHasItsOwnMap()
    {
        const QString view = " --model $M --bare --view attention --look raw ";
        QCOMPARE(shell("vitrine export v.mp4 --no-smoothing -o maps.gif" + view +
                       "&& vitrine export 6.png -o 6map.png" + view)
                     .status,
                 0);
        const QList<QImage> clip = framesByFfmpeg(inFolder("maps.gif"), {96, 64});
        const QImage still(inFolder("6map.png"));
        QVERIFY(meanDifference(clip[5], still) < 2);
        QVERIFY(meanDifference(clip[0], still) > meanDifference(clip[5], still));
    }

    void mistakesAreRefused()
    {
        QVERIFY(refuses("classify $P --frame 2", 2, "Only a video"));
        QVERIFY(refuses("classify $P --every 2", 2, "Only a video"));
        QVERIFY(refuses("classify v.mp4 --frame 11", 2, "from 1 to 10"));
        QVERIFY(refuses("classify v.mp4 --frames 5:2", 2, "frames"));
        QVERIFY(refuses("classify camera:", 2, "Only the window"));
        QVERIFY(refuses("export v.mp4 --every 2 -o a.png", 2, "--every needs"));
        QVERIFY(refuses("export v.mp4 --follow -o a.gif", 2, "--query"));
        QVERIFY(refuses("export v.mp4 -o v.mp4", 2, "overwrite"));
    }

    void aBrokenVideoFailsAlone()
    {
        const Outcome outcome = shell("head -c 900 v.mp4 >cut.mp4; vitrine classify cut.mp4 $P --model $M --json");
        QCOMPARE(outcome.status, 1);
        QCOMPARE(outcome.err.count('\n'), 1);
        QVERIFY(outcome.json()["results"][0]["error"]["message"].toString().contains("cut off"));
        QVERIFY(outcome.json()["results"][1]["predictions"].isArray());
    }

    void withoutTheModulePhotosWorkAndVideosSayWhatIsMissing()
    {
        SKIP_ON_WINDOWS("The package always has the module.");
        QVERIFY(QDir(inFolder({})).mkdir("bin") && QFile::copy(VITRINE_PROGRAM, inFolder("bin/vitrine")));
        QCOMPARE(shell("bin/vitrine classify $P --model $M").status, 0);
        const Outcome outcome = shell("bin/vitrine classify v.mp4 --model $M");
        QCOMPARE(outcome.status, 1);
        QVERIFY2(outcome.err.contains("libopencv-videoio-dev"), qPrintable(outcome.err));
        QVERIFY(!contents(VITRINE_PROGRAM).contains("libopencv_videoio"));
    }
};

VITRINE_TEST(VideoCommandsTest)
#include "VideoCommandsTest.moc"

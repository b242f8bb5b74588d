#include "gui/io/video/VideoFile.h"

#include "gui/io/SafeFile.h"
#include "gui/io/photos/PhotoReader.h"
#include "gui/io/video/Animation.h"
#include "gui/io/video/FrameFeed.h"
#include "tests/core/checkpoint/Expected.h"
#include "tests/support/Runner.h"
#include "tests/support/Videos.h"

#include <QTemporaryDir>
#include <QtEndian>

#include <random>

using namespace vitrine;
using namespace vitrine::test;

class VideoFileTest : public QObject {
    Q_OBJECT

    QTemporaryDir m_folder;

    QString written(const QString& name, const QByteArray& bytes)
    {
        writeFile(m_folder.filePath(name), bytes);
        return m_folder.filePath(name);
    }

    static QByteArray bytesIn(const QString& path) { return readFile(path, 1 << 24); }

private slots:
    void initTestCase()
    {
        if (!canEncodeMp4())
            QSKIP("There is no ffmpeg.");
    }

    void everyFrameEqualsFfmpegsInAnyOrder_data()
    {
        QTest::addColumn<QString>("name");
        QTest::addColumn<QString>("options");
        const QString h264 = "-pix_fmt yuv420p -g 12 ";
        const QString uneven = "-vf setpts=N+40*gte(N\\,9)+3*floor(N/4) -fps_mode passthrough ";
        QTest::newRow("B-frames") << "a.mp4" << h264;
        QTest::newRow("one key frame") << "a.m4v"
                                       << "-pix_fmt yuv420p";
        QTest::newRow("a phone's colours") << "a.mov" << h264 + "-vf scale=out_color_matrix=bt709 -colorspace bt709";
        QTest::newRow("full range") << "b.mov"
                                    << "-pix_fmt yuvj420p";
        QTest::newRow("a variable rate") << "b.mp4" << h264 + uneven;
        QTest::newRow("a late start") << "a.mkv" << h264 + uneven + "-output_ts_offset 3";
        QTest::newRow("a browser's, with no length")
            << "a.webm" << uneven + "-c:v libvpx -deadline realtime -g 12 -live 1";
        QTest::newRow("AVI") << "a.avi"
                             << "-c:v mjpeg -q:v 2";
        QTest::newRow("trimmed") << "trimmed.mp4" << h264;
    }

    void everyFrameEqualsFfmpegsInAnyOrder()
    {
        QFETCH(QString, name);
        QFETCH(QString, options);
        const QString path = makeVideo(m_folder.filePath(name), 90, options);
        if (name == "trimmed.mp4") // As phones trim: the frames back to the last key frame stay, hidden.
            outputOf("ffmpeg", "-y -ss 0.25 -i %2 -c copy %1", path,
                     makeVideo(m_folder.filePath("whole.mp4"), 90, options));
        const QList<QImage> expected = framesByFfmpeg(path, {96, 64});
        const QList<double> times = probed(path, "frame=pts_time");

        VideoFile video(path);
        QVERIFY(expected.size() > 80);
        QCOMPARE(video.frameCount(), expected.size());
        QVERIFY(video.warnings().empty());
        std::vector<int> order(expected.size());
        std::iota(order.begin(), order.end(), 1);
        std::vector<int> shuffled = order;
        std::ranges::shuffle(shuffled, std::mt19937(1));
        order.insert(order.end(), shuffled.begin(), shuffled.begin() + 25);
        order.insert(order.end(), {1, video.frameCount(), 2});
        for (const int frame : order) {
            const QImage pixels = video.read(frame);
            QCOMPARE(pixels.format(), QImage::Format_RGB888);
            const double difference = meanDifference(pixels, expected[frame - 1]);
            QVERIFY2(difference < 2, qPrintable(QString("frame %1: %2").arg(frame).arg(difference)));
            for (const int other : {frame - 1, frame + 1})
                QVERIFY(difference <= meanDifference(pixels, expected.value(other - 1)));
            QVERIFY(std::abs(video.secondsAt(frame) - (times[frame - 1] - times[0])) < 1e-5);
            QCOMPARE(video.frameAt(video.secondsAt(frame)), frame);
        }
        VERIFY_REFUSED(video.read(video.frameCount() + 1), "Choose one from 1 to");
    }

    void framesThatShareATimeCountOnce()
    {
        const QString path =
            makeVideo(m_folder.filePath("twice.mkv"), 10, "-c:v ffv1 -vf setpts=N-gte(N\\,4) -fps_mode passthrough");
        const QList<QImage> expected =
            framesByFfmpeg(makeVideo(m_folder.filePath("once.mkv"), 10, "-c:v ffv1"), {96, 64});
        VideoFile video(path);
        QCOMPARE(video.frameCount(), 9);
        for (int frame = 1; frame <= 9; ++frame)
            QVERIFY(meanDifference(video.read(frame), expected[frame <= 4 ? frame - 1 : frame]) < 0.5);
    }

    void aTurnedVideoArrivesUpright_data()
    {
        QTest::addColumn<QList<int>>("turn");
        QTest::newRow("right") << QList{0, 1, -1, 0};
        QTest::newRow("left") << QList{0, -1, 1, 0};
        QTest::newRow("upside down") << QList{-1, 0, 0, -1};
        QTest::newRow("mirrored") << QList{-1, 0, 0, 1};
        QTest::newRow("mirrored and turned") << QList{0, 1, 1, 0};
    }

    void aTurnedVideoArrivesUpright()
    {
        QFETCH(QList<int>, turn);
        QByteArray bytes = bytesIn(makeVideo(m_folder.filePath("level.mp4"), 2));
        char* matrix = bytes.data() + bytes.indexOf("tkhd") + 44;
        for (int i = 0; i < 4; ++i)
            qToBigEndian<qint32>(turn[i] * 0x10000, matrix + 4 * (i + i / 2));
        const QString path = written("turned.mp4", bytes);
        const QImage expected = framesByFfmpeg(path, turn[0] == 0 ? QSize(64, 96) : QSize(96, 64)).value(0);
        QVERIFY(meanDifference(VideoFile(path).read(1), expected) < 2);
        QVERIFY(meanDifference(VideoFile(m_folder.filePath("level.mp4")).read(1), expected) > 10);
    }

    void widePixelsBecomeSquare()
    {
        const QString path = makeVideo(m_folder.filePath("wide.mp4"), 2, "-pix_fmt yuv420p -vf setsar=2");
        QCOMPARE(VideoFile(path).read(1).size(), QSize(192, 64));
    }

    void badFilesAreRefusedWithTheirCause()
    {
        const QByteArray whole = bytesIn(makeVideo(m_folder.filePath("good.mp4"), 30));
        VERIFY_REFUSED(VideoFile(written("empty.mp4", {})), "empty");
        VERIFY_REFUSED(VideoFile(written("text.mp4", "These are only words.")), "not an MP4");
        VERIFY_REFUSED(VideoFile(written("cut.mp4", whole.left(whole.size() / 2))), "cut off");
        VERIFY_REFUSED(
            VideoFile(written("codec.mp4", QByteArray(whole).replace("avc1", "zzzz").replace("avcC", "zzzC"))),
            "no decoder for its codec (zzzz)");
        outputOf("ffmpeg", "-f lavfi -i sine=d=0.2 %1", m_folder.filePath("sound.mp4"));
        VERIFY_REFUSED(VideoFile(m_folder.filePath("sound.mp4")), "only sound");
        QVERIFY(errorOf([&] { VideoFile(m_folder.filePath("missing.mp4")); }));
    }

    void whatIsLeftOfACutFilePlaysWithAWarning()
    {
        for (const auto& [name, options] : {std::pair("long.mp4", "-movflags +faststart"), std::pair("long.mkv", "")}) {
            const QString whole = makeVideo(m_folder.filePath(name), 90, QString("-pix_fmt yuv420p -bf 0 ") + options);
            VideoFile video(written(QString("cut ") + name, bytesIn(whole).left(bytesIn(whole).size() * 2 / 3)));
            const int last = video.frameCount();
            QVERIFY(last > 10 && last < 90);
            QCOMPARE(video.warnings().size(), 1U);
            QCOMPARE(video.warnings()[0].cause, "The video is cut off after frame " + std::to_string(last) + '.');
            QVERIFY(meanDifference(video.read(last), framesByFfmpeg(whole, {96, 64})[last - 1]) < 2);
        }
    }

    void anAviWithBFramesKeepsItsOrder()
    {
        const QString path = makeVideo(m_folder.filePath("b.avi"), 30, "-c:v mpeg4 -q:v 2 -bf 2 -g 9");
        const QList<QImage> expected = framesByFfmpeg(path, {96, 64});
        VideoFile video(path);
        QCOMPARE(video.frameCount(), 30);
        for (const int frame : {30, 1, 2, 3, 17, 11})
            QVERIFY2(meanDifference(video.read(frame), expected[frame - 1]) < 2, qPrintable(QString::number(frame)));
    }

    void coloursAreThoseThatWentIn_data()
    {
        QTest::addColumn<QColor>("colour");
        QTest::addColumn<QString>("filters");
        const QString matrix = "scale=out_color_matrix=%1,format=yuv420p,setparams=colorspace=%2";
        // The levels are those that zimg gives each colour, with white at 203 nits. Not every ffmpeg has that filter.
        const QString pq = "format=yuv420p10le,lutyuv=%1,"
                           "setparams=color_trc=smpte2084:color_primaries=bt2020:colorspace=bt2020nc:range=tv";
        for (const QColor colour : {QColor(0, 255, 0), QColor(255, 0, 255), QColor(200, 40, 40)}) {
            QTest::addRow("BT.709 %s", qPrintable(colour.name())) << colour << matrix.arg("bt709", "bt709");
            QTest::addRow("BT.601 %s", qPrintable(colour.name())) << colour << matrix.arg("bt601", "smpte170m");
        }
        QTest::newRow("PQ red") << QColor(200, 40, 40) << pq.arg("y=364:u=461:v=593");
        QTest::newRow("PQ grey") << QColor(128, 128, 128) << pq.arg("y=429:u=512:v=512");
    }

    void coloursAreThoseThatWentIn()
    {
        QFETCH(QColor, colour);
        QFETCH(QString, filters);
        const QString path = m_folder.filePath("colour.mkv");
        QFile::remove(path);
        outputOf("ffmpeg",
                 "-y -f lavfi -i color=" + colour.name() + ":s=32x32,format=rgb24 -frames:v 1 -c:v ffv1 -vf " +
                     filters + " %1",
                 path);
        QImage flat(32, 32, QImage::Format_RGB888);
        flat.fill(colour);
        VideoFile video(path);
        VERIFY_WITHIN(meanDifference(video.read(1), flat), 2.5);
        QVERIFY(video.warnings().empty());
    }

    void hlgIsShownAsTheStandardSays()
    {
        // ITU-R BT.2408 puts an 18% grey card at 38% of the signal, where it gives 26 cd/m² to white's 203.
        const QString path = m_folder.filePath("hlg.mkv");
        outputOf("ffmpeg",
                 "-f lavfi -i color=0x616161:s=32x32 -frames:v 1 -c:v ffv1 -vf format=yuv420p10le,"
                 "setparams=color_trc=arib-std-b67:color_primaries=bt2020:colorspace=bt2020nc %1",
                 path);
        VERIFY_WITHIN(std::abs(qGreen(VideoFile(path).read(1).pixel(9, 9)) - 255 * std::pow(26.0 / 203, 1 / 2.4)), 2);
    }

    void aChangeOfSizeShowsTheNewFrames()
    {
        for (const QString part : {"red:s=96x64", "blue:s=48x32"})
            outputOf("ffmpeg", "-f lavfi -i color=" + part + " -frames:v 5 -pix_fmt yuv420p -bf 0 %1",
                     m_folder.filePath(part.left(3) + ".h264"));
        const QString joined =
            written("joined.h264", bytesIn(m_folder.filePath("red.h264")) + bytesIn(m_folder.filePath("blu.h264")));
        outputOf("ffmpeg", "-i %2 -c copy %1", m_folder.filePath("joined.mp4"), joined);
        VideoFile video(m_folder.filePath("joined.mp4"));
        QCOMPARE(video.frameCount(), 10);
        for (int frame = 1; frame <= 10; ++frame) {
            const QImage pixels = video.read(frame);
            QCOMPARE(qBlue(pixels.pixel(pixels.rect().center())) > 200, frame > 5);
        }
    }

    void aStillPictureWithSoundIsNotDamaged()
    {
        const QString path = m_folder.filePath("song.mp4");
        outputOf("ffmpeg", "-f lavfi -i color=red:s=32x32:d=0.04 -f lavfi -i sine=d=5 -pix_fmt yuv420p %1", path);
        VideoFile video(path);
        QVERIFY(video.frameCount() == 1 && video.warnings().empty() && qRed(video.read(1).pixel(9, 9)) > 240);
    }

    void aFolderOfPhotosSkipsVideos()
    {
        const QTemporaryDir folder;
        makeVideo(folder.filePath("a.mp4"), 2);
        QVERIFY(QFile::copy(fixture("models/photo.png"), folder.filePath("b.png")));
        QCOMPARE(expandFolders({folder.path()}), QStringList{folder.filePath("b.png")});
    }

    void aSlowViewerGetsTheNewestFrameAndTheLast()
    {
        const QString path = makeVideo(m_folder.filePath("played.mp4"), 16);
        const QList<QImage> expected = framesByFfmpeg(path, {96, 64});
        FrameFeed feed(playVideo(std::make_shared<VideoFile>(path), 3));
        QList<int> numbers;
        while (const std::optional<Frame> frame = feed.take({})) {
            QVERIFY(numbers.isEmpty() || frame->number > numbers.back());
            QVERIFY(meanDifference(frame->pixels, expected[frame->number - 1]) < 0.5);
            numbers << frame->number;
            QTest::qSleep(250);
        }
        QCOMPARE(numbers.front(), 3);
        QCOMPARE(numbers.back(), 16);
        QVERIFY(numbers.size() < 14);
    }
};

VITRINE_TEST(VideoFileTest)
#include "VideoFileTest.moc"

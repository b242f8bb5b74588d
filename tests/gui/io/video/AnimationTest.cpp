#include "gui/io/video/Animation.h"
#include "tests/gui/io/Helpers.h"
#include "tests/support/Programs.h"
#include "tests/support/Runner.h"

#include <QBuffer>
#include <QImageReader>
#include <QPainter>
#include <QScopeGuard>
#include <QStandardPaths>
#include <QTemporaryDir>

using namespace vitrine;
using namespace vitrine::test;

class AnimationTest : public QObject {
    Q_OBJECT

    static constexpr QRgb paper = qRgb(250, 249, 246);
    static constexpr QRect stillPart{0, 0, 451, 100};
    const QImage m_photo{VITRINE_SAMPLES "/astronaut.png"};
    const Animation m_slides{4, 400, [this](int index) { return slide(index); }};

    // A hot spot that moves over a photo, on paper with odd sides.
    QImage slide(int index) const
    {
        QImage image(451, 341, QImage::Format_RGB32);
        image.fill(paper);
        QPainter painter(&image);
        painter.drawImage(QRect(0, 0, 451, 300), m_photo);
        QRadialGradient heat(100 + 80 * index, 200, 90);
        heat.setStops({{0, QColor(250, 250, 160, 200)}, {0.5, QColor(190, 50, 90, 150)}, {1, Qt::transparent}});
        painter.fillRect(image.rect(), heat);
        painter.drawText(10, 325, QString("Layer %1").arg(index + 1));
        return image;
    }

    static QList<QImage> gifFrames(QByteArray bytes)
    {
        QBuffer buffer(&bytes);
        QImageReader reader(&buffer, "gif");
        QList<QImage> frames;
        for (QImage frame; reader.read(&frame);)
            frames += frame;
        return frames;
    }

    static QByteArray outputOf(const QString& program, const QStringList& arguments)
    {
        return test::outputOf(program, QStringList{"-v", "error"} + arguments);
    }

private slots:
    void gifKeepsColoursAndHoldsStill()
    {
        const QList<QImage> frames = gifFrames(encodeGif(m_slides));
        QCOMPARE(frames.size(), 4);
        for (int index = 0; index < 4; ++index) {
            QCOMPARE(frames[index].size(), QSize(451, 341));
            const double error = pixelError(frames[index], slide(index)).mean;
            QVERIFY2(error < 3, qPrintable(QString::number(error)));
            QCOMPARE(frames[index].pixel(450, 340), paper);
            QCOMPARE(frames[index].copy(stillPart), frames[0].copy(stillPart));
        }
    }

    void gifLoopsAtItsPace()
    {
        QByteArray bytes = encodeGif(m_slides);
        QBuffer buffer(&bytes);
        QImageReader reader(&buffer, "gif");
        QVERIFY(!reader.read().isNull());
        QCOMPARE(reader.loopCount(), -1);
        QCOMPARE(reader.nextImageDelay(), 400);
    }

    void gifStoresOnlyChanges()
    {
        const auto still = [this](int) { return slide(0); };
        const QByteArray repeated = encodeGif({5, 100, still});
        QCOMPARE(gifFrames(repeated).size(), 5);
        QVERIFY(repeated.size() - encodeGif({1, 100, still}).size() < 4000);
    }

    void gifPutsTransparencyOnWhite()
    {
        const auto fading = [](int index) {
            QImage image(3, 2, QImage::Format_ARGB32);
            image.fill(index == 0 ? Qt::black : Qt::transparent);
            return image;
        };
        const QList<QImage> frames = gifFrames(encodeGif({2, 100, fading}));
        QCOMPARE(frames.value(0).pixel(2, 1), qRgb(0, 0, 0));
        QCOMPARE(frames.value(1).pixel(2, 1), qRgb(255, 255, 255));
    }

    void mp4SuitsSlidePrograms()
    {
        const QTemporaryDir folder;
        const QString path = folder.filePath("a.mp4");
        const QByteArray bytes = encodeMp4(m_slides);
        QVERIFY(bytes.indexOf("moov") < bytes.indexOf("mdat"));
        writeFile(path, bytes);
        const QString facts = "stream=codec_name,width,height,pix_fmt,duration";
        QCOMPARE(outputOf("ffprobe", {"-show_entries", facts, "-of", "csv=p=0", path}).trimmed(),
                 "h264,452,342,yuv420p,1.600000");

        const QImage last = QImage::fromData(
            outputOf("ffmpeg", {"-ss", "1.4", "-i", path, "-frames:v", "1", "-c:v", "png", "-f", "image2pipe", "-"}));
        QCOMPARE(last.size(), QSize(452, 342));
        // Colour is stored at half the resolution.
        const double error = pixelError(last, slide(3)).mean;
        QVERIFY2(error < 4, qPrintable(QString::number(error)));
    }

    void mp4SaysWhatItNeeds()
    {
        const auto restore = qScopeGuard([path = qgetenv("PATH")] { qputenv("PATH", path); });
        const QTemporaryDir empty;
        qputenv("PATH", empty.path().toLocal8Bit());
        QVERIFY(!canEncodeMp4());
        VERIFY_REFUSED(encodeMp4(m_slides), "ffmpeg, which is not installed");
    }

    void mp4SuitsOtherFfmpegs_data()
    {
        QTest::addColumn<QString>("script");
        QTest::addColumn<QString>("complaint");
        const auto row = [](const char* name, const QString& script, const QString& complaint = {}) {
            QTest::newRow(name) << script << complaint;
        };
        row("a warning", "echo 'libva: no version information' >&2; exec $real $@");
        // The real libx264 stands in for the other encoder, which refuses libx264's own options.
        const QString onlyEncoder = "for word; do shift; case $word in %1) word=libx264 ;;"
                                    "libx264 | libopenh264 | h264_* | -crf | -preset) exit 1 ;; esac;"
                                    "set -- $@ $word; done; exec $real $@";
        for (const char* other : {"libopenh264", "h264_videotoolbox", "h264_mf"})
            row(other, onlyEncoder.arg(other));
        row("no encoder", "echo 'Unknown encoder' >&2; exit 1", "no H.264 encoder that works (Unknown encoder)");
        row("a short file in silence", "$real $@; for last; do :; done; [ $last = - ] || truncate -s -1 ${last#file:}",
            "cut short");
    }

    void mp4SuitsOtherFfmpegs()
    {
        SKIP_ON_WINDOWS("The package has its own ffmpeg, and the other ones here are shell scripts.");
        QFETCH(QString, script);
        QFETCH(QString, complaint);
        const QTemporaryDir folder;
        const QString wrapper = folder.filePath("ffmpeg");
        writeFile(
            wrapper,
            ("#!/bin/sh\nset -f; IFS=; real='" + QStandardPaths::findExecutable("ffmpeg") + "'\n" + script).toUtf8());
        QVERIFY(QFile::setPermissions(wrapper, QFile::ReadOwner | QFile::ExeOwner));
        const auto restore = qScopeGuard([path = qgetenv("PATH")] { qputenv("PATH", path); });
        qputenv("PATH", folder.path().toLocal8Bit() + ':' + qgetenv("PATH"));

        const Animation two{2, 100, [this](int index) { return slide(index); }};
        if (!complaint.isEmpty()) {
            VERIFY_REFUSED(encodeMp4(two), complaint);
            return;
        }
        const QString path = folder.filePath("a.mp4");
        writeFile(path, encodeMp4(two));
        QCOMPARE(outputOf("ffprobe", {"-show_entries", "stream=codec_name,duration", "-of", "csv=p=0", path}).trimmed(),
                 "h264,0.200000");
    }

    void mp4IsNeverCutShort()
    {
        SKIP_ON_WINDOWS(FileSizeLimit::absent);
        const auto encodeUnderLimit = [this] {
            const FileSizeLimit limit(2000);
            encodeMp4(m_slides);
        };
        VERIFY_REFUSED(encodeUnderLimit(), "could not make the video");
    }

    void encodersStopWhenAsked()
    {
        for (const auto encode : {encodeGif, encodeMp4}) {
            std::stop_source source;
            qint64 reached = 0;
            const auto stopAtTwo = [&](qint64 done, qint64) {
                reached = done;
                if (done == 2)
                    source.request_stop();
            };
            QVERIFY(isCancelled([&] { encode(m_slides, {source.get_token(), stopAtTwo}); }));
            QCOMPARE(reached, 2);
        }
    }

    void encodersRefuseUnevenFrames()
    {
        const auto growing = [this](int index) { return m_photo.copy(0, 0, 20 + index, 20); };
        for (const auto encode : {encodeGif, encodeMp4}) {
            VERIFY_REFUSED(encode({2, 100, growing}, {}), "all of one size");
            VERIFY_REFUSED(encode({}, {}), "one or more frames");
        }
    }
};

VITRINE_TEST(AnimationTest)
#include "AnimationTest.moc"

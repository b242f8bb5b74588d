#include "gui/io/SafeFile.h"
#include "gui/io/video/Animation.h"
#include "gui/scene/Text.h"

#include <QBuffer>
#include <QDataStream>
#include <QProcess>
#include <QScopeGuard>
#include <QStandardPaths>
#include <QTemporaryDir>
#include <QtEndian>

#include <QCoreApplication>
#include <QDir>
#include <algorithm>
#include <limits>

namespace vitrine {
namespace {

constexpr int ffmpegPollMilliseconds = 50;
constexpr int ticksPerSecond = 90'000;

QString ffmpegProgram()
{
    // The Windows package has its own. The Finder leaves Homebrew's folders out of a program's PATH.
    QStringList folders{QCoreApplication::applicationDirPath()};
    folders += qEnvironmentVariable("PATH").split(QDir::listSeparator(), Qt::SkipEmptyParts);
#ifdef Q_OS_MACOS
    folders += {"/opt/homebrew/bin", "/usr/local/bin"};
#endif
    return QStandardPaths::findExecutable("ffmpeg", folders);
}

qint64 clockTicks(double seconds)
{
    return qRound64(seconds * ticksPerSecond);
}

/// Raw pixels; or, for a frame that has a time of its own, a PPM picture in IVF, the simplest format that carries one.
QByteArray pipedFrame(const Animation& animation, int index, const QImage& frame)
{
    if (animation.seconds.empty()) {
        const QImage raw = frame.convertToFormat(QImage::Format_RGBX8888);
        return {reinterpret_cast<const char*>(raw.constBits()), raw.sizeInBytes()};
    }
    QBuffer picture;
    if (!frame.save(&picture, "ppm"))
        throw std::bad_alloc();
    QByteArray bytes;
    QDataStream stream(&bytes, QIODevice::WriteOnly);
    stream.setByteOrder(QDataStream::LittleEndian);
    if (index == 0) {
        stream.writeRawData("DKIF\0\0\x20\0PPM ", 12); // Version 0, with a header of 32 bytes.
        stream << quint16(frame.width()) << quint16(frame.height()) << quint32(ticksPerSecond) << quint32(1)
               << quint64(animation.frameCount);
    }
    stream << quint32(picture.size()) << clockTicks(animation.seconds[index]);
    return bytes + picture.data();
}

// Slide programs need even sides, 4:2:0 colour and a usual frame rate.
QStringList ffmpegArguments(const QString& encoder, QSize size, const Animation& animation)
{
    const int right = size.width() % 2;
    const int bottom = size.height() % 2;
    const QString filters = QString("pad=iw+%1:ih+%2,fillborders=right=%1:bottom=%2:mode=smear,"
                                    "scale=out_color_matrix=bt709:flags=accurate_rnd,format=yuv420p")
                                .arg(right)
                                .arg(bottom);
    QList<std::pair<QString, QString>> options{{"-loglevel", "error"}};
    if (const std::vector<double>& times = animation.seconds; times.empty())
        options.append({{"-f", "rawvideo"},
                        {"-pixel_format", "rgb0"},
                        {"-video_size", QString("%1x%2").arg(size.width()).arg(size.height())},
                        {"-framerate", QString("1000/%1").arg(std::max(animation.frameMilliseconds, 1))},
                        {"-i", "pipe:0"},
                        {"-vf", filters + ",fps=30"}});
    else // Each frame lasts until the next, so only the last takes this duration; and it must be stored last.
        options.append(
            {{"-f", "ivf"},
             {"-c:v", "ppm"},
             {"-i", "pipe:0"},
             {"-vf", filters},
             {"-fps_mode", "passthrough"},
             {"-enc_time_base", QString("1:%1").arg(ticksPerSecond)},
             {"-bf", "0"},
             {"-bsf:v", QString("setts=duration=%1").arg(clockTicks(times.back() - times[times.size() - 2]))}});
    options.append(
        {{"-c:v", encoder}, {"-colorspace", "bt709"}, {"-color_primaries", "bt709"}, {"-color_trc", "iec61966-2-1"}});
    QStringList arguments;
    for (const auto& [option, value] : options)
        arguments << option << value;
    if (encoder == "libx264")
        return arguments << "-preset"
                         << "veryfast"
                         << "-crf"
                         << "16";
    // The others share no measure of quality, so they get a third of a bit for each pixel of each frame.
    return arguments << "-b:v" << QString::number(10LL * size.width() * size.height());
}

Error ffmpegFailure(const QString& detail)
{
    return makeError(Error::Code::Write, {}, "ffmpeg could not make the video (" + detail + ").",
                     "Check that the temporary folder has room, or export a GIF.");
}

/// Gives ffmpeg the frames, and returns why it failed, or nothing. What it prints on its way to success is no failure.
QString runFfmpeg(const QStringList& arguments, const Animation& animation, const Progress& progress)
{
    QProcess ffmpeg;
    const auto stop = qScopeGuard([&] {
        ffmpeg.kill();
        ffmpeg.waitForFinished();
    });
    ffmpeg.start(ffmpegProgram(), arguments);
    if (!ffmpeg.waitForStarted())
        return ffmpeg.errorString();
    const auto isRunning = [&] {
        progress.throwIfCancelled();
        return ffmpeg.state() == QProcess::Running;
    };

    for (int index = 0; index < animation.frameCount && isRunning(); ++index) {
        ffmpeg.write(pipedFrame(animation, index, animation.frame(index)));
        while (ffmpeg.bytesToWrite() > 0 && isRunning())
            ffmpeg.waitForBytesWritten(ffmpegPollMilliseconds);
        progress.report(index + 1, animation.frameCount);
    }
    ffmpeg.closeWriteChannel();
    while (isRunning())
        ffmpeg.waitForFinished(ffmpegPollMilliseconds);

    if (ffmpeg.exitStatus() != QProcess::NormalExit)
        return "it was stopped";
    if (ffmpeg.exitCode() == 0)
        return {};
    const QString said = QString::fromLocal8Bit(ffmpeg.readAllStandardError()).trimmed().section('\n', -3);
    return said.isEmpty() ? QString("exit status %1").arg(ffmpeg.exitCode()) : said.simplified();
}

/// ffmpeg lists encoders whose hardware or library is absent, so each is tried on one small frame.
QString workingH264Encoder(const Progress& progress)
{
    QImage frame(256, 256, QImage::Format_RGBX8888);
    frame.fill(Qt::black);
    const Animation trial{1, 100, [&](int) { return frame; }};
    QString firstFailure;
    for (const char* encoder :
         {"libx264", "libopenh264", "h264_videotoolbox", "h264_mf", "h264_nvenc", "h264_qsv", "h264_amf"}) {
        const QStringList arguments = ffmpegArguments(encoder, frame.size(), trial) << "-f"
                                                                                    << "null"
                                                                                    << "-";
        const QString failure = runFfmpeg(arguments, trial, {progress.stop, {}});
        if (failure.isEmpty())
            return encoder;
        if (firstFailure.isEmpty())
            firstFailure = failure;
    }
    throw makeError(Error::Code::Write, {}, "ffmpeg has no H.264 encoder that works (" + firstFailure + ").",
                    "Install an ffmpeg with libx264 or OpenH264, or export a GIF.");
}

/// Whether the index comes first, and the frames end where the file does. Each box starts with its size and its type.
bool isWholeMp4(QByteArrayView bytes)
{
    constexpr qsizetype header = 8;
    bool hasIndex = false;
    while (bytes.size() >= header) {
        const qint64 size = qFromBigEndian<quint32>(bytes.data());
        if (size < header || size > bytes.size())
            return false;
        if (bytes.sliced(4).startsWith("mdat"))
            return hasIndex && size == bytes.size();
        hasIndex = hasIndex || bytes.sliced(4).startsWith("moov");
        bytes = bytes.sliced(size);
    }
    return false;
}

} // namespace

bool canEncodeMp4()
{
    return !ffmpegProgram().isEmpty();
}

void requireMp4Encoder()
{
    if (!canEncodeMp4())
        throw makeError(Error::Code::Write, {}, "MP4 needs ffmpeg, which is not installed.",
                        "Install ffmpeg, or export a GIF.");
}

QByteArray encodeMp4(const Animation& animation, const Progress& progress)
{
    requireMp4Encoder();
    progress.report(0, animation.frameCount);
    const QImage first = opaqueFrame(animation, 0);
    // Slide programs need the index at the front, where it can be moved only in a file.
    const QTemporaryDir folder;
    if (!folder.isValid())
        throw ffmpegFailure(folder.errorString());
    const QString output = folder.filePath("animation.mp4");

    QStringList arguments = ffmpegArguments(workingH264Encoder(progress), first.size(), animation);
    arguments << "-movflags"
              << "+faststart"
              << "file:" + output;
    Animation opaque = animation;
    opaque.frame = [&](int index) { return index == 0 ? first : opaqueFrame(animation, index, first.size()); };
    if (const QString failure = runFfmpeg(arguments, opaque, progress); !failure.isEmpty())
        throw ffmpegFailure(failure);
    // Some versions exit with 0 after failing to write the end of the file.
    QByteArray bytes = readFile(output, std::numeric_limits<qint64>::max());
    if (!isWholeMp4(bytes))
        throw ffmpegFailure("its file is cut short");
    return bytes;
}

} // namespace vitrine

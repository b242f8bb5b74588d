#include "gui/io/SafeFile.h"
#include "gui/io/Text.h"
#include "gui/io/video/Animation.h"

#include <QProcess>
#include <QScopeGuard>
#include <QStandardPaths>
#include <QTemporaryDir>
#include <QtEndian>

#include <algorithm>
#include <limits>

namespace vitrine {
namespace {

constexpr int ffmpegPollMilliseconds = 50;

QString ffmpegProgram()
{
    return QStandardPaths::findExecutable("ffmpeg");
}

// Slide programs need even sides, 4:2:0 colour and a usual frame rate.
QStringList ffmpegArguments(const QString& encoder, QSize size, int frameMilliseconds)
{
    const int right = size.width() % 2;
    const int bottom = size.height() % 2;
    const QString filters = QString("pad=iw+%1:ih+%2,fillborders=right=%1:bottom=%2:mode=smear,"
                                    "scale=out_color_matrix=bt709:flags=accurate_rnd,format=yuv420p,fps=30")
                                .arg(right)
                                .arg(bottom);
    const std::initializer_list<std::pair<QString, QString>> options{
        {"-loglevel", "error"},
        {"-f", "rawvideo"},
        {"-pixel_format", "rgb0"},
        {"-video_size", QString("%1x%2").arg(size.width()).arg(size.height())},
        {"-framerate", QString("1000/%1").arg(std::max(frameMilliseconds, 1))},
        {"-i", "pipe:0"},
        {"-vf", filters},
        {"-c:v", encoder},
        {"-colorspace", "bt709"},
        {"-color_primaries", "bt709"},
        {"-color_trc", "iec61966-2-1"},
    };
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
QString runFfmpeg(const QStringList& arguments, int frameCount, const std::function<QImage(int)>& frameAt,
                  const Progress& progress)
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

    for (int index = 0; index < frameCount && isRunning(); ++index) {
        const QImage frame = frameAt(index).convertToFormat(QImage::Format_RGBX8888);
        ffmpeg.write(reinterpret_cast<const char*>(frame.constBits()), frame.sizeInBytes());
        while (ffmpeg.bytesToWrite() > 0 && isRunning())
            ffmpeg.waitForBytesWritten(ffmpegPollMilliseconds);
        progress.report(index + 1, frameCount);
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
    QString firstFailure;
    for (const char* encoder :
         {"libx264", "libopenh264", "h264_videotoolbox", "h264_mf", "h264_nvenc", "h264_qsv", "h264_amf"}) {
        const QStringList arguments = ffmpegArguments(encoder, frame.size(), 100) << "-f"
                                                                                  << "null"
                                                                                  << "-";
        const QString failure = runFfmpeg(arguments, 1, [&](int) { return frame; }, {progress.stop, {}});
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

QByteArray encodeMp4(const Animation& animation, const Progress& progress)
{
    if (!canEncodeMp4())
        throw makeError(Error::Code::Write, {}, "MP4 needs ffmpeg, which is not installed.",
                        "Install ffmpeg, or export a GIF.");
    progress.report(0, animation.frameCount);
    const QImage first = opaqueFrame(animation, 0);
    // Slide programs need the index at the front, where it can be moved only in a file.
    const QTemporaryDir folder;
    if (!folder.isValid())
        throw ffmpegFailure(folder.errorString());
    const QString output = folder.filePath("animation.mp4");

    QStringList arguments = ffmpegArguments(workingH264Encoder(progress), first.size(), animation.frameMilliseconds);
    arguments << "-movflags"
              << "+faststart"
              << "file:" + output;
    const auto frameAt = [&](int index) { return index == 0 ? first : opaqueFrame(animation, index, first.size()); };
    if (const QString failure = runFfmpeg(arguments, animation.frameCount, frameAt, progress); !failure.isEmpty())
        throw ffmpegFailure(failure);
    // Some versions exit with 0 after failing to write the end of the file.
    QByteArray bytes = readFile(output, std::numeric_limits<qint64>::max());
    if (!isWholeMp4(bytes))
        throw ffmpegFailure("its file is cut short");
    return bytes;
}

} // namespace vitrine

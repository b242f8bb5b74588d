#include "gui/io/SafeFile.h"
#include "gui/io/Text.h"
#include "gui/io/video/Animation.h"

#include <QProcess>
#include <QScopeGuard>
#include <QStandardPaths>
#include <QTemporaryDir>

#include <algorithm>
#include <limits>

namespace vitrine {
namespace {

constexpr int ffmpegPollMilliseconds = 50;

QString ffmpegProgram()
{
    return QStandardPaths::findExecutable("ffmpeg");
}

// Slide programs need even sides, 4:2:0 colour, a usual frame rate and the index at the front.
QStringList ffmpegArguments(QSize size, int frameMilliseconds, const QString& output)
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
        {"-c:v", "libx264"},
        {"-preset", "veryfast"},
        {"-crf", "16"},
        {"-colorspace", "bt709"},
        {"-color_primaries", "bt709"},
        {"-color_trc", "iec61966-2-1"},
        {"-movflags", "+faststart"},
    };
    QStringList arguments;
    for (const auto& [option, value] : options)
        arguments << option << value;
    arguments << "file:" + output;
    return arguments;
}

Error ffmpegFailure(const QString& detail)
{
    return makeError(Error::Code::Write, {}, "ffmpeg could not make the video (" + detail + ").",
                     "Check that it has libx264 and that the temporary folder has room, or export a GIF.");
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
    // The index can be moved to the front only in a file.
    const QTemporaryDir folder;
    if (!folder.isValid())
        throw ffmpegFailure(folder.errorString());
    const QString output = folder.filePath("animation.mp4");

    QProcess ffmpeg;
    const auto stop = qScopeGuard([&] {
        ffmpeg.kill();
        ffmpeg.waitForFinished();
    });
    ffmpeg.start(ffmpegProgram(), ffmpegArguments(first.size(), animation.frameMilliseconds, output));
    if (!ffmpeg.waitForStarted())
        throw ffmpegFailure(ffmpeg.errorString());
    const auto isRunning = [&] {
        progress.throwIfCancelled();
        return ffmpeg.state() == QProcess::Running;
    };

    for (int index = 0; index < animation.frameCount && isRunning(); ++index) {
        const QImage frame =
            (index == 0 ? first : opaqueFrame(animation, index, first.size())).convertToFormat(QImage::Format_RGBX8888);
        ffmpeg.write(reinterpret_cast<const char*>(frame.constBits()), frame.sizeInBytes());
        while (ffmpeg.bytesToWrite() > 0 && isRunning())
            ffmpeg.waitForBytesWritten(ffmpegPollMilliseconds);
        progress.report(index + 1, animation.frameCount);
    }
    ffmpeg.closeWriteChannel();
    while (isRunning())
        ffmpeg.waitForFinished(ffmpegPollMilliseconds);

    if (ffmpeg.exitStatus() != QProcess::NormalExit)
        throw ffmpegFailure("it was stopped");
    // Some versions exit with 0 after failing to write the end of the file.
    const QString complaint = QString::fromLocal8Bit(ffmpeg.readAllStandardError()).trimmed().section('\n', 0, 0);
    if (ffmpeg.exitCode() != 0 || !complaint.isEmpty())
        throw ffmpegFailure(complaint.isEmpty() ? QString("exit status %1").arg(ffmpeg.exitCode()) : complaint);
    return readFile(output, std::numeric_limits<qint64>::max());
}

} // namespace vitrine

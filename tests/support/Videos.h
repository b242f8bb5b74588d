#pragma once

#include "tests/support/Programs.h"

#include <QImage>

#include <cmath>

// The ffmpeg program makes the tests' videos, and is the reference for what they hold.
namespace vitrine::test {

/// What `program` prints. In `words`, %1 stands for `first` and %2 for `second`.
inline QByteArray outputOf(const QString& program, const QString& words, const QString& first,
                           const QString& second = {})
{
    QStringList arguments = ("-v error " + words).split(' ', Qt::SkipEmptyParts);
    arguments.replaceInStrings("%1", first).replaceInStrings("%2", second);
    return outputOf(program, arguments);
}

/// Moving pictures of 96 x 64 pixels, at 20 frames a second. Returns `path`.
inline QString makeVideo(const QString& path, int frames, const QString& options = "-pix_fmt yuv420p")
{
    outputOf("ffmpeg",
             QString("-y -f lavfi -i testsrc2=s=96x64:r=20,eq=saturation=0.5 -frames:v %1 ").arg(frames) + options +
                 " %1",
             path);
    return path;
}

/// Every frame, as ffmpeg shows it.
inline QList<QImage> framesByFfmpeg(const QString& path, QSize size)
{
    const QByteArray raw = outputOf("ffmpeg", "-i %1 -fps_mode passthrough -f rawvideo -pix_fmt rgb24 -", path);
    const qsizetype row = 3 * size.width();
    QList<QImage> frames;
    for (qsizetype at = 0; at + row * size.height() <= raw.size(); at += row * size.height())
        frames << QImage(reinterpret_cast<const uchar*>(raw.data()) + at, size.width(), size.height(), row,
                         QImage::Format_RGB888)
                      .copy();
    return frames;
}

/// The values of one entry, such as "frame=pts_time" or "format=duration".
inline QList<double> probed(const QString& path, const QString& entry)
{
    QList<double> values;
    for (const QByteArray& line :
         outputOf("ffprobe", "-select_streams v -show_entries " + entry + " -of default=nw=1:nk=1 %1", path)
             .split('\n'))
        if (!line.isEmpty())
            values << line.toDouble();
    return values;
}

/// In levels. 255 for pictures of different sizes.
inline double meanDifference(const QImage& a, const QImage& b)
{
    if (a.size() != b.size())
        return 255;
    double sum = 0;
    for (int y = 0; y < a.height(); ++y)
        for (int x = 0; x < a.width(); ++x)
            for (const int shift : {0, 8, 16})
                sum += std::abs(int(a.pixel(x, y) >> shift & 255) - int(b.pixel(x, y) >> shift & 255));
    return sum / (3.0 * a.width() * a.height());
}

} // namespace vitrine::test

#pragma once

#include "core/base/Progress.h"

#include <QByteArray>
#include <QImage>

#include <functional>
#include <vector>

namespace vitrine {

/// Frames of one size, drawn on demand so that they are never all in memory. A frame may be asked for twice.
struct Animation {
    int frameCount = 0;
    int frameMilliseconds = 0;
    std::function<QImage(int index)> frame;
    /// In place of frameMilliseconds: when each frame starts, from 0, and then when the last one ends.
    std::vector<double> seconds;
};

/// A frame as Format_RGB32, with transparency on white. Throws if it is empty, or not of a given `size`.
QImage opaqueFrame(const Animation& animation, int index, QSize size = {});

/// `image` at the top of a frame of that size, and reduced if it is taller: a figure's height can follow its content.
QImage fittedFrame(const QImage& image, QSize size);

/// Loops for ever.
QByteArray encodeGif(const Animation& animation, const Progress& progress = {});

bool canEncodeMp4();
/// Throws an Error that says what is missing.
void requireMp4Encoder();
/// H.264, through ffmpeg. Throws an Error that says so where ffmpeg is not installed.
QByteArray encodeMp4(const Animation& animation, const Progress& progress = {});

} // namespace vitrine

#pragma once

#include "core/base/Progress.h"
#include "gui/io/SafeFile.h"
#include "tests/support/FileSizeLimit.h"

#include <QImage>

#include <algorithm>

namespace vitrine::test {

inline QByteArray contentOf(const QString& path)
{
    return readFile(path, 100'000'000);
}

/// In levels, over all channels of two images of one size.
struct PixelError {
    double mean = 0;
    int worst = 0;
};

inline PixelError pixelError(const QImage& actual, const QImage& expected)
{
    PixelError error;
    for (int y = 0; y < expected.height(); ++y) {
        for (int x = 0; x < expected.width(); ++x) {
            const QRgb one = actual.pixel(x, y);
            const QRgb other = expected.pixel(x, y);
            for (const int shift : {0, 8, 16}) {
                const int difference = std::abs(qBlue(one >> shift) - qBlue(other >> shift));
                error.mean += difference;
                error.worst = std::max(error.worst, difference);
            }
        }
    }
    error.mean /= 3.0 * expected.width() * expected.height();
    return error;
}

/// Whether `work` ended by being cancelled.
template <typename Work>
bool isCancelled(Work&& work)
{
    try {
        work();
    } catch (const Cancelled&) {
        return true;
    }
    return false;
}

} // namespace vitrine::test

#include "gui/io/photos/Levels.h"

namespace vitrine {
namespace {

constexpr auto saveAsEightBits = "For another contrast, save an 8-bit copy.";

} // namespace

Levels levelsOfBitsInUse(const SampleRange& range, bool isColour, StoredPhoto& photo)
{
    for (const int bits : {10, 12, 14}) {
        const int white = (1 << bits) - 1;
        if (range.highest > 0 && range.highest <= white) {
            photo.warn(QString("The picture uses at most %1 of its 16 bits, so level %2 was taken as white.")
                           .arg(bits)
                           .arg(white),
                       saveAsEightBits);
            return {0, double(white)};
        }
    }
    return {0, 65535, isColour};
}

Levels stretchedLevels(const SampleRange& range, StoredPhoto& photo)
{
    photo.warn("Its kind of sample has no fixed black and white, so the picture was stretched to its own range.",
               saveAsEightBits);
    return {range.lowest, range.highest};
}

void scaleByBitsInUse(StoredPhoto& photo, const QString& name)
{
    const QImage& deep = photo.pixels;
    const bool isGrey = deep.format() == QImage::Format_Grayscale16;
    if (!isGrey && deep.format() != QImage::Format_RGBA64 && deep.format() != QImage::Format_RGBX64)
        return;
    const qsizetype rowSamples = qsizetype(deep.width()) * (isGrey ? 1 : 4);
    const auto isAlpha = [&](qsizetype index) { return !isGrey && index % 4 == 3; };
    const auto row = [&](int y) { return reinterpret_cast<const quint16*>(deep.constScanLine(y)); };
    quint16 highest = 0;
    for (int y = 0; y < deep.height() && highest < 1 << 14; ++y) {
        const quint16* samples = row(y);
        for (qsizetype i = 0; i < rowSamples; ++i)
            highest = isAlpha(i) ? highest : std::max(highest, samples[i]);
    }
    const Levels levels = levelsOfBitsInUse({0, double(highest)}, !isGrey, photo);
    if (levels.white == 65535)
        return;

    QImage narrow = allocatePhoto(deep.size(), isGrey ? QImage::Format_Grayscale8 : QImage::Format_RGBA8888, name);
    for (int y = 0; y < deep.height(); ++y) {
        const quint16* samples = row(y);
        uchar* narrowed = narrow.scanLine(y);
        for (qsizetype i = 0; i < rowSamples; ++i)
            narrowed[i] = isAlpha(i) ? samples[i] >> 8 : levels(samples[i]);
    }
    photo.pixels = std::move(narrow);
}

} // namespace vitrine

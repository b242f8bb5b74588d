#include "gui/io/photos/Levels.h"

namespace vitrine {
namespace {

constexpr double fullRange = 65535;

/// Returns white in the smallest of 10, 12, 14 and 16 bits that holds `highest`.
double whiteOfBitsFor(double highest)
{
    for (const int bits : {10, 12, 14}) {
        if (highest > 0 && highest < 1 << bits)
            return (1 << bits) - 1;
    }
    return fullRange;
}

Error levelsQuestion(const DeepSamples& samples, const QString& name)
{
    const bool isUnsigned = samples.type == DeepSamples::Type::Unsigned16;
    const auto shown = [](double value) { return QString::number(value, 'g', 8); };
    const double lowest = samples.range.lowest;
    const double highest = samples.range.highest;
    const QString text =
        QString("The picture's values run from %1 to %2, and its file does not say which are black and white.")
            .arg(shown(lowest), shown(highest));
    const QString likeliest = isUnsigned ? "0," + shown(whiteOfBitsFor(samples.range.highestIn14Bits))
                                         : shown(lowest) + ',' + shown(highest > lowest ? highest : lowest + 1);
    return {name.toStdString(), {{"levels", text.toStdString(), likeliest.toStdString()}}};
}

} // namespace

Levels chooseLevels(const DeepSamples& samples, const PhotoOptions& options, const QString& name)
{
    const SampleRange& range = samples.range;
    const bool isUnsigned = samples.type == DeepSamples::Type::Unsigned16;
    const auto upTo = [&](double white) { return Levels{0, white, samples.isColour && white == fullRange}; };
    if (const std::optional<LevelChoice>& chosen = options.levels) {
        if (chosen->kind == LevelChoice::Kind::Given)
            return chosen->black == 0 ? upTo(chosen->white) : Levels{chosen->black, chosen->white};
        if (options.guessesAsBefore() && isUnsigned)
            return upTo(whiteOfBitsFor(range.highest));
        return {range.lowest, range.highest};
    }
    if (samples.declaredWhite > 0 && range.highest <= samples.declaredWhite)
        return upTo(samples.declaredWhite);
    if (isUnsigned && (range.needsSixteenBits() || range.highestIn14Bits == 0))
        return upTo(fullRange);
    if (range.lowest > range.highest ||
        (samples.type == DeepSamples::Type::Float && range.lowest >= 0 && range.highest <= 1))
        return upTo(1);
    throw levelsQuestion(samples, name);
}

void narrowDeepPixels(StoredPhoto& photo, const PhotoOptions& options, const QString& name)
{
    const QImage& deep = photo.pixels;
    const bool isGrey = deep.format() == QImage::Format_Grayscale16;
    if (!isGrey && deep.format() != QImage::Format_RGBA64 && deep.format() != QImage::Format_RGBX64)
        return;
    const qsizetype rowSamples = qsizetype(deep.width()) * (isGrey ? 1 : 4);
    const auto isAlpha = [&](qsizetype index) { return !isGrey && index % 4 == 3; };
    const auto row = [&](int y) { return reinterpret_cast<const quint16*>(deep.constScanLine(y)); };
    DeepSamples found{.type = DeepSamples::Type::Unsigned16, .isColour = !isGrey};
    unsigned usedBits = 0;
    for (int y = 0; y < deep.height(); ++y) {
        const quint16* samples = row(y);
        for (qsizetype i = 0; i < rowSamples; ++i) {
            if (!isAlpha(i)) {
                found.range.include(samples[i]);
                usedBits |= samples[i];
            }
        }
    }
    // A colour profile describes the whole range. PNG moves fewer bits to the top, though some cameras do not.
    if (const int bits = photo.significantBits; !photo.profile.isEmpty())
        found.declaredWhite = fullRange;
    else if (bits >= 8 && bits < 16)
        found.declaredWhite = usedBits % (1U << (16 - bits)) == 0 ? fullRange : (1 << bits) - 1;
    const Levels levels = chooseLevels(found, options, name);
    if (levels.black == 0 && levels.white == fullRange)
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

#include "gui/views/parts/MapPicture.h"

#include "gui/draw/Allocated.h"
#include "gui/draw/MapStyle.h"
#include "gui/draw/Marks.h"
#include "gui/views/parts/AlteredPhoto.h"

#include <cmath>

namespace vitrine {
namespace {

/// The photo at a size that is quick to draw from: halved until one more halving would leave less than `side` pixels.
QImage reducedPhoto(CacheAccess& access, const Photo& photo, double side)
{
    QSize size = photo.pixels.size();
    while (std::max(size.width(), size.height()) / 2.0 >= std::max(side, 1400.0))
        size = (size / 2).expandedTo({1, 1});
    return *access.compute(cacheKey("reduced", photo.key, size.width(), size.height()), [&](CacheAccess&) {
        return allocated(photo.pixels.convertToFormat(QImage::Format_RGB32)
                             .scaled(size, Qt::IgnoreAspectRatio, Qt::SmoothTransformation));
    });
}

QImage photoFor(const PhotoPane& pane, const PhotoFrame& frame, const Experiments& experiments,
                const PatchSet& missing = {})
{
    const QSizeF drawn = frame.photoRect().size() * pane.density();
    QImage photo = reducedPhoto(pane.access, *pane.picture.photo, std::max(drawn.width(), drawn.height()));
    if (const auto& distorted = pane.picture.distorted)
        photo =
            *pane.access.compute(cacheKey("distorted photo", photo.cacheKey(), pane.picture.key), [&](CacheAccess&) {
                return withInputShown(photo, distorted->input, distorted->recipe);
            });
    if (experiments.masked.empty() && !experiments.shuffleSeed && missing.empty())
        return photo;
    QString key = cacheKey("altered", photo.cacheKey(), pane.picture.key, experiments.shuffleSeed.value_or(0),
                           experiments.shuffleSeed ? experiments.shuffleBlock : 0);
    for (const Patch patch : experiments.masked)
        key += QString::number(pane.picture.geometry.grid().index(patch)) + ' ';
    for (const bool isMissing : missing)
        key += isMissing ? 'x' : '.';
    return *pane.access.compute(key, [&](CacheAccess&) {
        // A tiny photo has too few pixels for its patches' edges.
        const QImage large =
            photo.width() < 400 || photo.height() < 400
                ? photo.scaled(photo.size().expandedTo({672, 672}), Qt::IgnoreAspectRatio, Qt::SmoothTransformation)
                : photo;
        return alteredPhoto(allocated(large), pane.picture.geometry, experiments, pane.picture.blank, missing);
    });
}

/// `grey` and `dim` are shares of 256.
QImage tonedPhoto(const PhotoPane& pane, const QImage& photo, int grey, int dim)
{
    const double gamma = pane.spec.simple ? 1 - (1 - mapStyle::simpleGamma) * grey / 256 : 1;
    return *pane.access.compute(cacheKey("toned", photo.cacheKey(), grey, dim, gamma), [&](CacheAccess&) {
        std::array<int, 256> greys{};
        for (int luma = 0; luma < 256; ++luma)
            greys[luma] = grey * qRound(255 * std::pow(luma / 255.0, gamma));
        QImage toned = allocated(photo.copy());
        for (int y = 0; y < toned.height(); ++y) {
            auto* pixels = reinterpret_cast<QRgb*>(toned.scanLine(y));
            for (int x = 0, width = toned.width(); x < width; ++x) {
                const QRgb pixel = pixels[x];
                const int luma = (77 * qRed(pixel) + 150 * qGreen(pixel) + 29 * qBlue(pixel) + 128) >> 8; // Rec. 601
                const auto tone = [&](int level) {
                    return ((level * (256 - grey) + greys[luma]) * (256 - dim) + 32768) >> 16;
                };
                pixels[x] = qRgb(tone(qRed(pixel)), tone(qGreen(pixel)), tone(qBlue(pixel)));
            }
        }
        return toned;
    });
}

/// The part of `photo` that the model saw.
QImage croppedPhoto(CacheAccess& access, const QImage& photo, const InputGeometry& geometry)
{
    const QRect large(QPoint(), photo.size().expandedTo({400, 400})); // A tiny photo has too few pixels for the edge.
    const QRectF seen = PhotoFrame{large, geometry}.seenRect() & large;
    const QRect crop(seen.topLeft().toPoint(), seen.bottomRight().toPoint() - QPoint(1, 1));
    return *access.compute(
        cacheKey("cropped", photo.cacheKey(), crop.x(), crop.y(), crop.width(), crop.height()), [&](CacheAccess&) {
            return allocated(allocated(photo.scaled(large.size(), Qt::IgnoreAspectRatio, Qt::SmoothTransformation))
                                 .copy({crop.topLeft(), crop.size().expandedTo({1, 1})}));
        });
}

/// What the model never saw is dimmed. What it saw is a layer of its own, in the map's rectangle, so that the two
/// share their edges however they are scaled and rounded.
std::vector<Picture::Layer> photoLayers(const PhotoPane& pane, const PhotoFrame& frame, const QImage& photo, int grey,
                                        int dim)
{
    const QRectF seen = frame.seenRect();
    if (dim == 0 || seen.adjusted(-0.01, -0.01, 0.01, 0.01).contains(frame.rect))
        return {{tonedPhoto(pane, photo, grey, 0), frame.photoRect(), Picture::Kind::Photo}};
    return {{tonedPhoto(pane, photo, grey, dim), frame.photoRect(), Picture::Kind::Photo},
            {tonedPhoto(pane, croppedPhoto(pane.access, photo, frame.geometry), grey, 0), seen & frame.photoRect(),
             Picture::Kind::Photo}};
}

QImage colouredMap(const PatchMap& map, const ColourScale& scale, QSizeF drawn, bool fadesLow)
{
    if (!scale.categories.empty()) {
        QImage image = allocated({map.grid.columns, map.grid.rows, QImage::Format_ARGB32_Premultiplied});
        std::ranges::transform(map.values, reinterpret_cast<QRgb*>(image.bits()),
                               [&](float value) { return value < 0 ? 0 : scale.categories[int(value)]; });
        return image;
    }
    std::vector<float> positions = map.shown();
    for (float& value : positions)
        value = scale.position(value);
    Size size{map.grid.columns, map.grid.rows};
    if (scale.isSmooth) {
        const auto side = [](int patches, double pixels) {
            return std::max(patches, int(std::min({pixels, 40.0 * patches, 1600.0})));
        };
        size = {side(size.width, drawn.width()), side(size.height, drawn.height())};
        positions = enlarge(positions, map.grid, size);
    }

    ColourTable table = colourTable(scale.colours);
    for (int i = 0; i < 256 && scale.isSpotlight; ++i)
        table[i] = qRgba(0, 0, 0, qRound(mapStyle::spotlightDarkness * (255 - i)));
    for (int i = 0; i < 256 && fadesLow; ++i) {
        const double alpha = std::lerp(mapStyle::simpleLowOpacity, 1.0, std::min(1.0, 2 * i / 255.0));
        table[i] = qPremultiply(qRgba(qRed(table[i]), qGreen(table[i]), qBlue(table[i]), qRound(255 * alpha)));
    }
    QImage image =
        allocated({size.width, size.height,
                   scale.isSpotlight || fadesLow ? QImage::Format_ARGB32_Premultiplied : QImage::Format_RGB32});
    std::ranges::transform(positions, reinterpret_cast<QRgb*>(image.bits()),
                           [&](float position) { return table[std::clamp(int(256 * position), 0, 255)]; });
    return image;
}

/// A map's picture, without the part of its last row and column that lies past the input.
QImage withinInput(const QImage& map, const InputGeometry& geometry)
{
    const QSize whole = QSize(geometry.grid().columns, geometry.grid().rows) * geometry.patchSize;
    const QSize seen(geometry.seenPixels().width, geometry.seenPixels().height);
    return whole == seen ? map : allocated(allocated(map.scaled(whole)).copy({{}, seen}));
}

ColourScale signedScale(const std::vector<float>& values, bool isSmooth)
{
    std::vector<float> sizes(values.size());
    std::ranges::transform(values, sizes.begin(), [](float value) { return std::abs(value); });
    float end = isSmooth ? percentile(sizes, mapStyle::highPercentile) : 0;
    if (end <= 0) // A map that is zero everywhere stays in the middle of the scale.
        end = std::max(std::ranges::max(sizes), 1e-30F);
    const auto [lowest, highest] = std::ranges::minmax(values);
    return {-end, end, lowest<-end, highest> end, isSmooth, false, ColourMap::Diverging};
}

} // namespace

float ColourScale::position(float value) const
{
    if (isLog)
        return value > low ? std::min(std::log(value / low) / std::log(high / low), 1.0F) : 0;
    return high > low ? std::clamp((value - low) / (high - low), 0.0F, 1.0F) : float(value > low);
}

ColourScale colourScale(const PatchMap& map, Look look, ColourMap colours)
{
    const std::vector<float> values = map.shown();
    if (map.kind == PatchMap::Kind::Signed)
        return signedScale(values, look == Look::Heat || look == Look::Spotlight);
    const auto [lowest, highest] = std::ranges::minmax(values);
    if (map.kind == PatchMap::Kind::Reach && highest > 0)
        return {.low = highest / 1000,
                .high = highest,
                .clipsLow = lowest < highest / 1000,
                .colours = colours,
                .isLog = true};
    ColourScale scale{.low = look == Look::Auto ? 0 : lowest, .high = highest, .colours = colours};
    if (look == Look::Heat || look == Look::Spotlight) {
        scale.isSmooth = true;
        scale.high = percentile(values, mapStyle::highPercentile);
        if (look == Look::Heat)
            scale.low = map.kind == PatchMap::Kind::Rectified ? 0 : percentile(values, mapStyle::lowPercentile);
        if (scale.high <= scale.low) // A handful of patches hold everything.
            scale.high = highest;
    }
    if (look == Look::Spotlight) {
        scale.isSpotlight = true;
        scale.colours = ColourMap::Grey;
    }
    scale.clipsLow = lowest < scale.low;
    scale.clipsHigh = highest > scale.high;
    return scale;
}

ColourScale colourScale(const PatchMap& map, const FigureSpec& spec, Look otherwise)
{
    return colourScale(map, spec.look == Look::Auto ? otherwise : spec.look, spec.colourMap);
}

ColourScale sharedScale(ColourScale a, const ColourScale& b)
{
    a.low = std::min(a.low, b.low);
    a.high = std::max(a.high, b.high);
    a.clipsLow |= b.clipsLow;
    a.clipsHigh |= b.clipsHigh;
    return a;
}

void drawPhoto(Figure& figure, CacheAccess& access, const Photo& photo, const QRectF& rect)
{
    const double side = std::max(rect.width(), rect.height()) * figure.pixels.width() / figure.size.width();
    figure.add(Picture{rect, 6, {{reducedPhoto(access, photo, side), rect, Picture::Kind::Photo}}});
}

void drawInput(const PhotoPane& pane, const PhotoFrame& frame, const Experiments& experiments, const PatchSet& missing)
{
    // An experiment leaves the cropped margin as it was, which would look as if the model could still see it.
    const int dim = experiments == Experiments() ? 0 : qRound(256 * mapStyle::unseenDimming);
    pane.figure.add(Picture{frame.rect, 6 / pane.figure.zoom.scale,
                            photoLayers(pane, frame, photoFor(pane, frame, experiments, missing), 0, dim)});
    pane.figure.group().frames.push_back(frame);
}

QImage filterImage(const std::vector<float>& weights, int side)
{
    const auto [low, high] = std::ranges::minmax(weights);
    const float largest = std::max({-low, high, 1e-30F});
    QImage image(side, side, QImage::Format_RGB32);
    for (int i = 0; i < side * side; ++i) {
        const auto level = [&](int channel) {
            return qRound(127.5F * (1 + weights[channel * side * side + i] / largest));
        };
        image.setPixel(i % side, i / side, qRgb(level(0), level(1), level(2)));
    }
    return image;
}

void sayIfAllZero(const Surface& pane, const QRectF& rect, const PatchMap& map)
{
    if (std::ranges::count(map.values, 0.0F) == std::ssize(map.values))
        pane.figure.chip(rect.topLeft() + QPointF(6, 6),
                         rect.width() > 200 ? "This map is zero everywhere" : "All zero",
                         {13, mark::hover, QFont::Medium}, mark::keyline);
}

void drawMap(const PhotoPane& pane, const PhotoFrame& photo, const PatchMap& map, const ColourScale& scale,
             double radius)
{
    const PhotoFrame frame = photo.withPatchSize(map.patchSize);
    const FigureSpec& spec = pane.spec;
    const double strength = std::min(1.0, spec.opacity / mapStyle::fullyGreyAt);
    const bool fadesLow =
        spec.simple && !scale.isSpotlight && scale.categories.empty() && map.kind != PatchMap::Kind::Signed;
    const double opacity = fadesLow ? std::min(1.0, mapStyle::simpleOpacityGain * spec.opacity) : spec.opacity;
    const QRectF seen = frame.seenRect();
    Picture picture{frame.rect, radius / pane.figure.zoom.scale,
                    photoLayers(pane, frame, photoFor(pane, frame, pane.picture.experiments),
                                scale.isSpotlight ? 0 : qRound(256 * strength),
                                qRound(256 * mapStyle::unseenDimming * strength))};
    if (spec.opacity > 0)
        picture.layers.push_back(
            {withinInput(colouredMap(map, scale, seen.size() * pane.density(), fadesLow), frame.geometry), seen,
             scale.isSmooth ? Picture::Kind::Smooth : Picture::Kind::Blocks, scale.isSpotlight ? strength : opacity});
    pane.figure.add(std::move(picture));
    // Single pixels are too small to point at, or to draw a grid between.
    const PhotoFrame patches = map.patchSize == 1 ? photo.withPatchSize(pane.picture.geometry.patchSize) : frame;
    pane.figure.group().frames.push_back(patches);
    if (spec.grid)
        drawGrid(pane.figure, patches);
    if (spec.opacity > 0) {
        drawSeams(pane.figure, frame, map.groups);
        drawCrosses(pane.figure, frame, map.hidden);
        if (spec.outline > 0)
            drawOutline(pane.figure, patches, massOutline(onPatchesOf(patches.geometry, map), spec.outline),
                        mark::hover);
    }
}

} // namespace vitrine

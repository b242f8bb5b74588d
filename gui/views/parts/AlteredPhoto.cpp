#include "gui/views/parts/AlteredPhoto.h"

#include "gui/draw/Allocated.h"
#include "gui/draw/InputImage.h"
#include "gui/draw/PhotoFrame.h"
#include "gui/draw/Type.h"

#include <QPainter>

namespace vitrine {

QImage alteredPhoto(const QImage& photo, const InputGeometry& geometry, const Experiments& experiments,
                    const QColor& blank, const std::vector<bool>& missing)
{
    const Grid grid = geometry.grid();
    const PhotoFrame frame{photo.rect(), geometry};
    const auto cell = [&](Patch patch) {
        return QRect(frame.patchRect(patch).topLeft().toPoint(),
                     frame.patchRect({patch.row + 1, patch.column + 1}).topLeft().toPoint() - QPoint(1, 1));
    };
    checkExperiments(experiments, grid);
    std::vector<bool> masked(grid.count());
    for (const Patch patch : experiments.masked)
        masked[grid.index(patch)] = true;

    QImage result = allocated(photo.copy());
    QPainter painter(&result);
    const std::vector<int> sources = shuffledPatches(grid, experiments);
    for (int place = 0; place < grid.count(); ++place) {
        if (masked[sources[place]] || (!missing.empty() && missing[place]))
            painter.fillRect(cell(grid.patch(place)), blank);
        else if (sources[place] != place)
            painter.drawImage(cell(grid.patch(place)), photo, cell(grid.patch(sources[place])));
    }
    return result;
}

QImage withInputShown(const QImage& photo, const ModelInput& input, const Recipe& recipe)
{
    const Size seen = input.geometry.seenPixels();
    // A small photo has too few pixels to show the input's.
    const QSize size = photo.size().expandedTo({seen.width, seen.height});
    QImage result = allocated(allocated(photo.scaled(size, Qt::IgnoreAspectRatio, Qt::SmoothTransformation))
                                  .convertToFormat(QImage::Format_RGB32));
    QPainter painter(&result);
    painter.setRenderHint(QPainter::SmoothPixmapTransform);
    painter.drawImage(PhotoFrame{result.rect(), input.geometry}.seenRect(), imageOfPixels(input.pixels, recipe),
                      QRectF(0, 0, seen.width, seen.height));
    return result;
}

QStringList experimentPhrases(const RunSpec& spec)
{
    const Experiments& experiments = spec.experiments;
    QStringList phrases;
    if (!spec.joinedPhoto.isEmpty())
        phrases << "two photos joined";
    if (!spec.pastedPhoto.isEmpty())
        phrases << "a region pasted";
    for (const Distortion kind : allDistortions)
        if (const double strength = spec.distortions[kind]; strength != 0)
            phrases << QStringList{"shifted by ", "rotated by ", "blurred by ", "noise of ",
                                   "an adversarial step of "}[int(kind)] +
                           infoOf(kind).strengthText(strength);
    if (!experiments.masked.empty())
        phrases << countText(qint64(experiments.masked.size()), "patch", "patches") + " masked";
    if (const int side = experiments.shuffleBlock; experiments.shuffleSeed)
        phrases << (side > 1 ? QString("%1 × %1 blocks ").arg(side) : QString()) +
                       QString("shuffled with seed %1").arg(*experiments.shuffleSeed);
    if (experiments.noPositions)
        phrases << "no positions";
    if (const auto& layers = experiments.skippedLayers; !layers.empty())
        phrases << (layers.size() == 1 ? QString("layer %1 skipped").arg(layers[0] + 1)
                                       : QString("%1 layers skipped").arg(layers.size()));
    if (const auto& heads = experiments.mutedHeads; !heads.empty())
        phrases << (heads.size() == 1 ? QString("layer %1 head %2 muted").arg(heads[0].layer + 1).arg(heads[0].head + 1)
                                      : QString("%1 heads muted").arg(heads.size()));
    if (const auto& units = experiments.mutedUnits; !units.empty())
        phrases << (units.size() == 1
                        ? QString("layer %1 unit %2 muted").arg(units[0].layer + 1).arg(countText(units[0].unit + 1))
                        : QString("%1 units muted").arg(units.size()));
    return phrases;
}

} // namespace vitrine

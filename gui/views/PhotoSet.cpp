#include "gui/views/PhotoSet.h"

#include "gui/scene/Text.h"

#include <cmath>

namespace vitrine {
namespace {

constexpr double photoSetGap = 10;

Sources allPhotosOf(const ViewInput& input)
{
    const Source& own = input.asked.photo;
    Sources all = contains(input.spec.otherPhotos, own.name) ? Sources() : Sources{own};
    for (const Source& other : input.spec.otherPhotos)
        if (!all.contains(other.beside(own)))
            all << other.beside(own);
    return all;
}

/// Row by row, all of one height, in rows that each take as many as fit in `width`. Each row is centred on 0.
std::vector<QRectF> flowPictures(const std::vector<double>& aspects, double height, double width, int mostInRow)
{
    std::vector<QRectF> rects;
    for (double top = 0; rects.size() < aspects.size(); top += height + photoNameHeight + photoSetGap) {
        const std::size_t first = rects.size();
        double x = 0;
        do {
            rects.emplace_back(x, top, std::round(height * aspects[rects.size()]), height);
            x = rects.back().right() + photoSetGap;
        } while (rects.size() < aspects.size() && int(rects.size() - first) < mostInRow &&
                 x + std::round(height * aspects[rects.size()]) <= width);
        for (std::size_t i = first; i < rects.size(); ++i)
            rects[i].translate(-std::round((x - photoSetGap) / 2), 0);
    }
    return rects;
}

} // namespace

std::vector<RunSpec> photoSetOf(const ViewInput& input)
{
    const Sources photos = allPhotosOf(input);
    const qsizetype first = std::max<qsizetype>(0, photos.indexOf(input.asked.photo) + 1 - maximumPhotosAtOnce);
    std::vector<RunSpec> runs;
    for (const Source& photo : photos.mid(first, maximumPhotosAtOnce)) {
        RunSpec& run = runs.emplace_back(input.asked);
        if (std::exchange(run.photo, photo) != photo) { // A mask and a joined photo belong to the run's own photo.
            run.experiments.masked.clear();
            run.joinedPhoto = {};
        }
    }
    return runs;
}

QString photoSetText(const ViewInput& input)
{
    const qsizetype count = allPhotosOf(input).size();
    return (count > maximumPhotosAtOnce ? QString("%1 of ").arg(maximumPhotosAtOnce) : QString()) +
           countText(count, "photo", "photos");
}

void requireOneGrid(const ViewInput& input, Grid grid)
{
    if (grid != input.geometry().grid())
        throw makeError(Error::Code::Usage, {}, "These photos have different grids, so their values are not one array.",
                        "Choose an input size that does not follow the photo's shape.");
}

std::vector<QRectF> arrangePhotoSet(const Pane& pane, const QRectF& area, const std::vector<double>& aspects)
{
    int mostInRow = int(aspects.size());
    const auto bottomAt = [&](double height, int most) {
        return flowPictures(aspects, height, area.width(), most).back().bottom() + photoNameHeight;
    };
    double height = std::max(4.0, std::floor(std::min(area.height(), area.width() / std::ranges::max(aspects))));
    while (height > 4 && bottomAt(height, mostInRow) > area.height())
        --height;
    while (mostInRow > 1 && bottomAt(height, mostInRow - 1) == bottomAt(height, mostInRow)) // This evens out the rows.
        --mostInRow;

    std::vector<QRectF> rects = flowPictures(aspects, height, area.width(), mostInRow);
    const double spare = std::max(0.0, area.height() - bottomAt(height, mostInRow));
    const std::vector<RunSpec> runs = photoSetOf(pane.input);
    for (std::size_t i = 0; i < rects.size(); ++i) {
        QRectF& rect = rects[i];
        rect.translate(std::round(area.center().x()), std::round(area.top() + spare / 2));
        const QString path = runs[i].photo.name;
        const bool isCurrent = pane.isLive && path == pane.input.asked.photo.name;
        const QRectF name(rect.bottomLeft(), QSizeF(rect.width(), photoNameHeight));
        pane.figure.text(name.center() + QPointF(0, 1), isolated(photoTitle(path)),
                         isCurrent ? pane.strong() : pane.muted(), Align::Centre, name.width());
        pane.figure.group().hotspots.push_back(
            {name, nullptr, [path](Scene& scene, QPointF) { scene.run.photo.name = path; }});
    }
    return rects;
}

double photoSetHeight(int count, double aspect, double width)
{
    const int across = std::clamp(int(std::ceil(std::sqrt(count / aspect / 1.5))), 1, count);
    const double picture = ((width + photoSetGap) / across - photoSetGap) / aspect;
    return std::ceil(double(count) / across) * (std::ceil(picture) + photoNameHeight + photoSetGap);
}

} // namespace vitrine

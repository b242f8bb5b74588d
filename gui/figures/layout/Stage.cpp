#include "gui/figures/layout/Stage.h"

#include "gui/figures/drawing/MapPicture.h"
#include "gui/figures/drawing/Painter.h"
#include "gui/figures/drawing/Predictions.h"
#include "gui/figures/layout/Compose.h"

#include <cmath>

namespace vitrine {
namespace {

/// As large as leaves every view the room that it has on an exported slide. Eighths keep the picture's pixels exact.
double magnificationOf(const Viewport& viewport)
{
    const double fit = std::min(viewport.size.width() / 1024.0, viewport.size.height() / 576.0);
    return viewport.slideTitle ? std::max(1.0, std::floor(8 * fit) / 8) : 1;
}

/// `drawBody(figure, colours, area)` fills the space under the heading.
template <typename DrawBody>
Stage paintStage(const Viewport& viewport, const Caption& caption, bool fillsCanvas, DrawBody drawBody)
{
    const Theme& colours = Theme::of(viewport.dark);
    const double magnification = magnificationOf(viewport);
    const QSizeF size = QSizeF(viewport.size) / magnification;
    Stage stage{.figure = {size, viewport.size * viewport.pixelRatio, colours.stage, viewport.zoom},
                .magnification = magnification};
    const double room = size.width() - 48 - viewport.toolsWidth / magnification;
    double top = fillsCanvas ? 12 : 58;
    if (viewport.slideTitle) {
        const Caption heading{viewport.slideTitle->isEmpty() ? caption.title : *viewport.slideTitle, caption.subtitle};
        top = std::round(22 + drawHeading(stage.figure, colours, {24, 10}, room, heading, 24, true));
    } else if (!fillsCanvas) {
        drawHeading(stage.figure, colours, {24, 17}, room, caption, 20, false);
    }
    drawBody(stage.figure, colours,
             QRectF(QPointF(24, top),
                    QPointF(std::floor(size.width()) - 24, std::floor(size.height()) - (fillsCanvas ? 14 : 16))));
    // Fresh memory for each frame costs more than painting it, so frames take turns in a few images.
    thread_local std::array<QImage, 3> frames;
    std::rotate(frames.begin(), frames.begin() + 1, frames.end());
    frames[0] = toImage(stage.figure, std::move(frames[0]));
    frames[0].setDevicePixelRatio(viewport.pixelRatio * magnification);
    stage.image = frames[0];
    stage.caption = caption;
    return stage;
}

} // namespace

Stage composeStage(const Scene& scene, Inquiry& inquiry, const Viewport& viewport)
{
    const Showing showing(scene, inquiry, OutOfRange::Clamp);
    Stage stage = paintStage(
        viewport, showing.caption(), showing.view->page().fillsCanvas,
        [&](Figure& figure, const Theme& colours, const QRectF& area) {
            // A presented slide has no side panel.
            const bool hasColumn = viewport.slideTitle && showing.suitsPredictionsColumn();
            showing.draw(figure, colours,
                         hasColumn ? drawPredictionsColumn(figure, colours, area, *showing.subjects[0].run, 5) : area,
                         true, true);
        });
    stage.run = showing.subjects[0].run;
    stage.view = showing.view;
    stage.obstacle = showing.obstacle;
    stage.at = showing.subjects[0].at;
    for (const RunSpec& run : scene.runs())
        if (const auto photo = wantPhoto(inquiry, run.photo))
            stage.thumbnails[run.photo] = photo->thumbnail;
    stage.sources = inquiry.sources();
    return stage;
}

std::optional<Stage> composePhotoStage(const QString& path, const QString& status, Inquiry& inquiry,
                                       const Viewport& viewport)
{
    const auto photo = wantPhoto(inquiry, path);
    if (!photo)
        return std::nullopt;
    Stage stage =
        paintStage(viewport, {photoTitle(path), status}, false, [&](Figure& figure, const Theme&, const QRectF& area) {
            drawPhoto(figure, inquiry, *photo, fitted(double(photo->pixels.width()) / photo->pixels.height(), area));
        });
    stage.thumbnails[path] = photo->thumbnail;
    stage.sources = inquiry.sources();
    return stage;
}

} // namespace vitrine

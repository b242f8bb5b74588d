#include "gui/figures/Stage.h"

#include "gui/figures/Compose.h"
#include "gui/figures/MapPicture.h"
#include "gui/figures/Painter.h"

namespace vitrine {
namespace {

/// `drawBody(figure, colours, area)` fills the space under the heading.
template <typename DrawBody>
Stage paintStage(const Viewport& viewport, const Caption& caption, bool hasHeading, DrawBody drawBody)
{
    const Theme& colours = Theme::of(viewport.dark);
    Stage stage{{viewport.size, viewport.size * viewport.pixelRatio, colours.stage, viewport.zoom}};
    if (hasHeading)
        drawHeading(stage.figure, colours, {24, 17}, viewport.size.width() - 48 - viewport.toolsWidth, caption, 20,
                    false);
    drawBody(stage.figure, colours,
             QRectF(QPointF(), viewport.size).adjusted(24, hasHeading ? 58 : 12, -24, hasHeading ? -16 : -14));
    // Fresh memory for each frame costs more than painting it, so frames take turns in a few images.
    thread_local std::array<QImage, 3> frames;
    std::rotate(frames.begin(), frames.begin() + 1, frames.end());
    frames[0] = toImage(stage.figure, std::move(frames[0]));
    frames[0].setDevicePixelRatio(viewport.pixelRatio);
    stage.image = frames[0];
    stage.caption = caption;
    return stage;
}

} // namespace

Stage composeStage(const Scene& scene, Inquiry& inquiry, const Viewport& viewport)
{
    const Showing showing(scene, inquiry, OutOfRange::Clamp);
    Stage stage = paintStage(viewport, showing.caption(), showing.view->info().page != Page::Tour,
                             [&](Figure& figure, const Theme& colours, const QRectF& area) {
                                 showing.draw(figure, colours, area, true, true);
                             });
    stage.run = showing.subjects[0].run;
    stage.view = showing.view;
    stage.at = showing.subjects[0].at;
    return stage;
}

std::optional<Stage> composePhotoStage(const QString& path, const QString& status, Inquiry& inquiry,
                                       const Viewport& viewport)
{
    const auto photo = wantPhoto(inquiry, path);
    if (!photo)
        return std::nullopt;
    return paintStage(
        viewport, {photoTitle(path), status}, true, [&](Figure& figure, const Theme&, const QRectF& area) {
            drawPhoto(figure, inquiry, *photo, fitted(double(photo->pixels.width()) / photo->pixels.height(), area));
        });
}

} // namespace vitrine

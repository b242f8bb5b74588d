#include "gui/views/layout/RenderedFigure.h"

#include "gui/draw/Painter.h"
#include "gui/views/layout/HiddenSlide.h"
#include "gui/views/layout/ResolvedScene.h"
#include "gui/views/parts/MapPicture.h"
#include "gui/views/parts/Predictions.h"

#include <cmath>
#include <mutex>

namespace vitrine {
namespace {

/// As large as leaves every view the room that it has on an exported slide. Eighths keep the picture's pixels exact.
double magnificationOf(const Viewport& viewport)
{
    const double fit = std::min(viewport.size.width() / 1024.0, viewport.size.height() / 576.0);
    return viewport.slide ? std::max(1.0, std::floor(8 * fit) / 8) : 1;
}

/// Draws the heading in the `room` that the tools leave, and returns where the figure starts. The heading takes one
/// line, or two smaller ones of the same height together, so that the figure stays in place. Where that would cut it,
/// it goes on under the tools.
double drawCanvasHeading(Figure& figure, const Theme& colours, double room, const Caption& caption)
{
    const TextStyle title{17, colours.text, QFont::DemiBold};
    const TextStyle subtitle{13, colours.muted};
    const QString text = caption.subtitle.text();
    const double width = figure.size.width() - 48;
    if (textWidth(caption.title, title) > room)
        return 56 + drawHeading(figure, colours, {24, 50}, width, {caption.title, caption.subtitle}, 17);
    // A subtitle changes as the pointer moves, which must not move the figure. So little room always counts as too
    // little.
    const bool fits = text.isEmpty() || (room >= 340 && textWidth(text, subtitle) <= room);
    if (fits && headingWidth(caption, 20) <= room) {
        drawHeading(figure, colours, {24, 17}, room, {caption.title, caption.subtitle}, 20);
        return 58;
    }
    figure.text({24, fits && !text.isEmpty() ? 20.0 : 30.0}, caption.title, title);
    const double top = fits ? 32 : 48;
    return std::max(58.0, top + 8 + figure.lines({24, top}, wrapped(text, subtitle, width, 2), subtitle));
}

/// Allocating a frame costs more than painting it, so a few images are reused in turn, by whichever thread draws.
QImage paintFrame(const Figure& figure, double pixelRatio)
{
    static std::mutex mutex;
    static std::array<QImage, 3> frames;
    static std::size_t turn = 0;
    std::unique_lock lock(mutex);
    QImage& kept = frames[turn++ % frames.size()];
    QImage frame = std::exchange(kept, {});
    lock.unlock();
    frame = toImage(figure, std::move(frame));
    frame.setDevicePixelRatio(pixelRatio);
    lock.lock();
    return kept = frame;
}

/// `drawBody(figure, colours, area)` fills the space under the heading.
template <typename DrawBody>
RenderedFigure paintCanvas(const Viewport& viewport, const Caption& caption, bool fillsCanvas, DrawBody drawBody)
{
    const Theme& colours = Theme::of(viewport.dark);
    const double magnification = magnificationOf(viewport);
    const QSizeF size = QSizeF(viewport.size) / magnification;
    RenderedFigure rendered{.figure = {size, viewport.size * viewport.pixelRatio, colours.stage, viewport.zoom},
                            .magnification = magnification,
                            .isSlide = viewport.slide.has_value()};
    const double room = size.width() - 48 - viewport.toolsWidth / magnification;
    double top = fillsCanvas ? 12 : 58;
    if (viewport.slide) {
        const Caption heading = caption.retitled(viewport.slide->title);
        top = std::round(22 + drawHeading(rendered.figure, colours, {24, 10}, room, heading, 24));
    } else if (!fillsCanvas) {
        top = drawCanvasHeading(rendered.figure, colours, room, caption);
    }
    drawBody(rendered.figure, colours,
             QRectF(QPointF(24, top),
                    QPointF(std::floor(size.width()) - 24, std::floor(size.height()) - (fillsCanvas ? 14 : 16))));
    rendered.image = paintFrame(rendered.figure, viewport.pixelRatio * magnification);
    rendered.caption = caption;
    return rendered;
}

} // namespace

RenderedFigure renderFigure(const Scene& scene, CacheAccess& access, const Viewport& viewport)
{
    const ResolvedScene resolved(scene, access, OutOfRange::Clamp);
    const bool hides = viewport.slide && viewport.slide->hidden != HiddenPart::None;
    const Caption caption = resolved.caption().retitled(
        resolved.kind == SceneKind::Text && !viewport.slide ? viewport.textTitle : QString());
    RenderedFigure rendered = paintCanvas(
        viewport, hides ? hiddenCaption(scene, caption) : caption, resolved.view->page().fillsCanvas,
        [&](Figure& figure, const Theme& colours, const QRectF& area) {
            if (hides) {
                drawHiddenSlide(figure, colours, area, scene, resolved, viewport.slide->hidden,
                                viewport.slide->hasPredictions);
                return;
            }
            const bool hasColumn =
                viewport.slide && viewport.slide->hasPredictions && resolved.suitsPredictionsColumn();
            resolved.draw(figure, colours,
                          hasColumn ? drawPredictionsColumn(figure, colours, area, *resolved.inputs[0].run, 5) : area,
                          true, true);
        });
    rendered.caption = caption;
    // A text slide has no run of its own, but the panels beside it show that of its photo.
    rendered.run = resolved.kind == SceneKind::Text ? tryGetRun(access, scene.run) : resolved.inputs[0].run;
    if (!rendered.run)
        throw Pending();
    rendered.view = resolved.view;
    rendered.folder = resolved.folder;
    rendered.isComplete = access.pendingJobs().empty();
    rendered.whyUnavailable = resolved.whyUnavailable;
    rendered.at = resolved.inputs[0].at;
    for (const RunSpec& run : scene.runs()) {
        rendered.models << run.model;
        if (const auto photo = tryGetPhoto(access, run.photo, run.photoOptions()))
            rendered.thumbnails[run.photo.name] = photo->thumbnail;
    }
    rendered.sources = access.sources();
    return rendered;
}

std::optional<RenderedFigure> renderPhoto(const RunSpec& run, const QString& status, CacheAccess& access,
                                          const Viewport& viewport)
{
    const QString& path = run.photo.name;
    const auto photo = tryGetPhoto(access, run.photo, run.photoOptions());
    if (!photo)
        return std::nullopt;
    const QString title = viewport.slide ? QString() : photoTitle(path); // A file's name may be the answer.
    RenderedFigure rendered =
        paintCanvas(viewport, {title, status}, false, [&](Figure& figure, const Theme&, const QRectF& area) {
            drawPhoto(figure, access, *photo, fitted(double(photo->pixels.width()) / photo->pixels.height(), area));
        });
    rendered.thumbnails[path] = photo->thumbnail;
    rendered.sources = access.sources();
    return rendered;
}

} // namespace vitrine

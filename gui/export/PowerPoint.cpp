#include "gui/export/PowerPoint.h"

#include "gui/draw/Painter.h"
#include "gui/draw/SvgWriter.h"
#include "gui/export/Frames.h"
#include "gui/export/SheetLayout.h"

namespace vitrine {
namespace {

/// Its title is text of the slide, and no part of the figure.
PowerPointSlide powerPointSlide(Scene scene, const QString& notes, bool isAnimated, CacheAccess& access)
{
    scene.figure.holdsSnapshot = true; // PowerPoint steps through layers, and never through training.
    const ResolvedScene resolved(scene, access, OutOfRange::Refuse);
    Caption caption = resolved.caption();
    if (isAnimated) // The subtitle would name one layer.
        caption.subtitle = "layer by layer";
    const Caption heading = caption.retitled(scene.sheet.title);
    const QString& title = heading.title;
    const bool hasTitle = std::exchange(scene.sheet.hasTitle, false) && !scene.sheet.bare;
    const double shorterBy = hasTitle ? powerPointHeading : 0;
    Figure figure = composeSheet(resolved, scene.sheet, shorterBy);

    PowerPointSlide slide{.title = hasTitle ? title : QString(), .subtitle = heading.subtitle.text(), .notes = notes};
    QStringList sentences{caption.title, caption.subtitle.text()};
    sentences.removeAll(QString());
    slide.description = sentences.join(", ") + ". " + (caption.shows.isEmpty() ? figure.words() : caption.shows);
    slide.size = figure.size;
    for (Group& group : figure.groups) {
        if (!group.prose)
            continue;
        slide.lines = std::vector<MarkedLine>(scene.figure.lines.begin(), scene.figure.lines.end());
        slide.textRect = group.prose->rect;
        slide.textSize = group.prose->size;
        group.items.clear();
    }
    if (std::ranges::all_of(figure.groups, [](const Group& group) { return group.items.empty(); }))
        return slide;
    if (isAnimated) {
        slide.picture = encodeFrames(scene, resolved, Format::Gif, access, shorterBy);
        slide.pictureType = "gif";
    } else {
        slide.picture = encodeImage(toImage(figure), "png");
        slide.pictureType = "png";
        slide.svg = toSvg(figure, title, {});
    }
    return slide;
}

} // namespace

bool stepsThroughLayers(const View& view)
{
    return view.info().axis == layerAxis() || view.info().axis == layerAndPoolAxis() ||
           view.info().axis == layerRangeAxis();
}

void PowerPoint::addSlide(const Scene& scene, const QString& notes, CacheAccess& access)
{
    m_sheet = scene.sheet;
    const ResolvedScene resolved(scene, access, OutOfRange::Refuse);
    const LayerSteps steps = stepsThroughLayers(*resolved.view) ? scene.sheet.steps : LayerSteps::Off;
    if (steps != LayerSteps::Slides) {
        m_slides.push_back(powerPointSlide(scene, notes, steps == LayerSteps::Animation, access));
        return;
    }
    const ViewInput& input = resolved.inputs[0];
    const PlaybackAxis::Frames frames = resolved.view->info().axis->frames(input.at, *input.run);
    for (int index = 0; index < frames.count; ++index) {
        access.progress().throwIfCancelled();
        Scene step = scene;
        frames.set(step, index);
        m_slides.push_back(powerPointSlide(step, notes, false, access));
    }
}

QByteArray PowerPoint::bytes() const
{
    return toPowerPoint(m_title, m_slides, m_sheet.paper == Paper::Classic ? 4.0 / 3 : 16.0 / 9,
                        m_sheet.background == Background::Dark);
}

} // namespace vitrine

#include "gui/draw/SvgWriter.h"
#include "gui/export/SheetLayout.h"
#include "gui/export/web/Slides.h"
#include "gui/views/layout/HiddenSlide.h"

#include <QJsonArray>

namespace vitrine {
namespace {

/// Light, then dark.
QJsonArray storeDrawings(const std::function<Figure(Background)>& draw, Attachments& attachments)
{
    const auto link = [&](const Picture::Layer& layer) {
        // Maps in blocks and colour bars stay exact. A smooth map would be several times larger as a PNG.
        const bool isLikePhoto = layer.kind != Picture::Kind::Blocks && !layer.image.hasAlphaChannel() &&
                                 std::min(layer.image.width(), layer.image.height()) > 100;
        return QString("attachment:%1").arg(attachments.addImage(layer.image, isLikePhoto));
    };
    QJsonArray drawings;
    for (const Background background : {Background::Light, Background::Dark}) {
        Figure figure = draw(background);
        figure.background = QColor();
        drawings << attachments.addCompressed(toLinkedSvg(figure, link));
    }
    return drawings;
}

/// The page sets the title and the caption as text of its own.
QJsonArray storeDrawings(const ResolvedScene& resolved, Sheet sheet, Paper paper, Attachments& attachments)
{
    sheet.paper = paper;
    sheet.width = paper == Paper::Column ? 800 : 1600;
    sheet.hasTitle = sheet.hasCaption = sheet.bare = false;
    const auto draw = [&](Background background) {
        sheet.background = background;
        return composeSheet(resolved, sheet);
    };
    return storeDrawings(draw, attachments);
}

QJsonObject storeFrame(const ResolvedScene& resolved, const Sheet& sheet, const QString& label,
                       Attachments& attachments)
{
    const Caption caption = resolved.caption();
    QJsonObject frame = storeSentences(caption, sheet);
    frame["label"] = label;
    frame["title"] = caption.title;
    frame["subtitle"] = caption.subtitle.text();
    frame["wide"] = storeDrawings(resolved, sheet, Paper::Slide, attachments);
    frame["narrow"] = storeDrawings(resolved, sheet, Paper::Column, attachments);
    return frame;
}

} // namespace

QJsonObject storeQuestion(const Scene& scene, const ResolvedScene& resolved, HiddenPart hidden,
                          Attachments& attachments)
{
    const auto drawings = [&](QSizeF size) {
        const auto draw = [&](Background background) {
            Figure figure{size, (size * 1.5).toSize()};
            figure.inches = size.width() / 80;
            drawHiddenSlide(figure, Theme::of(background == Background::Dark),
                            QRectF({}, size).adjusted(12, 12, -12, -12), scene, resolved, hidden, false);
            return figure;
        };
        return storeDrawings(draw, attachments);
    };
    const Caption caption = hiddenCaption(scene, resolved.caption());
    const QJsonObject frame{
        {"label", ""},  {"title", caption.title},        {"subtitle", caption.subtitle.text()}, {"shows", ""},
        {"caveat", ""}, {"wide", drawings({1024, 540})}, {"narrow", drawings({560, 380})}};
    return {{"axis", ""}, {"start", 0}, {"frames", QJsonArray{frame}}};
}

QJsonObject storeStillSlide(const Scene& scene, const ResolvedScene& resolved, CacheAccess& access,
                            Attachments& attachments)
{
    const PlaybackAxis* axis = axisOf(scene, *resolved.view);
    if (!axis)
        return {{"axis", ""}, {"start", 0}, {"frames", QJsonArray{storeFrame(resolved, scene.sheet, {}, attachments)}}};

    const ViewInput& input = resolved.inputs[0];
    const QStringList stops = axis->stops(*input.run);
    const int first = axis->rangeStart(input.at).value_or(0);
    QJsonArray frames;
    for (int stop = first; stop < stops.size(); ++stop) {
        access.progress().throwIfCancelled();
        Scene step = scene;
        axis->goTo(step, *input.run, stop);
        // A stop that has nothing to show, such as a skipped layer, says so as it does in the window.
        frames << storeFrame(ResolvedScene(step, access, OutOfRange::Clamp), scene.sheet, stops[stop], attachments);
    }
    return {
        {"axis", axis->name(scene)}, {"start", axis->stopOf(scene, input.at, *input.run) - first}, {"frames", frames}};
}

} // namespace vitrine

#include "gui/figures/layout/SheetLayout.h"

#include "gui/engine/scene/Setting.h"
#include "gui/figures/drawing/Predictions.h"
#include "gui/io/Text.h"
#include "gui/views/MapView.h"

#include <cmath>

namespace vitrine {
namespace {

/// The logical size sets how large the text is: 13 logical pixels print at 12 pt on a slide and 8 pt in a column.
struct PaperSize {
    QSizeF logical; ///< A height of 0 follows the content.
    QSize pixels;
};

PaperSize paperSize(Paper paper, Size photo)
{
    switch (paper) {
    case Paper::Slide: return {{1024, 576}, {1920, 1080}};
    case Paper::Classic: return {{840, 630}, {1600, 1200}};
    case Paper::Column: return {{400, 0}, {1200, 0}};
    case Paper::TwoColumn: return {{800, 0}, {2100, 0}};
    case Paper::Photo: break;
    }
    // Text needs room, so a small photo is enlarged and an extreme shape is made less so.
    const double aspect = std::clamp(double(photo.width) / photo.height, 0.5, 2.2);
    const double width = std::round(std::sqrt(960 * 600 * aspect));
    const QSizeF logical(width, width / aspect);
    const double scale = std::max(1.0, std::min(photo.width / logical.width(), photo.height / logical.height()));
    return {logical, (logical * scale).toSize()};
}

void setPixels(Figure& figure, QSize own, int width)
{
    const int across = width > 0 ? width : own.width();
    figure.pixels = {across, std::max(1, int(std::lround(across * figure.size.height() / figure.size.width())))};
    const double area = double(figure.pixels.width()) * figure.pixels.height();
    const int longest = std::max(figure.pixels.width(), figure.pixels.height());
    if (area > maximumExportPixels || longest > 2 * maximumExportSide) {
        const double shrink = std::min(std::sqrt(maximumExportPixels / area), 2.0 * maximumExportSide / longest);
        throw makeError(
            Error::Code::Usage, "--width",
            QString("A figure of %1 × %2 pixels is too large.").arg(across).arg(figure.pixels.height()),
            QString("Choose a width from 64 to %1.").arg(std::min(maximumExportSide, int(across * shrink))));
    }
}

Figure composeBare(const ResolvedScene& resolved, const Sheet& sheet)
{
    const auto* view = dynamic_cast<const MapView*>(resolved.view);
    if (!view || resolved.inputs.size() > 1)
        throw makeError(Error::Code::Usage, "--bare", "This figure is not one map over one photo.",
                        "Leave the flag out.");
    const Size photo = resolved.inputs[0].geometry().photo;
    const double scale = 900.0 / std::max(photo.width, photo.height); // sets the weight of lines
    Figure figure{QSizeF(photo.width, photo.height) * scale, {}, Qt::white};
    setPixels(figure, {photo.width, photo.height}, sheet.width);
    view->drawBare({figure, Theme::of(false), resolved.inputs[0]}, {QPointF(), figure.size});
    return figure;
}

} // namespace

Figure composeSheet(const ResolvedScene& resolved, const Sheet& sheet)
{
    if (sheet.bare)
        return composeBare(resolved, sheet);

    const Run& run = *resolved.inputs[0].run;
    const Theme& colours = Theme::of(sheet.background == Background::Dark);
    const PaperSize paper = paperSize(sheet.paper, run.geometry.photo);
    const bool narrow = paper.logical.width() < 700;
    const double margin = sheet.paper == Paper::Column ? 8 : 28;
    const double width = paper.logical.width() - 2 * margin;
    Figure figure{paper.logical};
    if (sheet.background != Background::Transparent)
        figure.background = sheet.background == Background::Dark ? colours.stage : colours.panel;

    Caption caption = resolved.caption();
    if (!sheet.title.isEmpty())
        caption.title = sheet.title;
    double top = margin;
    if (sheet.hasTitle)
        top += drawHeading(figure, colours, {margin, margin - 6}, width, caption, narrow ? 17 : 24, true) +
               (narrow ? 2 : 8);

    const TextStyle captionStyle{narrow ? 13 : 14, colours.muted};
    const QString words = sheet.caption.isEmpty() ? caption.shows + ' ' + caption.caveat : sheet.caption;
    const QStringList lines = sheet.hasCaption ? wrapped(words, captionStyle, width, narrow ? 8 : 4) : QStringList();
    const double captionHeight = lines.isEmpty() ? 0 : 10 + double(lines.size()) * lineHeight(captionStyle);

    // A comparison names each side's answer in its own header. Views with many tiles get one line instead of a column.
    const auto predictions = run.predictions(
        sheet.hasPredictions && resolved.inputs.size() == 1 && resolved.view->page().hasPredictions ? sheet.top : 0);
    const bool inColumn = !narrow && resolved.suitsPredictionsColumn();
    const double lineSpace = predictions.empty() || inColumn ? 0 : 28;

    if (paper.logical.height() == 0)
        figure.size.setHeight(top + resolved.heightFor(width) + lineSpace + captionHeight + margin);
    setPixels(figure, paper.pixels, sheet.width);
    const double bottom = std::floor(figure.size.height() - margin + (narrow ? 0 : 8) - captionHeight);
    figure.lines({margin, bottom + 10}, lines, captionStyle);
    QRectF body(margin, top, width, bottom - lineSpace - top);

    if (inColumn && !predictions.empty()) {
        body = drawPredictionsColumn(figure, colours, body, run, sheet.top);
    } else if (!predictions.empty()) {
        double x = margin;
        for (const Prediction& prediction : predictions) {
            const bool first = x == margin;
            const QString entry = (first ? run.model->title + ": " : "") + prediction.label + ' ' +
                                  classScoreText(prediction.score, run.shape().scoring);
            const TextStyle style{captionStyle.size, colours.text, first ? QFont::DemiBold : QFont::Normal};
            if (!first && x + textWidth(entry, style) > margin + width)
                break;
            x += figure.text({x, bottom - 8}, entry, style, Align::Left, width) + 18;
        }
    }
    resolved.draw(figure, colours, body, sheet.hasColourBar, false);
    return figure;
}

double inchesOf(const Sheet& sheet, const Figure& figure)
{
    if (sheet.bare || sheet.paper == Paper::Photo)
        return figure.size.width() / 80;
    return sheet.paper == Paper::Slide ? 40.0 / 3 : sheet.paper == Paper::Classic ? 10 : 3.5;
}

} // namespace vitrine

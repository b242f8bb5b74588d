#include "gui/export/SheetLayout.h"

#include "gui/engine/lessons/Lesson.h"
#include "gui/scene/Setting.h"
#include "gui/scene/Text.h"
#include "gui/views/MapView.h"
#include "gui/views/parts/Predictions.h"

#include <cmath>

namespace vitrine {
namespace {

/// Logical ones, where the photo and not the paper decides the size.
constexpr double pixelsPerInch = 80;

/// The logical size sets how large the text is: 13 logical pixels print at 12 pt on a slide and 8 pt in a column.
struct PaperSize {
    QSizeF logical; ///< A height of 0 follows the content.
    QSize pixels;
    double inches = 0; ///< The paper is printed this wide.
};

PaperSize paperSize(Paper paper, Size photo)
{
    switch (paper) {
    case Paper::Slide: return {{1024, 576}, {1920, 1080}, 40.0 / 3};
    case Paper::Classic: return {{840, 630}, {1600, 1200}, 10};
    case Paper::Column: return {{400, 0}, {1200, 0}, 3.5};
    case Paper::TwoColumn: return {{800, 0}, {2100, 0}, 7};
    case Paper::Photo: break;
    }
    // Text needs room, so a small photo is enlarged and an extreme shape is made less so.
    const double aspect = std::clamp(double(photo.width) / photo.height, 0.5, 2.2);
    const double width = std::round(std::sqrt(960 * 600 * aspect));
    const QSizeF logical(width, width / aspect);
    const double scale = std::max(1.0, std::min(photo.width / logical.width(), photo.height / logical.height()));
    return {logical, (logical * scale).toSize(), width / pixelsPerInch};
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
    figure.inches = figure.size.width() / pixelsPerInch;
    view->drawBare({{figure, Theme::of(false)}, resolved.inputs[0]}, {QPointF(), figure.size});
    return figure;
}

} // namespace

void appendNotes(Figure& figure, const Theme& colours, const QString& notes)
{
    constexpr double margin = 28;
    const TextStyle style{15, colours.text};
    const double top = figure.size.height();
    figure.startGroup();
    figure.line({margin, top}, {figure.size.width() - margin, top}, colours.line);
    double bottom = top + 16;
    for (const QString& paragraph : notes.split('\n', Qt::SkipEmptyParts))
        bottom +=
            6 + figure.lines({margin, bottom},
                             wrapped(paragraph, style, figure.size.width() - 2 * margin, maximumSlideNotes), style);
    figure.size.setHeight(std::max(top + 160, bottom + 16));
    figure.pixels.setHeight(qRound(figure.pixels.width() * figure.size.height() / figure.size.width()));
}

Figure composeSheet(const ResolvedScene& resolved, const Sheet& sheet, double shorterBy)
{
    if (sheet.bare)
        return composeBare(resolved, sheet);

    const ViewInput& first = resolved.inputs[0];
    const QImage& photo = (resolved.kind == SceneKind::Text ? first.picture : first.run->photo)->pixels;
    const Theme& colours = Theme::of(sheet.background == Background::Dark);
    const PaperSize paper = paperSize(sheet.paper, {photo.width(), photo.height()});
    const bool narrow = paper.logical.width() < 700;
    const bool isSmall = narrow || paper.logical.height() == 0; // of its words
    const double margin = paper.logical.height() == 0 ? 8 : 28;
    const double width = paper.logical.width() - 2 * margin;
    Figure figure{paper.logical};
    const bool isShortened = shorterBy > 0 && (sheet.paper == Paper::Slide || sheet.paper == Paper::Classic);
    if (isShortened)
        figure.size.setHeight(std::round(paper.logical.height() * (1 - shorterBy)));
    if (sheet.background != Background::Transparent)
        figure.background = sheet.background == Background::Dark ? colours.stage : colours.panel;

    const Caption caption = resolved.caption().retitled(sheet.title);
    double top = isShortened ? 6 : margin;
    if (sheet.hasTitle)
        top += drawHeading(figure, colours, {margin, top - 6}, width, caption, isSmall ? 17 : 24) + (isSmall ? 2 : 8);

    const TextStyle captionStyle{isSmall ? 13 : 14, colours.muted};
    const QString words = !sheet.caption.isEmpty() ? sheet.caption
                          : !caption.brief.isEmpty() && paper.logical.height() > 0
                              ? caption.brief
                              : caption.shows + ' ' + caption.caveat;
    const QStringList lines = sheet.hasCaption
                                  ? wrapped(words, captionStyle, width, narrow || !sheet.caption.isEmpty() ? 8 : 4)
                                  : QStringList();
    const double captionHeight = lines.isEmpty() ? 0 : 10 + double(lines.size()) * lineHeight(captionStyle);

    // A comparison and a grid name each answer by its picture. Views with many tiles get a line instead of a column.
    const bool isOneRun = resolved.inputs.size() == 1 && !resolved.isGrid();
    const auto predictions = sheet.hasPredictions && isOneRun && resolved.view->hasPredictionsBeside()
                                 ? first.run->predictions(sheet.top)
                                 : std::vector<Prediction>();
    const bool inColumn = !narrow && resolved.suitsPredictionsColumn();
    const double lineSpace = predictions.empty() || inColumn ? 0 : 28;

    if (paper.logical.height() == 0)
        figure.size.setHeight(top + std::ceil(resolved.heightFor(width, sheet.hasColourBar, sheet.hasPredictions)) +
                              lineSpace + captionHeight + margin);
    setPixels(figure, paper.pixels, sheet.width);
    figure.inches = paper.inches;
    const double bottom = std::floor(figure.size.height() - margin + (isSmall ? 0 : 8) - captionHeight);
    figure.lines({margin, bottom + 10}, lines, captionStyle);
    QRectF body(margin, top, width, bottom - lineSpace - top);

    if (inColumn && !predictions.empty()) {
        body = drawPredictionsColumn(figure, colours, body, *first.run, sheet.top);
    } else if (!predictions.empty()) {
        drawPredictionsLine(figure, {margin, bottom - 8}, width, *first.run, predictions,
                            {captionStyle.size, colours.text});
    }
    resolved.draw(figure, colours, body, sheet.hasColourBar, false, sheet.hasPredictions);
    return figure;
}

} // namespace vitrine

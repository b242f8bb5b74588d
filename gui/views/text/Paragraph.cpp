#include "gui/views/text/Paragraph.h"

#include "gui/draw/Math.h"

#include <QTextBoundaryFinder>

namespace vitrine {
namespace {

using SpanRow = QList<TextSpan>;

TextStyle styleOf(const TextSpan& span, int size, const Theme& colours)
{
    return {size, span.link.isEmpty() ? colours.text : colours.accent, span.isBold ? QFont::DemiBold : QFont::Normal};
}

double spanWidth(const TextSpan& span, const TextStyle& style)
{
    return span.isMaths ? equationBox(span.text, style).width() : textWidth(span.text, style);
}

/// Cuts the spans where Unicode lets a line break. A word may hold several spans, as "$x$," does.
QList<SpanRow> wordsOf(const SpanRow& spans)
{
    QString plain;
    for (const TextSpan& span : spans)
        plain += span.isMaths ? "x" : span.text;
    QTextBoundaryFinder breaks(QTextBoundaryFinder::Line, plain);
    QList<SpanRow> words;
    qsizetype start = 0;
    for (const TextSpan& span : spans) {
        const qsizetype end = start + (span.isMaths ? 1 : span.text.size());
        for (qsizetype from = start; from < end;) {
            breaks.setPosition(from);
            if (words.isEmpty() || breaks.isAtBoundary())
                words.emplace_back();
            const qsizetype to = std::min(end, breaks.toNextBoundary());
            words.back() << span;
            if (!span.isMaths)
                words.back().back().text = plain.mid(from, to - from);
            from = to;
        }
        start = end;
    }
    return words;
}

QList<SpanRow> rowsOf(const SpanRow& spans, double width, int size, const Theme& colours)
{
    QList<SpanRow> rows{{}};
    double x = 0;
    const auto put = [&](const TextSpan& part) {
        TextSpan* last = rows.back().isEmpty() ? nullptr : &rows.back().back();
        if (last && !last->isMaths && !part.isMaths && last->isBold == part.isBold && last->link == part.link)
            last->text += part.text;
        else
            rows.back() << part;
        x += spanWidth(part, styleOf(part, size, colours));
    };
    const auto breakRow = [&] {
        rows.emplace_back();
        x = 0;
    };
    for (const SpanRow& word : wordsOf(spans)) {
        double needed = 0;
        for (TextSpan part : word) {
            part.text = part.text.trimmed();
            needed += spanWidth(part, styleOf(part, size, colours));
        }
        if (x > 0 && x + needed > width)
            breakRow();
        for (TextSpan part : word) {
            // A word that is longer than the line is broken anywhere.
            const QStringList pieces = needed > width && !part.isMaths
                                           ? wrapped(part.text, styleOf(part, size, colours), width - x, 40)
                                           : QStringList{part.text};
            const bool endsInSpace = pieces.size() > 1 && part.text.endsWith(' ');
            for (qsizetype i = 0; i < pieces.size(); ++i) {
                if (i > 0)
                    breakRow();
                part.text = pieces[i] + (endsInSpace && i + 1 == pieces.size() ? " " : "");
                put(part);
            }
        }
    }
    return rows;
}

} // namespace

double drawParagraph(Figure& figure, const Theme& colours, QPointF topLeft, double width, int size,
                     const MarkedLine& line)
{
    const double indent = line.isBullet ? size : 0;
    const double half = lineHeight({size}) / 2;
    double y = topLeft.y();
    for (const SpanRow& row :
         line.spans.isEmpty() ? QList<SpanRow>() : rowsOf(line.spans, width - indent, size, colours)) {
        // A stacked fraction makes its row taller.
        QRectF extent(0, -half, 1, 2 * half);
        for (const TextSpan& span : row)
            if (span.isMaths)
                extent |= equationBox(span.text, {size}).translated(0, baselineFor(0, {size}));
        const double middle = y - extent.top();
        if (line.isBullet && y == topLeft.y())
            figure.box({topLeft.x() + 0.1 * size, middle - 0.1 * size, 0.3 * size, 0.3 * size}, 0.15 * size,
                       colours.accent);
        double x = topLeft.x() + indent;
        for (const TextSpan& span : row) {
            const TextStyle style = styleOf(span, size, colours);
            const QString text = &span == &row.back() && span.text.endsWith(' ') ? span.text.chopped(1) : span.text;
            if (span.isMaths)
                x += drawFormula(figure, {x, middle}, '$' + text + '$', style, Align::Left, width - indent);
            else if (span.link.isEmpty())
                x += figure.text({x, middle}, text, style);
            else
                x += figure.link({x, middle}, text, style, span.link);
        }
        y += extent.height();
    }
    return y - topLeft.y();
}

} // namespace vitrine

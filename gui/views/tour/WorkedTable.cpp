#include "gui/views/tour/WorkedTable.h"

#include "gui/draw/Math.h"
#include "gui/views/tour/Pictures.h"

#include <QLocale>

#include <cmath>
#include <numeric>

namespace vitrine::tour {
namespace {

constexpr double tableMargin = 14;
constexpr double uprightLine = 26;
constexpr double signWidth = 20;

int decimalsFor(double largest)
{
    return largest >= 1e5 ? 0 : largest > 0 ? std::clamp(2 - int(std::floor(std::log10(largest))), 2, 5) : 2;
}

QString decimalText(double value, int decimals)
{
    const bool isZero = std::abs(value) < 0.5 * std::pow(10, -decimals);
    return QLocale(QLocale::English).toString(isZero ? 0.0 : value, 'f', decimals).replace('-', u'−');
}

TextStyle cellStyle(const Pane& pane, const WorkedTable::Term& term, int size)
{
    return term.sign == "=" ? pane.strong(size) : pane.plain(size);
}

void drawRowLabel(const Pane& pane, QRectF rect, const WorkedTable::Row& row, bool isHead, double scale)
{
    const double y = rect.center().y();
    const double side = 2 * std::round(std::min(12 * scale, rect.height() / 2 - 2));
    if (!row.badge.isEmpty()) {
        drawBadge(pane.figure, {rect.left() + 10, y}, row.badge, isHead ? mark::query : pane.colours.field,
                  isHead ? mark::keyline : pane.colours.text);
        rect.setLeft(rect.left() + 28);
    }
    if (row.token) {
        drawToken(pane, {rect.left(), std::round(y - side / 2), side, side}, *row.token);
        rect.setLeft(rect.left() + side + 8);
    }
    if (const double width = std::floor(rect.width() - 128 * scale); !row.vector.empty() && width > 40) {
        drawStrip(pane.figure, {rect.right() - width, y - side / 2 + 1, width, side - 2}, row.vector,
                  isHead ? pane.colours.accent : pane.colours.muted);
        rect.setWidth(120 * scale);
    }
    const int size = qRound(14 * scale);
    const bool isLink = pane.isLive && row.leadsTo;
    const TextStyle style = isLink   ? TextStyle{size, pane.colours.accent, QFont::Medium}
                            : isHead ? pane.strong(size)
                                     : pane.plain(size);
    rect.setWidth(pane.figure.text({rect.left(), y}, row.label, style, Align::Left, rect.width()));
    if (isLink)
        pane.figure.group().hotspots.push_back(
            {rect, nullptr, [go = row.leadsTo](Scene& scene, QPointF) { go(scene); }});
}

/// What stands under a table's rows, in a space `width` wide.
struct TableNote {
    TableNote(const WorkedTable& table, double width, double scale)
        : closing(table.closing), size(width < 800 ? 13 : qRound(14 * scale)), pitch(lineHeight({size}))
    {
        const double taken = closing.isEmpty() ? 0 : textWidth(closing, {size + 2}) + 16;
        for (const QString& paragraph : (table.note + " Numbers are rounded.").split('\n'))
            lines << wrappedFormula(paragraph, {size}, lines.isEmpty() ? width - taken : width);
    }

    /// Beyond its first line.
    double moreHeight() const { return double(std::max<qsizetype>(0, lines.size() - 1)) * pitch; }

    void draw(const Pane& pane, const QRectF& first) const
    {
        double y = first.center().y();
        pane.figure.text({first.right(), y}, closing, pane.plain(size + 2), Align::Right, first.width());
        for (const QString& line : lines) {
            drawFormula(pane.figure, {first.left(), y}, line, pane.muted(size), Align::Left, first.width());
            y += pitch;
        }
    }

    QString closing;
    int size;
    double pitch;
    QStringList lines;
};

} // namespace

QString numberText(double value)
{
    return decimalText(value, decimalsFor(std::abs(value)));
}

QString percentText(double share)
{
    return share < 0.00005 ? "<0.01%" : decimalText(100 * share, 2) + '%';
}

std::vector<QStringList> WorkedTable::cells() const
{
    std::vector<QStringList> texts(rows.size());
    for (std::size_t term = 0; term < terms.size(); ++term) {
        double largest = 0;
        for (const Row& row : rows)
            largest = std::max(largest, std::abs(row.values[term]));
        int decimals = decimalsFor(largest);
        while (terms[term].format == Format::Brief && decimals > 0 && std::ranges::all_of(rows, [&](const Row& row) {
                   return decimalText(row.values[term], decimals).endsWith('0');
               }))
            --decimals;
        for (std::size_t row = 0; row < rows.size(); ++row) {
            const double value = rows[row].values[term];
            texts[row] << (terms[term].format == Format::Percent ? percentText(value) : decimalText(value, decimals));
        }
    }
    // A sum that is then multiplied or divided needs brackets.
    qsizetype start = 0;
    for (qsizetype term = 1; term < qsizetype(terms.size()); ++term) {
        if (QStringList{"=", "→"}.contains(terms[term].sign))
            start = term;
        if (QStringList{"×", "÷"}.contains(terms[term].sign) && QStringList{"+", "−"}.contains(terms[term - 1].sign))
            for (QStringList& row : texts) {
                row[start].prepend('(');
                row[term - 1].append(')');
            }
    }
    return texts;
}

QStringList wrappedFormula(const QString& text, const TextStyle& style, double width)
{
    if (formulaWidth(text, style) <= width)
        return text.isEmpty() ? QStringList() : QStringList{text.trimmed()};
    QStringList lines;
    QString word;
    for (const QString& piece : text.split(' ', Qt::SkipEmptyParts)) {
        word += (word.isEmpty() ? "" : " ") + piece;
        if (word.count('$') % 2 == 1)
            continue;
        if (lines.isEmpty() || formulaWidth(lines.back() + ' ' + word, style) > width)
            lines << word;
        else
            lines.back() += ' ' + word;
        word.clear();
    }
    return lines;
}

double tableHeight(const WorkedTable& table, double width, double pitch, double scale)
{
    return table.rows.empty()
               ? 0
               : double(table.rows.size() + 2) * pitch + TableNote(table, width - 2 * tableMargin, scale).moreHeight();
}

void drawTable(const Pane& pane, const QRectF& rect, const WorkedTable& table, double labelWidth, double pitch,
               double scale)
{
    if (table.rows.empty())
        return;
    Figure& figure = pane.figure;
    const TextStyle heading = pane.muted(qRound(13 * scale));
    const auto line = [&](std::size_t index) {
        return QRectF(rect.left() + tableMargin, rect.top() + double(index) * pitch, rect.width() - 2 * tableMargin,
                      pitch);
    };

    // Each term gets the width that it needs, and an equal share of what is left. The labels give way first.
    const std::vector<QStringList> cells = table.cells();
    std::vector<double> numbers(table.terms.size());
    std::vector<double> widths(table.terms.size());
    const double leastLabel = std::min(labelWidth, 190.0);
    int size = qRound(16 * scale) + 1;
    double spare = -1;
    while (spare < 0 && size > 12) {
        --size;
        for (int term = 0; term < int(widths.size()); ++term) {
            numbers[term] = 0;
            for (const QStringList& row : cells)
                numbers[term] = std::max(numbers[term], textWidth(row[term], cellStyle(pane, table.terms[term], size)));
            widths[term] = std::max(numbers[term] + signWidth, formulaWidth(table.terms[term].heading, heading)) + 10;
        }
        spare = line(0).right() - rect.left() - leastLabel - std::accumulate(widths.begin(), widths.end(), 0.0);
    }
    labelWidth = std::min(labelWidth, leastLabel + spare);
    spare -= labelWidth - leastLabel;

    figure.box(rect, 10, pane.colours.panel, pane.colours.line);
    for (std::size_t index = 1; index < table.rows.size() + 2; ++index)
        figure.line({rect.left(), line(index).top() + 0.5}, {rect.right(), line(index).top() + 0.5}, pane.colours.line);
    const double divider = std::round(rect.left() + labelWidth) + 0.5;
    figure.line({divider, rect.top()}, {divider, line(table.rows.size()).bottom()}, pane.colours.line);

    for (std::size_t index = 0; index <= table.rows.size(); ++index)
        drawRowLabel(pane, {line(index).topLeft(), QSizeF(labelWidth - 2 * tableMargin, pitch)},
                     index == 0 ? table.head : table.rows[index - 1], index == 0, scale);
    double right = rect.left() + labelWidth;
    for (int index = 0; index < int(widths.size()); ++index) {
        const WorkedTable::Term& term = table.terms[index];
        const double width = widths[index] + spare / double(widths.size());
        right += width;
        drawFormula(figure, {right, line(0).center().y()}, term.heading, heading, Align::Right);
        for (std::size_t row = 0; row < cells.size(); ++row) {
            const double y = line(row + 1).center().y();
            figure.text({right - (width + numbers[index]) / 2, y}, term.sign, pane.muted(size), Align::Centre);
            figure.text({right, y}, cells[row][index], cellStyle(pane, term, size), Align::Right);
        }
    }
    TableNote(table, line(0).width(), scale).draw(pane, line(table.rows.size() + 1));
}

double uprightTableHeight(const WorkedTable& table, double width)
{
    return table.rows.empty() ? 0
                              : double(table.terms.size() + 2) * uprightLine + 12 +
                                    TableNote(table, width - 2 * tableMargin, 1).moreHeight();
}

void drawUprightTable(const Pane& pane, const QRectF& rect, const WorkedTable& table)
{
    if (table.rows.empty())
        return;
    Figure& figure = pane.figure;
    figure.box(rect, 10, pane.colours.panel, pane.colours.line);
    const double left = rect.left() + tableMargin;
    const double pitch = std::floor((rect.width() - 2 * tableMargin) * 0.68 / double(table.rows.size()));
    const double headings = rect.width() - 2 * tableMargin - pitch * double(table.rows.size());
    const auto level = [&](int index) { return rect.top() + 6 + (index + 0.5) * uprightLine; };
    const std::vector<QStringList> cells = table.cells();
    for (int index = 0; index < int(table.terms.size()); ++index) {
        const WorkedTable::Term& term = table.terms[index];
        figure.text({left, level(index + 1)}, term.sign, pane.muted());
        drawFormula(figure, {left + 18, level(index + 1)}, term.heading, pane.muted(), Align::Left, headings - 18);
    }
    const QRectF note(left, level(int(table.terms.size()) + 1) - uprightLine / 2 + 2, rect.width() - 2 * tableMargin,
                      uprightLine);
    figure.line({rect.left(), note.top() - 0.5}, {rect.right(), note.top() - 0.5}, pane.colours.line);
    TableNote(table, note.width(), 1).draw(pane, note);
    for (std::size_t row = 0; row < cells.size(); ++row) {
        const double right = left + headings + pitch * double(row + 1);
        const WorkedTable::Row& named = table.rows[row];
        figure.text({right, level(0)}, named.badge.isEmpty() ? named.label : named.badge, pane.strong(), Align::Right,
                    pitch - 6);
        for (int index = 0; index < int(table.terms.size()); ++index)
            figure.text({right, level(index + 1)}, QString(cells[row][index]).remove('(').remove(')'),
                        cellStyle(pane, table.terms[index], 13), Align::Right, pitch - 4);
    }
}

} // namespace vitrine::tour

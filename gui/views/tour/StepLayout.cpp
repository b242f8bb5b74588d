#include "gui/draw/Math.h"
#include "gui/views/tour/Step.h"

#include <cmath>

namespace vitrine::tour {
namespace {

constexpr double leastWideStep = 600;
constexpr double leastPicture = 96;

/// The height at which the photo fills a column of that width, within what suits the charts beside it.
double pictureHeight(const ViewInput& input, double width)
{
    return std::round(width / std::clamp(PhotoFrame::aspect(input.geometry(), PhotoFrame::Extent::Seen), 0.75, 1.6));
}

/// The words around a step's pictures, and the room that the longest of them take.
class ColumnWords {
public:
    /// A column that spans n is `n * (width + gap) - gap` wide.
    ColumnWords(const Step& step, double width, double gap, double scale)
        : m_step(step),
          m_equationSize(qRound((width < 240 ? 18 : 20) * scale)), m_small{qRound((width < 240 ? 13 : 14) * scale)}
    {
        for (int index = 0; index < int(step.columns.size()); ++index) {
            const double room = step.columns[index].span * (width + gap) - gap;
            const auto heightOf = [&](const char* key) { return double(linesOf(index, key, room).size()) * pitch(); };
            above = std::max(above, std::round(2.1 * m_equationSize) + heightOf("words") + 1);
            below = std::max(below, step.columns[index].hasBar ? 0 : heightOf("shape") + 18);
        }
    }

    void draw(const Pane& pane, int index, const Column& column, const QRectF& picture) const
    {
        const auto lines = [&](double y, const char* key) {
            for (const QString& line : linesOf(index, key, picture.width())) {
                drawFormula(pane.figure, {picture.left(), y}, line, pane.muted(m_small.size), Align::Left,
                            picture.width());
                y += pitch();
            }
        };
        const double level = picture.top() - above + std::round(0.75 * m_equationSize);
        drawFormula(pane.figure, {picture.left(), level}, m_step.script.ofColumn(index, "equation"),
                    pane.plain(m_equationSize), Align::Left, picture.width());
        lines(level + std::round(1.5 * m_equationSize), "words");
        column.draw(pane, picture);
        if (!column.hasBar)
            lines(picture.bottom() + 6 + m_small.size, "shape");
    }

    double above = 0;
    double below = 44; ///< There is room for at least a colour bar.

private:
    double pitch() const { return lineHeight(m_small) - 1; }
    QStringList linesOf(int index, const char* key, double width) const
    {
        return wrappedFormula(m_step.script.ofColumn(index, key), m_small, width);
    }

    const Step& m_step;
    int m_equationSize;
    TextStyle m_small;
};

/// As many of the last columns as fit. It says what it leaves out.
void drawStacked(const Pane& pane, const QRectF& area, const Step& step)
{
    const ColumnWords words(step, area.width(), 0, 1);
    const double table = uprightTableHeight(step.table, area.width());
    const double margins = words.above + words.below;
    const int all = int(step.columns.size());
    const bool isWhole = area.height() - table >= all * (margins + leastPicture);
    const double height = area.height() - (isWhole ? 0 : 22);
    const bool hasTable = height - table >= margins + leastPicture;
    const double space = height - (hasTable ? table : 0);
    const int count = std::clamp(int(space / (margins + leastPicture)), 1, all);
    const double picture =
        std::clamp(std::floor(space / count - margins), 40.0, std::max(40.0, pictureHeight(pane.input, area.width())));
    double y = area.top();
    for (int index = all - count; index < all; ++index, y += margins + picture) {
        const bool replaces = index == all - 1 && count < all && step.lastAlone.draw;
        words.draw(pane, index, replaces ? step.lastAlone : step.columns[index],
                   {area.left(), y + words.above, area.width(), picture});
    }
    if (hasTable)
        drawUprightTable(pane, {area.left(), y, area.width(), table}, step.table);
    if (!isWhole)
        pane.figure.text({area.left(), area.bottom() - 8}, "Part of this step needs a wider figure.", pane.muted(),
                         Align::Left, area.width());
}

} // namespace

void drawStep(const Pane& pane, const QRectF& area, const Step& step)
{
    if (area.width() < leastWideStep) {
        drawStacked(pane, area, step);
        return;
    }
    const double scale = std::clamp(std::min(area.width() / 980, area.height() / 560), 1.0, 1.3);
    const double gap = area.width() < 800 ? 16 : std::round(22 * scale);
    const double width = std::floor((area.width() - 2 * gap) / 3);
    const double whole = 3 * width + 2 * gap;
    const ColumnWords words(step, width, gap, scale);

    // The pictures grow first, to the photo's shape. The table's rows take what is left, up to a limit.
    const double room = area.height() - words.above - words.below;
    const double tallest = pictureHeight(pane.input, step.table.rows.empty() ? 2 * width : width);
    const double leastRow = std::clamp(std::floor(area.height() / 16), 27.0, 36 * scale);
    const double height = std::clamp(std::floor(room - tableHeight(step.table, whole, leastRow, scale)), 40.0, tallest);
    const double spare = room - height - tableHeight(step.table, whole, leastRow, scale);
    const double row =
        std::floor(std::clamp(leastRow + spare / double(step.table.rows.size() + 3), leastRow, 52 * scale));
    const double table = tableHeight(step.table, whole, row, scale);
    const double margin = std::floor(std::max(0.0, room - height - table) / 3);

    QRectF picture(area.left(), area.top() + margin + words.above, width, height);
    for (int index = 0; index < int(step.columns.size()); ++index) {
        if (index > 0) {
            const QPointF tip(picture.left() - gap / 2 + 3, picture.center().y());
            QPainterPath chevron;
            chevron.addPolygon(QPolygonF({tip + QPointF(-5, -6), tip, tip + QPointF(-5, 6)}));
            pane.figure.add(Shape{chevron, {}, pane.colours.edge, 1.3});
        }
        picture.setWidth(step.columns[index].span * (width + gap) - gap);
        words.draw(pane, index, step.columns[index], picture);
        picture.moveLeft(picture.right() + gap);
    }
    drawTable(pane, {area.left(), picture.bottom() + words.below + margin, whole, table}, step.table, width + gap / 2,
              row, scale);
}

double stepHeight(const ViewInput& input, const Step& step, double width)
{
    const ColumnWords words(step, width, 0, 1);
    const double picture = std::clamp(pictureHeight(input, width), leastPicture, 220.0);
    return double(step.columns.size()) * (words.above + words.below + picture) + uprightTableHeight(step.table, width);
}

} // namespace vitrine::tour

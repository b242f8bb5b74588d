#include "gui/views/grid/GridLayout.h"

#include <cmath>

namespace vitrine {
namespace {

constexpr double cellGap = 6;
constexpr double blockGap = 28;
constexpr double barGap = 24;
constexpr double gridLine = 18;
constexpr double tallestGrid = 860; ///< 7.5 inches on paper.

bool showsReach(const GridCells::Cell& cell)
{
    return cell.map && cell.map->values.kind == PatchMap::Kind::Reach;
}

bool hasNote(const GridCells::Cell& cell, bool hasPredictions)
{
    return cell.explainsClass || showsReach(cell) ||
           (cell.input && !cell.map && cell.whyUnavailable.isEmpty() && hasPredictions &&
            !cell.input->run->scores.empty());
}

/// The block of each row, such that the tallest of at most that many blocks is as low as it can be.
std::vector<int> splitRows(const std::vector<double>& aspects, int blocks)
{
    for (int tenths = 1;; ++tenths) { // of a picture's width
        std::vector<int> blockOf;
        int block = 0;
        double height = 0;
        for (const double aspect : aspects) {
            const double own = 1 / aspect + 0.15;
            if (height > 0 && height + own > tenths / 10.0) {
                ++block;
                height = 0;
            }
            height += own;
            blockOf.push_back(block);
        }
        if (block < blocks)
            return blockOf;
    }
}

/// Where everything goes, in a space of some size.
class GridPlan {
public:
    GridPlan(const GridCells& cells, QSizeF space, int blocks, bool hasColourBar, bool hasPredictions)
        : m_cells(cells), m_space(space), m_columns(int(cells.columns.size())),
          m_bars(hasColourBar ? int(cells.legends.size()) : 0), m_hasPredictions(hasPredictions)
    {
        for (int column = 0; column < m_columns; ++column)
            m_details << (cells.columns[column].heading.isEmpty() ? cells.detail(column, hasPredictions) : QString());
        for (const auto& row : cells.rows) {
            const auto ready = std::ranges::find_if(row, [](const GridCells::Cell& cell) { return bool(cell.input); });
            m_aspects.push_back(ready != row.end() && ready->input
                                    ? PhotoFrame::aspect(ready->input->geometry(), PhotoFrame::Extent::Photo)
                                    : 4.0 / 3);
            for (int column = 0; column < m_columns; ++column) {
                const GridCells::Cell& cell = row[column];
                if (hasPredictions && hasNote(cell, true) && !showsReach(cell))
                    m_widthForScores = std::max(m_widthForScores, namesClassAbove(column) ? 54.0 : 140.0);
                m_hasNotes |= hasNote(cell, hasPredictions);
                m_hasCrosses |= cell.map && cell.input && cell.input->spec.opacity > 0 &&
                                std::ranges::count(cell.map->values.hidden, true) > 0;
            }
        }
        m_blockOf = splitRows(m_aspects, blocks);
        m_blocks = m_blockOf.back() + 1;
        // Narrower headings take more lines, so the height is no simple function of the width.
        m_width = std::floor(((space.width() + blockGap) / m_blocks - blockGap + cellGap) / m_columns - cellGap);
        m_width = std::max(m_width, 8.0);
        while (m_width > 8 && height() > space.height())
            m_width -= std::ceil(m_width / 100);
    }

    double cellWidth() const { return m_width; }
    double height() const { return headingHeight() + rowsHeight() + footHeight(); }

    void draw(const Pane& pane, QPointF corner) const
    {
        const double top = std::round(corner.y() + std::max(0.0, m_space.height() - height()) / 2);
        const double left = std::round(corner.x() + (m_space.width() - gridWidth()) / 2);
        const double first = top + headingHeight();
        pane.figure.startGroup({corner, QSizeF(m_space.width(), first + rowsHeight() - corner.y())});
        double y = first;
        for (int row = 0; row < int(m_cells.rows.size()); ++row) {
            const int block = m_blockOf[row];
            const bool startsBlock = row == 0 || m_blockOf[row - 1] != block;
            const double start = left + block * (blockWidth() + blockGap);
            if (startsBlock)
                y = first;
            for (int column = 0; column < m_columns; ++column) {
                const double x = start + column * (m_width + cellGap);
                if (startsBlock)
                    drawHeadingOf(pane, column, {x + m_width / 2, top});
                drawCell(pane, m_cells.rows[row][column], column, {x, y, m_width, pictureHeight(row)});
            }
            y += pictureHeight(row) + rowGap();
        }
        pane.figure.startGroup();
        drawFoot(pane, {std::round(corner.x() + (m_space.width() - footWidth()) / 2), first + rowsHeight() + 4});
    }

private:
    static TextStyle titleStyle(const QColor& colour = {}) { return {14, colour, QFont::DemiBold}; }

    bool namesClassAbove(int column) const { return m_details[column].contains(u'“'); }
    double blockWidth() const { return m_columns * (m_width + cellGap) - cellGap; }
    double gridWidth() const { return m_blocks * (blockWidth() + blockGap) - blockGap; }
    double pictureHeight(int row) const { return std::round(m_width / m_aspects[row]); }
    double rowGap() const { return cellGap + (m_hasNotes ? gridLine : 0); }
    double footWidth() const { return std::max(gridWidth(), std::min(m_space.width(), 290.0 * std::max(1, m_bars))); }
    int barsAcross() const { return std::clamp(int((footWidth() + barGap) / (230 + barGap)), 1, std::max(1, m_bars)); }

    QStringList titleLines(int column) const
    {
        const GridColumn& each = m_cells.columns[column];
        return each.heading.isEmpty() ? wrapped(columnTitle(each), titleStyle(), m_width, 1)
                                      : wrapped(each.heading, titleStyle(), m_width, 3);
    }

    /// Broken after the model's name or another first phrase, where two lines then hold it.
    QStringList detailLines(int column) const
    {
        const QString& detail = m_details[column];
        const QStringList halves{detail.section(", ", 0, 0) + ',', detail.section(", ", 1)};
        const auto fits = [&](const QString& line) { return textWidth(line, {13}) <= m_width; };
        return !fits(detail) && std::ranges::all_of(halves, fits) ? halves : wrapped(detail, {13}, m_width, 3);
    }

    double headingHeight() const
    {
        qsizetype lines = 0;
        for (int column = 0; column < m_columns; ++column)
            lines = std::max(lines, titleLines(column).size() + detailLines(column).size());
        return double(lines) * gridLine + 6;
    }

    double rowsHeight() const
    {
        std::vector<double> heights(m_blocks);
        for (int row = 0; row < int(m_aspects.size()); ++row)
            heights[m_blockOf[row]] += pictureHeight(row) + rowGap();
        return std::ranges::max(heights);
    }

    double barsHeight() const { return std::ceil(double(m_bars) / barsAcross()) * (flatBarHeight + 4); }
    bool dropsScores() const { return m_width < m_widthForScores; }
    double footHeight() const { return barsHeight() + gridLine * (int(m_hasCrosses) + int(dropsScores())) + 2; }

    void drawHeadingOf(const Pane& pane, int column, QPointF top) const
    {
        QPointF at = top - QPointF(0, gridLine / 2);
        for (const QString& line : titleLines(column))
            pane.figure.text(at += QPointF(0, gridLine), line, titleStyle(pane.colours.text), Align::Centre);
        for (const QString& line : detailLines(column))
            pane.figure.text(at += QPointF(0, gridLine), line, pane.muted(), Align::Centre);
    }

    void drawCell(const Pane& outer, const GridCells::Cell& cell, int column, const QRectF& rect) const
    {
        Figure& figure = outer.figure;
        if (!cell.input || !cell.whyUnavailable.isEmpty()) {
            figure.box(rect, 6, outer.colours.field);
            if (rect.width() > 48 && rect.height() > 16 + gridLine)
                figure.lines(rect.topLeft() + QPointF(8, 8),
                             wrapped(cell.input ? cell.whyUnavailable : "Running…", outer.muted(), rect.width() - 16,
                                     int((rect.height() - 16) / gridLine)),
                             outer.muted());
            return;
        }
        const ViewInput& input = *cell.input;
        const Pane pane = outer.with(input);
        const PhotoFrame frame{rect, input.geometry()};
        if (cell.map) {
            const auto readOut = drawMapPicture(pane, frame, cell.map->values, cell.scale);
            figure.group().hotspots.push_back({rect, readOut});
        } else {
            drawInput(pane, frame, input.run->spec.experiments);
        }
        if (!hasNote(cell, m_hasPredictions))
            return;
        const double y = rect.bottom() + 11;
        if (showsReach(cell)) {
            figure.text({rect.center().x(), y}, reachText(cell.map->values) + " within reach", pane.plain(),
                        Align::Centre, m_width);
            return;
        }
        const int named = cell.explainsClass ? input.at.classes[0] : input.run->predictions(1)[0].index;
        const QString label =
            namesClassAbove(column) ? "" : (cell.explainsClass && m_width >= 120 ? "for " : "") + input.label(named);
        const bool hasScore = m_hasPredictions && !dropsScores();
        const double taken =
            figure.text({rect.right() - 2, y}, hasScore ? input.scoreText(input.run->listedScore(named)) : "",
                        pane.muted(), Align::Right);
        figure.text({rect.left() + 2, y}, label, pane.plain(), Align::Left, m_width - taken - 8);
    }

    void drawFoot(const Pane& pane, QPointF corner) const
    {
        const int across = barsAcross();
        const double width = std::floor(std::min(420.0, (footWidth() + barGap) / across - barGap));
        const double left = std::round(corner.x() + (footWidth() - across * (width + barGap) + barGap) / 2);
        for (int i = 0; i < m_bars; ++i) {
            const GridCells::Legend& legend = m_cells.legends[i];
            const int line = i / across;
            drawFlatBar(pane, {left + i % across * (width + barGap), corner.y() + line * (flatBarHeight + 4), width, 0},
                        legend.scale, legend.label, legend.format);
        }
        if (dropsScores())
            pane.figure.text(corner + QPointF(footWidth() / 2, footHeight() - gridLine / 2 - 4),
                             "The cells are too narrow for their scores.", pane.muted(), Align::Centre);
        if (m_hasCrosses)
            pane.figure.text(corner + QPointF(footWidth() / 2, barsHeight() + gridLine / 2 - 2),
                             crossesKey(footWidth()), pane.muted(), Align::Centre);
    }

    const GridCells& m_cells;
    QSizeF m_space;
    int m_blocks = 1;
    int m_columns;
    int m_bars;
    bool m_hasPredictions;
    bool m_hasNotes = false;
    bool m_hasCrosses = false;
    QStringList m_details;
    std::vector<double> m_aspects;
    std::vector<int> m_blockOf; ///< Each row has the index of its block here.
    double m_width = 0;
    double m_widthForScores = 0;
};

GridPlan bestGridPlan(const GridCells& cells, QSizeF space, bool hasColourBar, bool hasPredictions)
{
    const int rows = int(cells.rows.size());
    int best = 1;
    double widest = 0;
    for (int blocks = 1; blocks <= std::min(3, rows); ++blocks) {
        const double width = GridPlan(cells, space, blocks, hasColourBar, hasPredictions).cellWidth();
        if (width > 1.12 * widest) {
            best = blocks;
            widest = width;
        }
    }
    return {cells, space, best, hasColourBar, hasPredictions};
}

} // namespace

void drawGridCells(const Pane& pane, const GridCells& cells, const QRectF& area, bool hasPredictions)
{
    bestGridPlan(cells, area.size(), pane.hasColourBar, hasPredictions).draw(pane, area.topLeft());
}

double gridHeight(const GridCells& cells, double width, bool hasColourBar, bool hasPredictions)
{
    return bestGridPlan(cells, {width, tallestGrid}, hasColourBar, hasPredictions).height();
}

} // namespace vitrine

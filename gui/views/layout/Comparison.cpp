#include "gui/views/layout/Comparison.h"

#include "gui/views/MapView.h"

#include <cmath>

namespace vitrine {
namespace {

constexpr double sideGap = 28;

/// What sets a side apart from the other, and its class.
struct SideHeading {
    QString name;
    QString label;
    QString score;

    /// Where a side is narrow, its class goes under its name.
    bool needsTwoLines(double width) const
    {
        return !label.isEmpty() && width < 420 &&
               textWidth(name + label + score, {14, {}, QFont::DemiBold}) + 20 > width;
    }
};

double sideHeadingHeight(bool hasTwoLines)
{
    return hasTwoLines ? 50 : 32;
}

SideHeading headingOfSide(const ResolvedScene& resolved, int side, bool hasPredictions)
{
    const ViewInput& input = resolved.inputs[side];
    const Run& run = *input.run;
    const Run& other = *resolved.inputs[1 - side].run;
    QStringList names;
    if (run.model != other.model)
        names << run.model->title;
    if (run.photo != other.photo)
        names << isolated(photoTitle(run.spec.photo.name));
    if (run.photo->frame > 0 && other.photo->frame > 0 && run.photo->frame != other.photo->frame)
        names << QString("frame %1").arg(run.photo->frame);
    if (run.shape().layers != other.shape().layers && resolved.view->accepts(setting::layer))
        names << QString("layer %1 of %2").arg(input.at.layer + 1).arg(run.shape().layers);

    SideHeading heading{names.join(", ")};
    if (resolved.view->info().page == Page::Folder) // The open photo's answer would pass for the folder's accuracy.
        return heading;
    if (input.at.classes.empty()) {
        heading.label = hasPredictions ? "no classes" : "";
        return heading;
    }
    const int named = input.at.classes[0];
    if (hasPredictions || namesClass(*resolved.view, input.spec))
        (names.isEmpty() ? heading.name : heading.label) = input.label(named);
    if (hasPredictions)
        heading.score = input.scoreText(run.scores[named]);
    return heading;
}

void drawSideHeading(const Pane& pane, const SideHeading& heading, const QRectF& area, bool hasTwoLines)
{
    Figure& figure = pane.figure;
    const double y = area.top() + (hasTwoLines ? 27 : 9);
    const double score = figure.text({area.right(), y}, heading.score, pane.muted(14), Align::Right);
    const double right = area.right() - (score > 0 ? score + 5 : 0);
    if (hasTwoLines) {
        figure.text({area.left(), area.top() + 9}, heading.name, pane.strong(14), Align::Left, area.width());
        figure.text({area.left(), y}, heading.label, pane.muted(14), Align::Left, right - area.left());
    } else {
        const double label = std::min(textWidth(heading.label, pane.muted(14)), 0.45 * (right - area.left()));
        const double name =
            figure.text({area.left(), y}, heading.name, pane.strong(14), Align::Left, right - area.left() - label - 12);
        figure.text({right, y}, heading.label, pane.muted(14), Align::Right, right - area.left() - name - 12);
    }
    figure.line({area.left(), y + 13.5}, {area.right(), y + 13.5}, pane.colours.line);
}

/// Two maps whose pictures are equally high, and as large as some space allows.
class MapPair {
public:
    MapPair(const ResolvedScene& resolved, QSizeF space, bool hasColourBar, bool hasPredictions)
        : m_resolved(resolved), m_view(dynamic_cast<const MapView&>(*resolved.view)), m_space(space),
          m_gap(space.width() < 600 ? 12 : sideGap), m_margin(MapView::numbersMargin(resolved.inputs[0].spec)),
          m_hasColourBar(hasColourBar)
    {
        for (const int side : {0, 1}) {
            const ViewInput& input = resolved.inputs[side];
            m_maps[side] = m_view.map(input);
            m_scales[side] = m_maps[side].scale(input);
            m_aspects[side] = PhotoFrame::aspect(input.geometry(), PhotoFrame::Extent::Photo);
            m_headings[side] = headingOfSide(resolved, side, hasPredictions);
        }
        // Signed maps always do, since the same red would otherwise stand for a large vote and a tiny one.
        if (resolved.inputs[0].spec.sharedScale || m_scales[0].colours == ColourMap::Diverging)
            m_scales.fill(sharedScale(m_scales[0], m_scales[1]));
        // Narrower words take more lines, so the height is no simple function of the pictures'.
        m_picture = std::floor(std::min(space.height(), space.width() / (m_aspects[0] + m_aspects[1])));
        while (m_picture > 16 && (width() > space.width() || height() > space.height()))
            m_picture -= std::ceil(m_picture / 200);
    }

    double height() const
    {
        double legend = 0;
        for (int side = 0; side < 2 && m_hasColourBar; ++side)
            legend = std::max(legend, legendHeight(m_resolved.inputs[side], m_maps[side], columnWidth(side)));
        return sideHeadingHeight(hasTwoLines()) + m_margin.height() + m_picture + legend;
    }

    void draw(const Pane& first, QPointF corner) const
    {
        double x = std::round(corner.x() + (m_space.width() - width()) / 2) + m_margin.width();
        const double top = std::round(corner.y() + std::max(0.0, m_space.height() - height()) / 2);
        const double y = top + sideHeadingHeight(hasTwoLines()) + m_margin.height();
        for (const int side : {0, 1}) {
            const Pane pane = first.with(m_resolved.inputs[side]);
            const double column = columnWidth(side);
            const QRectF rect(std::round(x + (column - pictureWidth(side)) / 2), y, pictureWidth(side), m_picture);
            drawSideHeading(pane, m_headings[side], {x, top, column, 0}, hasTwoLines());
            if (m_hasColourBar)
                drawLegendBelow(pane, {x, rect.bottom(), column, 0}, m_maps[side], m_scales[side]);
            m_view.drawPicture(pane, rect, rect.adjusted(-m_margin.width(), -m_margin.height(), 0, 0), m_maps[side],
                               m_scales[side]);
            x += column + m_gap + m_margin.width();
        }
    }

private:
    double pictureWidth(int side) const { return std::round(m_picture * m_aspects[side]); }
    /// The words need some width, however narrow the picture.
    double columnWidth(int side) const
    {
        return std::max(pictureWidth(side), std::floor(std::min(250.0, 0.4 * m_space.width() - m_margin.width())));
    }
    double width() const { return columnWidth(0) + columnWidth(1) + m_gap + 2 * m_margin.width(); }
    bool hasTwoLines() const
    {
        return m_headings[0].needsTwoLines(columnWidth(0)) || m_headings[1].needsTwoLines(columnWidth(1));
    }

    const ResolvedScene& m_resolved;
    const MapView& m_view;
    QSizeF m_space;
    double m_gap;
    QSizeF m_margin;
    bool m_hasColourBar;
    std::array<MapView::Map, 2> m_maps;
    std::array<ColourScale, 2> m_scales;
    std::array<double, 2> m_aspects{};
    std::array<SideHeading, 2> m_headings;
    double m_picture = 0;
};

double halfHeight(const ResolvedScene& resolved, double width)
{
    return sideHeadingHeight(false) + std::max(resolved.view->heightFor(resolved.inputs[0], width),
                                               resolved.view->heightFor(resolved.inputs[1], width));
}

} // namespace

void drawComparison(const Pane& pane, const ResolvedScene& resolved, const QRectF& area, bool hasPredictions)
{
    if (resolved.view->isOneMap()) {
        MapPair(resolved, area.size(), pane.hasColourBar, hasPredictions).draw(pane, area.topLeft());
        return;
    }
    QRectF whole = area;
    QRectF half = area;
    if (area.width() > area.height()) {
        half.setWidth(std::floor((area.width() - sideGap) / 2));
        if (resolved.view->isOnePicture()) { // It would stand in the middle of its half, far from its heading.
            const double spare = std::max(0.0, std::floor((area.height() - halfHeight(resolved, half.width())) / 2));
            whole.adjust(0, spare, 0, -spare);
            half.adjust(0, spare, 0, -spare);
        }
    } else {
        half.setHeight(std::floor((area.height() - sideGap) / 2));
    }
    for (const int side : {0, 1}) {
        const Pane own = pane.with(resolved.inputs[side]);
        drawSideHeading(own, headingOfSide(resolved, side, hasPredictions), half, false);
        resolved.view->draw(own, half.adjusted(0, sideHeadingHeight(false), 0, 0));
        half.moveBottomRight(whole.bottomRight());
    }
}

double comparisonHeight(const ResolvedScene& resolved, double width, bool hasColourBar, bool hasPredictions)
{
    if (resolved.view->isOneMap())
        return MapPair(resolved, {width, 560}, hasColourBar, hasPredictions).height();
    return 2 * halfHeight(resolved, width) + sideGap;
}

} // namespace vitrine

#include "gui/figures/drawing/Marks.h"
#include "gui/figures/drawing/Pointer.h"
#include "gui/views/Analyses.h"
#include "gui/views/HeadWords.h"
#include "gui/views/MapView.h"
#include "gui/views/heads/HeadMeasures.h"

#include <cmath>

namespace vitrine {
namespace {

constexpr double tileGap = 8;
constexpr double tileFooter = 22;
constexpr double keyHeight = 22;

/// Kept free in every layer if any has scratch patches, so that nothing moves when the layer changes.
double scratchNoteHeight(const ViewInput& input)
{
    return std::ranges::count(analyses::scratch(input, 0, input.run->shape().layers - 1), true) > 0 ? 36 : 0;
}

/// In three columns, or four where the photo is not wide.
double tilesHeight(const ViewInput& input, double width)
{
    const double aspect = PhotoFrame::aspect(input.geometry(), PhotoFrame::Extent::Seen);
    const int heads = input.run->shape().heads;
    const int columns = heads > 12 || (heads > 6 && aspect < 1.2) ? 4 : 3;
    const int rows = (heads + columns - 1) / columns;
    return std::ceil(rows * (((width + tileGap) / columns - tileGap) / aspect + tileFooter + tileGap)) + keyHeight;
}

/// The drawing of one layer: the selected head enlarged, its measures, and a tile for every head.
class LayerSheet {
public:
    explicit LayerSheet(const Pane& pane)
        : m_pane(pane), m_figure(pane.figure), m_input(pane.input), m_selected(m_input.at.headId().head),
          m_heads(m_input, m_input.at.layer, m_input.at.layer),
          m_scratch(analyses::scratch(m_input, m_input.at.layer, m_input.at.layer)),
          m_aspect(PhotoFrame::aspect(m_input.geometry(), PhotoFrame::Extent::Seen)),
          m_measures(measuresOf(m_input, m_heads))
    {
    }

    void draw(const QRectF& area)
    {

        const double legend = (m_pane.hasColourBar ? 10 + flatBarHeight : 0) + scratchNoteHeight(m_input) + 8;
        if (area.width() < 1.25 * area.height()) {
            const double room =
                std::max(0.3 * area.height(), area.height() - legend - tilesHeight(m_input, area.width()));
            const QRectF large = fitted(m_aspect, {area.topLeft(), QSizeF(area.width(), room)}, Qt::AlignTop);
            drawEnlarged(large, area);
            drawTiles({QPointF(area.left(), large.bottom() + legend), area.bottomRight()});
            return;
        }

        // The card's rows shrink, down to one line each, before the picture does.
        const double rows = double(m_measures.size());
        const double widest = std::round(0.45 * area.width());
        const double card =
            std::clamp(area.height() - legend - widest / m_aspect, rows * (area.height() > 480 ? 46 : 30), rows * 72);
        QRectF column(area.topLeft(), QSizeF(widest, area.height() - legend - card));
        column.setWidth(std::max(fitted(m_aspect, column).width(), std::min(widest, 320.0)));
        const QRectF large = fitted(m_aspect, column, Qt::AlignTop);
        drawEnlarged(large, column);
        drawMeasures(m_pane, m_measures, m_selected,
                     {column.left(), large.bottom() + legend, column.width(), std::floor(card)});
        drawTiles({QPointF(column.right() + 20, area.top()), area.bottomRight()});
    }

private:
    PhotoFrame drawHead(int head, const QRectF& rect, double radius)
    {
        const PhotoFrame frame{rect, m_input.geometry(), PhotoFrame::Extent::Seen};
        drawMap(m_pane, frame, m_heads.maps[head], m_heads.scales[head], radius);
        if (!m_input.at.hidesScratch && m_input.spec.opacity > 0)
            drawRings(m_figure, frame, m_scratch);
        if (m_input.at.patch)
            drawMarker(m_figure, frame.patchRect(*m_input.at.patch), mark::query);
        return frame;
    }

    void drawEnlarged(const QRectF& rect, const QRectF& column)
    {
        const Theme& colours = m_pane.colours;
        const PhotoFrame frame = drawHead(m_selected, rect, 6);
        const double inset = 8 / m_figure.zoom.scale;
        m_figure.chip(rect.topLeft() + QPointF(inset, inset), QString("Head %1").arg(m_selected + 1),
                      {14, colours.onAccent, QFont::DemiBold}, colours.accent);
        if (rect.width() > 240)
            m_figure.chip(rect.bottomLeft() + QPointF(inset, -inset),
                          "Query: " + tokenName(frame.geometry, m_input.at.token), {13, mark::hover, QFont::Medium},
                          withAlpha(mark::keyline, 0.85), Qt::BottomLeftCorner);
        const auto preview = [frame](QPointF point) {
            const auto patch = frame.patchAt(point);
            return patch ? Hover{.place = placeOf(frame.geometry, *patch), .previews = true} : Hover();
        };
        m_figure.group().hotspots.push_back({rect, preview, pinPatch(frame)});

        double y = rect.bottom() + 10;
        if (m_pane.hasColourBar) {
            drawFlatBar(m_pane, {column.left(), y, column.width(), 0}, m_heads.scales[m_selected],
                        attentionLabel(m_input), shareText);
            y += flatBarHeight;
        }
        if (scratchNoteHeight(m_input) == 0)
            return;
        QString note = "No scratch patches in this layer";
        if (const auto count = std::ranges::count(m_scratch, true); count > 0)
            note = QString(m_input.at.hidesScratch ? "× %1, hidden: %2 of the attention" : "○ %1: %2 of the attention")
                       .arg(countText(count, "scratch patch", "scratch patches"),
                            shareText(m_heads.maps[m_selected].sumOver(m_scratch)));
        m_figure.text({column.center().x(), y + 9}, note, m_pane.plain(), Align::Centre, column.width());
        m_figure.text({column.center().x(), y + 27}, "Scratch is background reused as working space", m_pane.muted(),
                      Align::Centre, column.width());
    }

    void drawTiles(const QRectF& area)
    {
        const int count = int(m_heads.maps.size());
        int columns = 1;
        QSizeF picture;
        for (int tried = 1; tried <= count; ++tried) {
            const int rows = (count + tried - 1) / tried;
            const QRectF cell(0, 0, (area.width() + tileGap) / tried - tileGap,
                              (area.height() - keyHeight + tileGap) / rows - tileGap - tileFooter);
            if (const QSizeF size = fitted(m_aspect, cell).size(); size.width() > picture.width()) {
                picture = size;
                columns = tried;
            }
        }
        // A tile may be a little wider than its photo's shape, which lets the sheet fill its space.
        picture.setWidth(std::floor(std::min(1.08 * picture.width(), (area.width() + tileGap) / columns - tileGap)));
        const QSizeF pitch = picture + QSizeF(tileGap, tileGap + tileFooter);
        const double left = std::round(area.center().x() - (columns * pitch.width() - tileGap) / 2);

        // As many measures as fit under a tile, in full or with brief units.
        const bool brief = picture.width() < 156;
        const int shown = std::min(int(m_measures.size()), picture.width() >= 124 ? 3 : picture.width() >= 78 ? 2 : 1);
        QStringList names;
        for (int i = 0; i < shown; ++i)
            names << (i == 1 && brief ? "entropy in bits"
                      : i < 2         ? m_measures[i].name.toLower()
                                      : "share " + m_measures[i].name.toLower());
        for (int head = 0; head < count; ++head) {
            const int row = head / columns;
            drawTile(head, {QPointF(left + head % columns * pitch.width(), area.top() + row * pitch.height()), picture},
                     shown, brief);
        }
        const int rows = (count + columns - 1) / columns;
        m_figure.text({area.center().x(), area.top() + rows * pitch.height() + 7}, "Under each: " + names.join(", "),
                      m_pane.muted(), Align::Centre, area.width());
    }

    void drawTile(int head, const QRectF& picture, int measures, bool brief)
    {
        const Theme& colours = m_pane.colours;
        const bool selected = head == m_selected;
        const QRectF card = picture.adjusted(0, 0, 0, tileFooter);
        if (selected)
            m_figure.box(card.adjusted(-3, -3, 3, 3), 8, colours.accent);
        else
            m_figure.box(card, 6, colours.panel, colours.line);
        const PhotoFrame frame = drawHead(head, picture, 5);

        const double inset = 4 / m_figure.zoom.scale;
        const QColor plate = withAlpha(mark::keyline, 0.85);
        m_figure.chip(picture.topLeft() + QPointF(inset, inset), QString::number(head + 1),
                      {brief ? 12 : 13, selected ? colours.onAccent : mark::hover, QFont::DemiBold},
                      selected ? colours.accent : plate);
        if (m_input.spec.opacity > 0 && picture.width() >= 72)
            m_figure.chip(picture.topRight() + QPointF(-inset, inset),
                          m_input.run->spec.experiments.isLive({m_input.at.layer, head})
                              ? (picture.width() >= 110 ? "max " : "") + shareText(m_heads.peak(head))
                              : "muted",
                          {11, mark::hover}, withAlpha(mark::keyline, 0.6), Qt::TopRightCorner);

        const TextStyle style{brief ? 12 : 13, selected ? colours.onAccent : colours.text};
        std::vector<QString> texts;
        double spare = card.width() - 10;
        for (int i = 0; i < measures; ++i) {
            texts.push_back(m_measures[i].format(m_measures[i].values[head], brief));
            spare -= textWidth(texts.back(), style);
        }
        double x = card.left() + 5;
        for (const QString& text : texts) {
            m_figure.text({x, picture.bottom() + tileFooter / 2}, text, style);
            x += textWidth(text, style) + spare / std::max(1, measures - 1);
        }

        if (m_pane.isLive) {
            const auto choose = [head](Scene& scene, QPointF) { scene.figure.head = head + 1; };
            m_figure.group().hotspots.push_back(
                {picture, patchReadOut(m_input, frame, m_heads.maps[head], m_scratch), choose});
            m_figure.group().hotspots.push_back({card, nullptr, choose});
        }
    }

    const Pane& m_pane;
    Figure& m_figure;
    const ViewInput& m_input;
    int m_selected;
    HeadMaps m_heads;
    PatchSet m_scratch;
    double m_aspect;
    std::vector<Measure> m_measures;
};

class HeadsView : public View {
public:
    HeadsView()
        : View({.name = "heads",
                .label = "Layer",
                .page = Page::Heads,
                .settings = mapSettings(
                    {setting::layer, setting::head, setting::query, setting::direction, setting::sharedScale}),
                .mainControls = {setting::query, setting::direction, setting::opacity},
                .axis = layerAxis(),
                .showsSingleHeads = true})
    {
    }

    Selection defaults(CacheAccess& access, const std::shared_ptr<const Run>& run,
                       const FigureSpec& spec) const override
    {
        return analyses::headDefaults(access, run, spec);
    }

    QString obstacle(const ViewInput& input) const override { return silence(input, true); }

    Caption caption(const ViewInput& input) const override
    {
        return {
            "Attention heads", QString("layer %1, %2").arg(input.at.layer + 1).arg(queryPhrase(input)),
            QString("Each tile is one head, %1: %2.")
                .arg(input.spec.sharedScale ? "on one shared scale" : "scaled to its own peak", readingClause(input)),
            attentionCaveat};
    }

    void draw(const Pane& pane, const QRectF& area) const override
    {
        pane.figure.startGroup(area.adjusted(-4, -4, 4, 4));
        LayerSheet(pane).draw(area);
        pane.figure.startGroup();
    }

    double heightFor(const ViewInput& input, double width) const override
    {
        const double aspect = std::max(1.2, PhotoFrame::aspect(input.geometry(), PhotoFrame::Extent::Seen));
        return std::max(width, std::ceil(width / aspect) + 18 + flatBarHeight + scratchNoteHeight(input) +
                                   tilesHeight(input, width));
    }

    RawValues values(const ViewInput& input) const override
    {
        const Grid grid = input.geometry().grid();
        return {{"head", "row", "column"},
                {input.run->shape().heads, grid.rows, grid.columns},
                HeadMaps(input, input.at.layer, input.at.layer).values()};
    }
};

} // namespace

const View& headsView()
{
    static const HeadsView view;
    return view;
}

} // namespace vitrine

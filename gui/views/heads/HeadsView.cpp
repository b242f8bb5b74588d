#include "gui/draw/Marks.h"
#include "gui/engine/models/RunVotes.h"
#include "gui/views/Analyses.h"
#include "gui/views/HeadWords.h"
#include "gui/views/MapView.h"
#include "gui/views/heads/HeadMeasures.h"
#include "gui/views/parts/Pointer.h"

#include <cmath>

namespace vitrine {
namespace {

constexpr double tileGap = 8;
/// Under a tile stand the head's number and its peak.
constexpr double tileFooter = 22;

bool sortsByVote(const ViewInput& input)
{
    return input.spec.sortsByVote && !lacksVotes(*input.run->model);
}

double keyHeight(const ViewInput& input)
{
    return input.spec.simple ? 0 : 22;
}

/// Kept free in every layer if any has high-norm patches, so that nothing moves when the layer changes.
double highNormNoteHeight(const ViewInput& input)
{
    if (std::ranges::count(analyses::highNorm(input, 0, input.run->shape().layers - 1), true) == 0)
        return 0;
    return input.spec.simple ? 18 : 36;
}

/// In three columns, or four where the photo is not wide.
double tilesHeight(const ViewInput& input, double width)
{
    const double aspect = PhotoFrame::aspect(input.geometry(), PhotoFrame::Extent::Seen);
    const int heads = input.heads();
    const int columns = heads > 12 || (heads > 6 && aspect < 1.2) ? 4 : 3;
    const int rows = (heads + columns - 1) / columns;
    const double picture = ((width + tileGap) / columns - tileGap) / aspect;
    return std::ceil(rows * (picture + tileFooter + tileGap)) + keyHeight(input);
}

/// The drawing of one layer: the selected head enlarged, its measures, and a tile for every head.
class LayerSheet {
public:
    explicit LayerSheet(const Pane& pane)
        : m_pane(pane), m_figure(pane.figure), m_input(pane.input), m_selected(m_input.at.headId().head),
          m_heads(m_input, m_input.at.layer, m_input.at.layer), m_highNorm(analyses::selectedHighNorm(m_input)),
          m_aspect(PhotoFrame::aspect(m_input.geometry(), PhotoFrame::Extent::Seen)),
          m_measures(measuresOf(m_input, m_heads))
    {
    }

    void draw(const QRectF& area)
    {
        const double legend = (m_pane.hasColourBar ? 10 + flatBarHeight : 0) + highNormNoteHeight(m_input) + 8;
        if (area.width() < 1.25 * area.height()) {
            const double room =
                std::max(0.3 * area.height(), area.height() - legend - tilesHeight(m_input, area.width()));
            const QRectF large = fitted(m_aspect, {area.topLeft(), QSizeF(area.width(), room)}, Qt::AlignTop);
            drawEnlarged(large, area);
            drawTiles({QPointF(area.left(), large.bottom() + legend), area.bottomRight()});
            return;
        }

        if (m_input.spec.simple) {
            QRectF column(area.topLeft(), QSizeF(std::round(0.5 * area.width()), area.height() - legend));
            column.setWidth(std::max(fitted(m_aspect, column).width(), std::min(column.width(), 320.0)));
            drawEnlarged(fitted(m_aspect, column), column);
            drawTiles({QPointF(column.right() + 20, area.top()), area.bottomRight()});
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
    PhotoFrame drawHead(int head, const QRectF& rect, bool isTile)
    {
        const PhotoFrame frame{rect, m_input.queryGeometry(), PhotoFrame::Extent::Seen};
        FigureSpec looks = m_input.spec;
        looks.simple |= isTile; // The simple look lets the photo through, which a small picture needs.
        drawMap({m_pane, m_input.access, m_input.run->picture(), looks}, frame, m_heads.maps[head],
                m_heads.scales[head], isTile ? 5 : 6);
        if (!m_input.at.hidesHighNorm && m_input.spec.opacity > 0)
            drawRings(m_figure, frame, m_highNorm);
        if (m_input.at.patch)
            drawMarker(m_figure, frame.patchRect(*m_input.at.patch), mark::query);
        return frame;
    }

    void drawEnlarged(const QRectF& rect, const QRectF& column)
    {
        const Theme& colours = m_pane.colours;
        const PhotoFrame frame = drawHead(m_selected, rect, false);
        const double inset = 8 / m_figure.zoom.scale;
        m_figure.chip(rect.topLeft() + QPointF(inset, inset), QString("Head %1").arg(m_selected + 1),
                      {14, colours.onAccent, QFont::DemiBold}, colours.accent);
        if (rect.width() > 240 && !m_input.spec.simple)
            m_figure.chip(rect.bottomLeft() + QPointF(inset, -inset), "Query: " + queryName(m_input),
                          {13, mark::hover, QFont::Medium}, withAlpha(mark::keyline, 0.85), Qt::BottomLeftCorner);
        const auto preview = [frame](QPointF point) {
            const auto patch = frame.patchAt(point);
            return patch ? Hover{.place = placeOf(frame.geometry, *patch), .previews = true} : Hover();
        };
        if (m_input.at.isPool) // No patch is a query there.
            m_figure.group().hotspots.push_back(
                {rect, patchReadOut(m_input, frame, m_heads.maps[m_selected], m_highNorm)});
        else
            m_figure.group().hotspots.push_back(
                {rect, preview, pinPatch(frame.withPatchSize(m_input.run->shape().patchSize))});

        double y = rect.bottom() + 10;
        if (m_pane.hasColourBar) {
            drawFlatBar(m_pane, {column.left(), y, column.width(), 0}, m_heads.scales[m_selected],
                        attentionLabel(m_input), shareText);
            y += flatBarHeight;
        }
        if (highNormNoteHeight(m_input) == 0)
            return;
        const auto count = std::ranges::count(m_highNorm, true);
        const QString sign = m_input.at.hidesHighNorm ? "× " : "○ ";
        const QPointF middle(column.center().x(), y + 9);
        if (m_input.spec.simple) {
            if (count > 0)
                m_figure.text(middle, sign + "high-norm tokens (attention sinks)", m_pane.muted(), Align::Centre,
                              column.width());
            return;
        }
        if (count == 0) {
            m_figure.text(middle, "No high-norm tokens in this layer", m_pane.muted(), Align::Centre, column.width());
            return;
        }
        m_figure.text(middle, sign + highNormText(count) + (m_input.at.hidesHighNorm ? ", hidden" : ""), m_pane.plain(),
                      Align::Centre, column.width());
        m_figure.text(middle + QPointF(0, 18),
                      "These attention sinks take " + shareText(m_heads.maps[m_selected].sumOver(m_highNorm)) +
                          " in this head",
                      m_pane.muted(), Align::Centre, column.width());
    }

    /// The columns and the size of picture that fill `space` best.
    std::pair<int, QSizeF> arrangeTiles(QSizeF space) const
    {
        const int count = int(m_heads.maps.size());
        int columns = 1;
        QSizeF picture;
        for (int tried = 1; tried <= count; ++tried) {
            const int rows = (count + tried - 1) / tried;
            const QRectF cell(0, 0, (space.width() + tileGap) / tried - tileGap,
                              (space.height() + tileGap) / rows - tileGap - tileFooter);
            if (const QSizeF size = fitted(m_aspect, cell).size(); size.width() > picture.width()) {
                picture = size;
                columns = tried;
            }
        }
        // A tile may be a little wider than its photo, and that of a wide photo taller, towards the shape in which the
        // model sees it. That lets the sheet fill its space.
        const int rows = (count + columns - 1) / columns;
        const Size input = m_input.geometry().input;
        const double tallest =
            std::clamp(picture.width() * input.height / input.width, picture.height(), 1.3 * picture.height());
        return {columns,
                {std::floor(std::min(1.08 * picture.width(), (space.width() + tileGap) / columns - tileGap)),
                 std::floor(std::min(tallest, (space.height() + tileGap) / rows - tileGap - tileFooter))}};
    }

    void drawTiles(const QRectF& area)
    {
        const int count = int(m_heads.maps.size());
        const QSizeF space = area.size() - QSizeF(0, keyHeight(m_input));
        const auto [columns, picture] = arrangeTiles(space);
        const int rows = (count + columns - 1) / columns;
        const QSizeF pitch = picture + QSizeF(tileGap, tileGap + tileFooter);
        const double left = std::round(area.center().x() - (columns * pitch.width() - tileGap) / 2);
        const double top = area.top() + std::round((space.height() - rows * pitch.height() + tileGap) / 2);
        const std::vector<int> order =
            ranking(sortsByVote(m_input) ? layerVotesOf(m_input) : std::vector<float>(count));
        for (int place = 0; place < count; ++place) {
            const int row = place / columns;
            drawTile(order[place],
                     {QPointF(left + place % columns * pitch.width(), top + row * pitch.height()), picture});
        }
        if (m_input.spec.simple)
            return;
        m_figure.text({area.center().x(), top + rows * pitch.height() + 7},
                      picture.width() >= 64 ? "Under each: head, highest share" : "Under each: head", m_pane.muted(),
                      Align::Centre, area.width());
    }

    /// Nothing is written on the picture, where it could cover the brightest patch.
    void drawTile(int head, const QRectF& picture)
    {
        const Theme& colours = m_pane.colours;
        const bool selected = head == m_selected;
        const QRectF card = picture.adjusted(0, 0, 0, tileFooter);
        if (selected)
            m_figure.box(card.adjusted(-3, -3, 3, 3), 8, colours.accent);
        else
            m_figure.box(card, 6, colours.panel, colours.line);
        const PhotoFrame frame = drawHead(head, picture, true);

        const double y = picture.bottom() + tileFooter / 2;
        const bool isSimple = m_input.spec.simple;
        const TextStyle style{picture.width() < 170 ? 12 : 13, selected ? colours.onAccent : colours.text};
        const QString silent = silenceWord(m_input, {m_input.at.layer, head});
        m_figure.text({card.left() + 5, y},
                      (picture.width() >= (isSimple && silent.isEmpty() ? 72 : 130) ? "Head " : "") +
                          QString::number(head + 1),
                      {isSimple ? 14 : 13, style.colour, QFont::DemiBold});
        if (picture.width() >= 64 && !(isSimple && silent.isEmpty()))
            m_figure.text({card.right() - 5, y},
                          silent.isEmpty() ? (picture.width() >= 96 ? "max " : "") + probabilityText(m_heads.peak(head))
                                           : silent,
                          style, Align::Right);

        if (m_pane.isLive) {
            const auto choose = [head](Scene& scene, QPointF) { scene.figure.head = head + 1; };
            m_figure.group().hotspots.push_back(
                {picture, patchReadOut(m_input, frame, m_heads.maps[head], m_highNorm), choose});
            m_figure.group().hotspots.push_back({card, nullptr, choose});
        }
    }

    const Pane& m_pane;
    Figure& m_figure;
    const ViewInput& m_input;
    int m_selected;
    HeadMaps m_heads;
    PatchSet m_highNorm;
    double m_aspect;
    std::vector<Measure> m_measures;
};

class HeadsView : public View {
public:
    HeadsView()
        : View({.name = "heads",
                .label = "Layer",
                .page = Page::Heads,
                .settings = mapSettings({setting::layer, setting::head, setting::query, setting::direction,
                                         setting::sharedScale, setting::sortsByVote, setting::classNames,
                                         setting::classIndices}),
                .mainControls = {setting::query, setting::direction, setting::opacity},
                .axis = layerAndPoolAxis(),
                .showsSingleHeads = true,
                .onWebPage = Info::OnWebPage::Heads,
                .needs = Needs::Attention,
                .opensMidway = true})
    {
    }

    Selection defaults(CacheAccess& access, const std::shared_ptr<const Run>& run,
                       const FigureSpec& spec) const override
    {
        if (!run->shape().hasStages())
            return analyses::headDefaults(access, run, spec);
        Selection at = View::defaults(access, run, spec);
        at.head = 0;
        return at;
    }

    QString whyUnavailable(const ViewInput& input) const override { return silence(input, true); }

    Caption caption(const ViewInput& input) const override
    {
        return {
            "Attention heads",
            {layerPhrase(input), gridPhrase(input), queryPhrase(input), sortsByVote(input) ? "largest vote first" : ""},
            QString("Each tile is one head, %1: %2.")
                    .arg(input.spec.sharedScale ? "on one shared scale" : "scaled to its own peak",
                         readingClause(input)) +
                windowsSentence(input),
            attentionCaveat};
    }

    void draw(const Pane& pane, const QRectF& area) const override
    {
        if (const auto error = lacksVotes(*pane.input.run->model); error && pane.input.spec.sortsByVote && !pane.isLive)
            pane.input.access.warn({{error->subject(), error->cause(), "The heads stay in their own order."}});
        pane.figure.startGroup(area.adjusted(-4, -4, 4, 4));
        LayerSheet(pane).draw(area);
        pane.figure.startGroup();
    }

    double heightFor(const ViewInput& input, double width) const override
    {
        const double aspect = std::max(1.2, PhotoFrame::aspect(input.geometry(), PhotoFrame::Extent::Seen));
        return std::max(width, std::ceil(width / aspect) + 18 + flatBarHeight + highNormNoteHeight(input) +
                                   tilesHeight(input, width));
    }

    RawValues values(const ViewInput& input) const override
    {
        const Grid grid = input.queryGeometry().grid();
        return {{"head", "row", "column"},
                {input.heads(), grid.rows, grid.columns},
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

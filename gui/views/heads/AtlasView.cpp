#include "gui/draw/Marks.h"
#include "gui/views/Analyses.h"
#include "gui/views/HeadWords.h"
#include "gui/views/MapView.h"
#include "gui/views/heads/HeadMaps.h"
#include "gui/views/parts/Pointer.h"

#include <cmath>

namespace vitrine {
namespace {

class AtlasView : public View {
public:
    AtlasView()
        : View({.name = "atlas",
                .label = "Atlas",
                .page = Page::Heads,
                .settings = mapSettings({setting::query, setting::direction, setting::sharedScale}),
                .mainControls = {setting::query, setting::direction, setting::opacity},
                .showsSingleHeads = true,
                .showsAllLayers = true})
    {
    }

    Selection defaults(CacheAccess& access, const std::shared_ptr<const Run>& run,
                       const FigureSpec& spec) const override
    {
        return analyses::headDefaults(access, run, spec);
    }

    Caption caption(const ViewInput& input) const override
    {
        const ModelShape& shape = input.run->shape();
        return {
            "Attention atlas",
            {QString("all %1 heads").arg(shape.layers * shape.heads), queryPhrase(input)},
            QString("Each tile is one head, %1: %2.")
                .arg(input.spec.sharedScale ? "on one shared scale" : "scaled to its own peak", readingClause(input)),
            attentionCaveat};
    }

    void draw(const Pane& pane, const QRectF& area) const override
    {
        const ViewInput& input = pane.input;
        const ModelShape& shape = input.run->shape();
        const HeadMaps heads(input, 0, shape.layers - 1);
        const bool wide = area.width() > 1.4 * area.height();
        const QSizeF legend = !pane.hasColourBar ? QSizeF(0, 0) : wide ? QSizeF(124, 0) : QSizeF(0, flatBarHeight + 10);
        const QRectF space = area.adjusted(labels.width(), labels.height(), -legend.width(), -legend.height());

        // Layers run down, unless running across gives clearly larger tiles.
        const double aspect = PhotoFrame::aspect(input.geometry(), PhotoFrame::Extent::Seen);
        const QRectF down = fitted(aspect * shape.heads / shape.layers, space);
        const QRectF across = fitted(aspect * shape.layers / shape.heads, space);
        const bool layersAcross = across.width() / shape.layers > 1.15 * down.width() / shape.heads;
        const QRectF sheet = layersAcross ? across : down;

        if (pane.hasColourBar)
            drawLegend(pane, heads.scales[0], sheet, area, wide);
        pane.figure.startGroup({area.topLeft(), wide ? QPointF(sheet.right() + 2, area.bottom())
                                                     : QPointF(area.right(), sheet.bottom() + 2)});
        drawSheet(pane, heads, sheet, layersAcross);
        pane.figure.startGroup();
    }

    double heightFor(const ViewInput& input, double width) const override
    {
        const ModelShape& shape = input.run->shape();
        const double aspect = PhotoFrame::aspect(input.geometry(), PhotoFrame::Extent::Seen);
        const double sheet = (width - labels.width()) / aspect * shape.layers / shape.heads;
        return std::ceil(std::clamp(sheet, 0.6 * width, 2 * width)) + labels.height() + flatBarHeight + 10;
    }

    RawValues values(const ViewInput& input) const override
    {
        const ModelShape& shape = input.run->shape();
        const Grid grid = input.geometry().grid();
        return {{"layer", "head", "row", "column"},
                {shape.layers, shape.heads, grid.rows, grid.columns},
                HeadMaps(input, 0, shape.layers - 1).values()};
    }

private:
    static constexpr QSizeF labels{34, 22};

    static void drawLegend(const Pane& pane, ColourScale scale, const QRectF& sheet, const QRectF& area, bool beside)
    {
        ValueFormat format = shareText;
        if (!pane.input.spec.sharedScale) {
            format = [low = scale.low == 0 ? "0%" : "low"](double value) {
                return value == 0 ? low : value == 1 ? "its peak" : "";
            };
            scale.low = 0;
            scale.high = 1;
        }
        const QString label = attentionLabel(pane.input);
        const double height = std::max(sheet.height(), std::min(240.0, area.height() - labels.height()));
        if (beside)
            drawUprightBar(pane, {sheet.right() + 20, std::round(sheet.center().y() - height / 2), 104, height}, scale,
                           capitalised(label), format);
        else
            drawFlatBar(pane, {area.left() + labels.width(), sheet.bottom() + 10, area.width() - labels.width(), 0},
                        scale, label, format);
    }

    /// In the half of the tile that does not hold the peak.
    static void drawTileLabel(const Pane& pane, const PhotoFrame& frame, const PatchMap& map, HeadId id,
                              const QString& silent)
    {
        if (pane.input.spec.simple && silent.isEmpty())
            return;
        const std::vector<float> values = map.shown();
        const auto peak = std::ranges::max_element(values);
        const QRectF rect = frame.rect;
        const bool atTop = frame.patchRect(map.grid.patch(int(peak - values.begin()))).center().y() > rect.center().y();
        const QString share = *peak >= 0.095 ? QString::number(100 * *peak, 'f', 0) + '%' : probabilityText(*peak);
        const double zoom = pane.figure.zoom.scale;
        const QSizeF apparent = rect.size() * zoom;
        if (apparent.width() >= 130)
            pane.figure.chip(atTop ? rect.topLeft() : rect.bottomLeft(),
                             QString("L%1 H%2  %3")
                                 .arg(id.layer + 1)
                                 .arg(id.head + 1)
                                 .arg(silent.isEmpty() ? "max " + share : silent),
                             {12, mark::hover}, withAlpha(mark::keyline, 0.7),
                             atTop ? Qt::TopLeftCorner : Qt::BottomLeftCorner);
        else if (apparent.width() >= 38 && apparent.height() >= 26)
            pane.figure.text({rect.right() - 2 / zoom, atTop ? rect.top() + 6 / zoom : rect.bottom() - 6 / zoom},
                             silent.isEmpty()         ? share
                             : apparent.width() >= 48 ? silent
                                                      : "off",
                             {apparent.height() < 50 ? 9 : 11, withAlpha(mark::hover, 0.85)}, Align::Right);
    }

    static void drawSheet(const Pane& pane, const HeadMaps& heads, const QRectF& sheet, bool layersAcross)
    {
        Figure& figure = pane.figure;
        const ViewInput& input = pane.input;
        const ModelShape& shape = input.run->shape();
        const Grid cells = layersAcross ? Grid{shape.heads, shape.layers} : Grid{shape.layers, shape.heads};
        const QSizeF pitch(sheet.width() / cells.columns, sheet.height() / cells.rows);
        const double zoom = figure.zoom.scale;
        const double gap = std::min(2.0, pitch.height() / 14);

        for (int column = 0; column < cells.columns; column += int(std::ceil(30 / (pitch.width() * zoom))))
            figure.text({sheet.left() + (column + 0.5) * pitch.width(), sheet.top() - 12 / zoom},
                        (layersAcross ? 'L' : 'H') + QString::number(column + 1), pane.muted(), Align::Centre);
        for (int row = 0; row < cells.rows; row += int(std::ceil(16 / (pitch.height() * zoom))))
            figure.text({sheet.left() - 7 / zoom, sheet.top() + (row + 0.5) * pitch.height()},
                        (layersAcross ? 'H' : 'L') + QString::number(row + 1), pane.muted(), Align::Right);

        for (int index = 0; index < int(heads.maps.size()); ++index) {
            const HeadId id{index / shape.heads, index % shape.heads};
            const Patch cell = layersAcross ? Patch{id.head, id.layer} : Patch{id.layer, id.head};
            const QRectF rect(sheet.left() + cell.column * pitch.width(), sheet.top() + cell.row * pitch.height(),
                              pitch.width() - gap, pitch.height() - gap);
            const PhotoFrame frame{rect, input.geometry(), PhotoFrame::Extent::Seen};
            drawMap(pane, frame, heads.maps[index], heads.scales[index], 2);
            if (input.at.patch)
                drawMarker(figure, frame.patchRect(*input.at.patch), mark::query);

            const QString name = QString("Layer %1, head %2").arg(id.layer + 1).arg(id.head + 1);
            const float peak = heads.peak(index);
            const QString silent = silenceWord(input, id);
            drawTileLabel(pane, frame, heads.maps[index], id, silent);

            const Hover hover{.anchor = rect,
                              .heading = name,
                              .value = silent.isEmpty() ? shareText(peak) : capitalised(silent),
                              .note = silent.isEmpty() ? "at its peak. Click to open it." : "in this experiment",
                              .marks = [rect](Figure& overlay) { drawMarker(overlay, rect, mark::hover); }};
            figure.group().hotspots.push_back({rect, [hover](QPointF) { return Hover(hover); },
                                               [id](Scene& scene, QPointF) {
                                                   scene.figure.view = headsView().name();
                                                   scene.figure.layer = id.layer + 1;
                                                   scene.figure.head = id.head + 1;
                                               }});
        }
    }
};

} // namespace

const View& atlasView()
{
    static const AtlasView view;
    return view;
}

} // namespace vitrine

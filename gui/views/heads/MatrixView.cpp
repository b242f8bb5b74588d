#include "gui/draw/Marks.h"
#include "gui/views/Analyses.h"
#include "gui/views/HeadWords.h"
#include "gui/views/MapView.h"
#include "gui/views/parts/Pointer.h"

#include <cmath>

namespace vitrine {
namespace {

struct HeadMatrix {
    std::vector<float> weights; ///< [T, T]
    ColourScale scale;
    QImage image;

    std::size_t bytes() const { return weights.size() * sizeof(float) + image.sizeInBytes(); }
};

HeadMatrix paintMatrix(const Run& run, HeadId head, ColourMap colours)
{
    HeadMatrix matrix{attentionMatrix(*run.trace, head)};
    const float highest = std::ranges::max(matrix.weights);
    const float high = percentile(matrix.weights, 0.995);
    matrix.scale = {.high = high, .clipsHigh = highest > high, .colours = colours};

    // Where several cells share a pixel, the strongest shows: a thin diagonal must not fade away.
    const int tokens = run.geometry.tokenCount();
    const int side = std::min(tokens, 600);
    std::vector<float> strongest(std::size_t(side) * side);
    for (int i = 0; i < tokens; ++i)
        for (int j = 0; j < tokens; ++j) {
            float& cell = strongest[i * side / tokens * side + j * side / tokens];
            cell = std::max(cell, matrix.weights[std::size_t(i) * tokens + j]);
        }
    matrix.image = QImage(side, side, QImage::Format_RGB32);
    const ColourTable& table = colourTable(colours);
    std::ranges::transform(strongest, reinterpret_cast<QRgb*>(matrix.image.bits()),
                           [&](float weight) { return table[int(255 * matrix.scale.position(weight))]; });
    return matrix;
}

/// The matrix's place in a figure.
struct MatrixFrame {
    QRectF rect;
    int tokens = 0;

    double pitch() const { return rect.width() / tokens; }
    int indexAt(double offset) const { return std::clamp(int(offset / pitch()), 0, tokens - 1); }
    QRectF row(int i) const { return {rect.left(), rect.top() + i * pitch(), rect.width(), pitch()}; }
    QRectF column(int j) const { return {rect.left() + j * pitch(), rect.top(), pitch(), rect.height()}; }
};

void drawBand(Figure& figure, const QRectF& band, const QColor& colour)
{
    const double out = 1 / figure.zoom.scale;
    figure.box(band.adjusted(-out, -out, out, out), 0, {}, colour);
}

class MatrixView : public View {
public:
    MatrixView()
        : View({.name = "matrix",
                .label = "Matrix",
                .page = Page::Heads,
                .settings = mapSettings({setting::layer, setting::head, setting::query, setting::direction}),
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

    QString whyUnavailable(const ViewInput& input) const override { return silence(input, false); }

    Caption caption(const ViewInput& input) const override
    {
        const HeadId id = input.at.headId();
        return {"Attention matrix",
                {QString("layer %1").arg(id.layer + 1), QString("head %1").arg(id.head + 1),
                 "every token against every token"},
                QString("Each row is one query's attention and sums to 1. The photo shows the marked %1, reshaped "
                        "to the patch grid.")
                    .arg(looksAt(input) ? "row" : "column"),
                attentionCaveat};
    }

    void draw(const Pane& pane, const QRectF& area) const override
    {
        const ViewInput& input = pane.input;
        const double legend = pane.hasColourBar ? flatBarHeight + 10 : 0;
        const double aspect = PhotoFrame::aspect(input.geometry(), PhotoFrame::Extent::Seen);
        const bool wide = area.width() > 1.1 * area.height();
        const QRectF space = area.adjusted(margin.width(), margin.height(), 0, -legend);
        const double side = std::floor(wide ? std::min(space.height(), 0.58 * space.width())
                                            : std::min(space.width(), 0.54 * (space.height() - legend - 32)));
        const MatrixFrame matrix{wide ? QRectF(space.left(), std::round(space.center().y() - side / 2), side, side)
                                      : QRectF(std::round(space.center().x() - side / 2), space.top(), side, side),
                                 input.geometry().tokenCount()};
        const QRectF rest =
            wide ? QRectF(QPointF(matrix.rect.right() + 28, matrix.rect.top()),
                          QPointF(area.right(), matrix.rect.bottom()))
                 : QRectF(QPointF(space.left(), matrix.rect.bottom() + legend + 32), space.bottomRight());
        const PhotoFrame photo{fitted(aspect, rest), input.geometry(), PhotoFrame::Extent::Seen};

        pane.figure.startGroup(area);
        drawMatrix(pane, matrix, photo);
        drawQuery(pane, matrix, photo);
        pane.figure.startGroup();
    }

    double heightFor(const ViewInput&, double width) const override { return std::ceil(1.95 * width); }

    RawValues values(const ViewInput& input) const override
    {
        const int tokens = input.geometry().tokenCount();
        return {{"query", "key"}, {tokens, tokens}, attentionMatrix(input.trace(), input.at.headId())};
    }

private:
    static constexpr QSizeF margin{38, 42};

    static void drawMatrix(const Pane& pane, const MatrixFrame& frame, const PhotoFrame& photo)
    {
        Figure& figure = pane.figure;
        const ViewInput& input = pane.input;
        const HeadId id = input.at.headId();
        const ColourMap colours = input.spec.colourMap;
        const auto matrix =
            input.access.require(cacheKey("matrix", input.run->key, id.layer, id.head, int(colours)),
                                 [=, run = input.run](CacheAccess&) { return paintMatrix(*run, id, colours); });
        const QRectF rect = frame.rect;
        figure.add(Picture{rect, 0, {{matrix->image, rect, Picture::Kind::Blocks}}});
        figure.text({rect.left(), rect.top() - 33}, "Queries ↓   Keys →", pane.strong());
        for (const double tick : roundTicks(1, frame.tokens, int(rect.width() * figure.zoom.scale / 56))) {
            if (tick != std::floor(tick))
                continue;
            const double offset = (tick - 0.5) * frame.pitch();
            figure.text({rect.left() + offset, rect.top() - 12 / figure.zoom.scale}, QString::number(tick),
                        pane.muted(), Align::Centre);
            figure.text({rect.left() - 6 / figure.zoom.scale, rect.top() + offset}, QString::number(tick), pane.muted(),
                        Align::Right);
        }
        if (pane.hasColourBar)
            drawFlatBar(pane, {rect.left(), rect.bottom() + 10, rect.width(), 0}, matrix->scale, "attention weight",
                        shareText);
        if (const int token = input.at.token; token != meanOfPatches)
            drawBand(figure, looksAt(input) ? frame.row(token) : frame.column(token), mark::query);

        const InputGeometry geometry = input.geometry();
        const auto hover = [=](QPointF point) {
            const int query = frame.indexAt(point.y() - rect.top());
            const int key = frame.indexAt(point.x() - rect.left());
            const auto marks = [=](Figure& overlay) {
                drawBand(overlay, frame.row(query), withAlpha(mark::query, 0.7));
                drawBand(overlay, frame.column(key), withAlpha(mark::hover, 0.7));
                for (const auto& [token, colour] : {std::pair(query, mark::query), std::pair(key, mark::hover)})
                    if (token >= geometry.prefix.count())
                        drawMarker(overlay, photo.patchRect(queryFor(geometry, token).patch), colour);
            };
            return Hover{.anchor = (frame.row(query) & frame.column(key)).adjusted(-4, -4, 4, 4),
                         .heading = "From " + tokenName(geometry, query),
                         .value = shareText(matrix->weights[std::size_t(query) * frame.tokens + key]),
                         .note = "to " + tokenName(geometry, key),
                         .marks = marks};
        };
        const auto click = [=, rows = looksAt(input)](Scene& scene, QPointF point) {
            scene.figure.query =
                queryFor(geometry, frame.indexAt(rows ? point.y() - rect.top() : point.x() - rect.left()));
            if (scene.figure.query.isPinned())
                scene.figure.query = Query::at(placeOf(geometry, scene.figure.query.patch));
        };
        figure.group().hotspots.push_back({rect, hover, click});
    }

    static void drawQuery(const Pane& pane, const MatrixFrame& matrix, const PhotoFrame& photo)
    {
        const ViewInput& input = pane.input;
        const PatchMap map = analyses::attention(input, input.at.layer, input.at.head);
        const ColourScale scale = colourScale(map, input.spec.look, input.spec.colourMap);
        const QRectF rect = photo.rect;
        pane.figure.text({rect.left(), rect.top() - 14}, capitalised(queryPhrase(input)), pane.strong(), Align::Left,
                         rect.width());
        drawMap(pane, photo, map, scale, 6);
        if (input.at.patch)
            drawMarker(pane.figure, photo.patchRect(*input.at.patch), mark::query);
        if (pane.hasColourBar) {
            const bool hides = std::ranges::count(map.hidden, true) > 0;
            drawFlatBar(pane, {rect.left(), rect.bottom() + 10, rect.width(), 0}, scale,
                        hides ? shareText(map.sumOver(map.hidden)) + " on high-norm tokens (×)" : "attention weight",
                        shareText);
        }
        if (!pane.isLive)
            return;
        const auto hover = [=, readOut = patchReadOut(input, photo, map, map.hidden)](QPointF point) {
            Hover result = readOut(point);
            if (const auto patch = photo.patchAt(point))
                result.marks = [=, token = photo.geometry.token(*patch)](Figure& overlay) {
                    drawBand(overlay, matrix.row(token), withAlpha(mark::hover, 0.7));
                    drawBand(overlay, matrix.column(token), withAlpha(mark::hover, 0.7));
                };
            return result;
        };
        pane.figure.group().hotspots.push_back({rect, hover, pinPatch(photo)});
    }
};

} // namespace

const View& matrixView()
{
    static const MatrixView view;
    return view;
}

} // namespace vitrine

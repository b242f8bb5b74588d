#include "gui/draw/Marks.h"
#include "gui/views/Analyses.h"
#include "gui/views/MapView.h"
#include "gui/views/parts/Pointer.h"

#include "core/model/Trace.h"

#include <cmath>

namespace vitrine {
namespace {

class PatchesView : public View {
public:
    PatchesView()
        : View({.name = "patches",
                .label = "Patches",
                .page = Page::Overview,
                .settings = {setting::query},
                .mainControls = {setting::query},
                .controlsHeading = "Query",
                .statesInputSize = true,
                .showsInput = true,
                .onWebPage = Info::OnWebPage::Photo})
    {
    }

    bool isOnePicture() const override { return true; }

    Caption caption(const ViewInput& input) const override
    {
        const Grid grid = input.geometry().grid();
        const int side = input.geometry().patchSize;
        return {"Patches",
                {"the model's input",
                 QString("cut into %1 × %2 tiles of %3 pixels").arg(grid.columns).arg(grid.rows).arg(side)},
                input.run->shape().hasStem
                    ? "The photo is resized, and a small CNN turns each tile and its surroundings into one token."
                    : "The photo is resized and cut into tiles, and each tile becomes one token, in reading order.",
                "This is all that the model gets: finer detail in the photo cannot affect its answer."};
    }

    void draw(const Pane& pane, const QRectF& area) const override
    {
        const Grid grid = pane.input.geometry().grid();
        const double aspect = double(grid.columns) / grid.rows;
        const QRectF space = area.adjusted(28, 22, 0, 0);
        const QRectF beside = fitted(aspect, space.adjusted(0, 0, -factsWidth - 32, 0));
        const QRectF below = fitted(aspect, space.adjusted(0, 0, 0, -factsHeight));
        const bool isBeside = beside.width() >= below.width() && area.height() >= 300;
        const QRectF sheet = isBeside ? beside : below;
        if (isBeside)
            drawFactsBeside(pane, {sheet.right() + 32, std::round(sheet.center().y() - 146)});
        else
            drawFactsBelow(pane, {area.left(), sheet.bottom() + 8, area.width(), factsHeight});

        pane.figure.startGroup(
            {area.topLeft(), isBeside ? QPointF(sheet.right(), area.bottom()) : QPointF(area.right(), sheet.bottom())});
        drawTiles(pane, sheet);
        pane.figure.startGroup();
    }

    double heightFor(const ViewInput& input, double width) const override
    {
        const Grid grid = input.geometry().grid();
        return std::ceil((width - 28) * grid.rows / grid.columns) + 22 + factsHeight;
    }

    RawValues values(const ViewInput& input) const override
    {
        const InputGeometry& geometry = input.geometry();
        const int side = geometry.patchSize;
        RawValues raw{{"patch", "channel", "y", "x"}, {geometry.grid().count(), 3, side, side}};
        for (int i = 0; i < geometry.grid().count(); ++i)
            for (int channel = 0; channel < 3; ++channel) {
                const Patch patch = geometry.grid().patch(i);
                const Matrix tile = input.trace().input().pixels.block(
                    channel * geometry.input.height + patch.row * side, patch.column * side, side, side);
                raw.values.insert(raw.values.end(), tile.data(), tile.data() + tile.size());
            }
        return raw;
    }

private:
    static constexpr double factsWidth = 190;
    static constexpr double factsHeight = 88;

    static std::vector<std::pair<QString, QString>> facts(const ViewInput& input)
    {
        const InputGeometry& geometry = input.geometry();
        const int side = geometry.patchSize;
        const Grid grid = geometry.grid();
        const int channels = input.run->shape().channels;
        return {{QString("%1 × %2 pixels").arg(geometry.input.width).arg(geometry.input.height),
                 QString("from a photo of %1 × %2").arg(geometry.photo.width).arg(geometry.photo.height)},
                {countText(grid.count(), "patch", "patches"),
                 countText(grid.rows, "row", "rows") + QString(" of %1").arg(grid.columns)},
                {countText(channels * side * side) + " numbers",
                 QString(channels == 1 ? "in each: %1 × %1 grey levels" : "in each: %1 × %1 × 3 colours").arg(side)},
                {countText(geometry.tokenCount(), "token", "tokens"),
                 geometry.prefix.count() > 0 ? "with " + prefixName(geometry.prefix) : "one for each patch"}};
    }

    static void drawFactsBeside(const Pane& pane, QPointF at)
    {
        const double top = at.y();
        for (const auto& [value, meaning] : facts(pane.input)) {
            if (at.y() > top)
                pane.figure.line(at + QPointF(0, -11.5), at + QPointF(factsWidth, -11.5), pane.colours.line);
            pane.figure.text(at + QPointF(0, 16), value, pane.strong(20), Align::Left, factsWidth);
            pane.figure.text(at + QPointF(0, 40), meaning, pane.muted(), Align::Left, factsWidth);
            at.ry() += 78;
        }
    }

    static void drawFactsBelow(const Pane& pane, const QRectF& area)
    {
        double y = area.top() + 10;
        for (const auto& [value, meaning] : facts(pane.input)) {
            pane.figure.text({area.center().x() - 24, y}, value, pane.strong(), Align::Right);
            pane.figure.text({area.center().x() - 16, y}, meaning, pane.muted(), Align::Left, area.width() / 2 + 16);
            y += 20;
        }
    }

    static void drawTiles(const Pane& pane, const QRectF& sheet)
    {
        const InputGeometry geometry = pane.input.geometry();
        const Grid grid = geometry.grid();
        const QImage image = analyses::inputImage(pane.input);
        const double pitch = sheet.width() / grid.columns;
        const double gap = std::min(0.12 * pitch, 6.0);
        const auto tileRect = [=](Patch patch) {
            return QRectF(sheet.x() + patch.column * pitch + gap / 2, sheet.y() + patch.row * pitch + gap / 2,
                          pitch - gap, pitch - gap);
        };
        const auto tileImage = [=, side = geometry.patchSize](Patch patch) {
            return image.copy(patch.column * side, patch.row * side, side, side);
        };

        const double apparent = (pitch - gap) * pane.figure.zoom.scale;
        const TextStyle digits{apparent > 52 ? 13 : 10, mark::hover, QFont::Medium};
        const bool numbersFit = textWidth(QString::number(grid.count()), digits) + 4 < apparent;
        for (int i = 0; i < grid.count(); ++i) {
            const QRectF rect = tileRect(grid.patch(i));
            pane.figure.add(Picture{rect, gap / 2, {{tileImage(grid.patch(i)), rect, Picture::Kind::Blocks}}});
            if (numbersFit)
                pane.figure.chip(rect.topLeft(), QString::number(i + 1), digits, withAlpha(mark::keyline, 0.6));
        }
        drawGridNumbers(pane, sheet, sheet.topLeft(), grid);
        if (pane.input.at.patch)
            drawMarker(pane.figure, tileRect(*pane.input.at.patch), mark::query);

        const auto patchAt = [=](QPointF point) {
            return Patch{std::min(int((point.y() - sheet.y()) / pitch), grid.rows - 1),
                         std::min(int((point.x() - sheet.x()) / pitch), grid.columns - 1)};
        };
        const auto hover = [=](QPointF point) {
            const Patch patch = patchAt(point);
            return Hover{.anchor = tileRect(patch),
                         .thumbnail = tileImage(patch),
                         .heading = capitalised(tokenName(geometry, geometry.token(patch))),
                         .value = QString("Patch %1").arg(grid.index(patch) + 1),
                         .note = QString("token %1 of %2").arg(geometry.token(patch) + 1).arg(geometry.tokenCount()),
                         .marks = [=](Figure& overlay) { drawMarker(overlay, tileRect(patch), mark::hover); }};
        };
        pane.figure.group().hotspots.push_back({sheet, hover, [=](Scene& scene, QPointF point) {
                                                    scene.figure.query = Query::at(placeOf(geometry, patchAt(point)));
                                                }});
    }
};

} // namespace

const View& patchesView()
{
    static const PatchesView view;
    return view;
}

} // namespace vitrine

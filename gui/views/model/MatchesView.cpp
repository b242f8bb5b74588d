#include "core/analysis/Matches.h"
#include "gui/draw/Chart.h"
#include "gui/draw/Marks.h"
#include "gui/engine/models/Explanations.h"
#include "gui/scene/Text.h"
#include "gui/views/Analyses.h"
#include "gui/views/model/Tiles.h"
#include "gui/views/parts/ColourBar.h"
#include "gui/views/parts/Pointer.h"

#include <cmath>

namespace vitrine {

std::size_t bytesOf(const Matches& matches)
{
    return totalBytes(matches.ofFirst, matches.ofSecond);
}

namespace {

constexpr int mutualMatchesShown = 12;
constexpr double pairGap = 16;
constexpr double pairHeading = 24;
constexpr double pairFoot = 10 + flatBarHeight;

/// The second photo through the same model. May throw Pending.
ViewInput pairedInput(const ViewInput& input)
{
    RunSpec spec = input.asked;
    spec.photo = input.pairedPhoto;
    const auto run = tryGetRun(input.access, spec);
    if (!run)
        throw Pending();
    return {input.access, run, input.spec, {.layer = input.at.layer}, spec};
}

PatchMap likenessOf(const ViewInput& first, const ViewInput& second)
{
    return likeness(first.trace(), second.trace(), first.at.layer, first.at.token);
}

std::shared_ptr<const Matches> matchesOf(const ViewInput& first, const ViewInput& second)
{
    return first.access.require(cacheKey("matches", first.run->key, second.run->key, first.at.layer),
                                [one = first.run, other = second.run, layer = first.at.layer](CacheAccess& waiting) {
                                    return bestMatches(*one->trace, *other->trace, layer, waiting.progress());
                                });
}

/// High-norm tokens are alike in every photo, so they would be the strongest pairs.
std::vector<Match> mutualMatchesOf(const ViewInput& first, const ViewInput& second)
{
    std::vector<Match> pairs = matchesOf(first, second)->mutual();
    const int after = first.at.layer + 1;
    const PatchSet ofFirst = analyses::highNorm(first, after, after);
    const PatchSet ofSecond = analyses::highNorm(second, after, after);
    std::erase_if(pairs, [&](const Match& pair) { return ofFirst[pair.first] || ofSecond[pair.second]; });
    return pairs;
}

QRectF patchRectAt(const PhotoFrame& frame, int index)
{
    return frame.patchRect(frame.geometry.grid().patch(index));
}

/// Where the way from the middle of `rect` to `towards` leaves it.
QPointF edgeTowards(const QRectF& rect, QPointF towards)
{
    const QPointF way = towards - rect.center();
    return rect.center() +
           way / std::max({2 * std::abs(way.x()) / rect.width(), 2 * std::abs(way.y()) / rect.height(), 1.0});
}

void drawMatchLine(Figure& figure, const QRectF& from, const QRectF& to, const QColor& colour)
{
    const QPointF start = edgeTowards(from, to.center());
    const QPointF end = edgeTowards(to, from.center());
    figure.line(start, end, withAlpha(mark::keyline, 0.6), 3.5);
    figure.line(start, end, colour, 1.8);
    drawMarker(figure, from, colour);
    drawMarker(figure, to, colour);
}

/// Two pictures side by side and equally high; or, where that makes them larger, one above the other.
std::array<QRectF, 2> placePair(double first, double second, const QRectF& area)
{
    const QRectF row = fitted(first + second, area.adjusted(pairGap / 2, pairHeading, -pairGap / 2, 0));
    const double between = pairGap / 2 + pairHeading;
    const QRectF column = fitted(1 / (1 / first + 1 / second), area.adjusted(0, pairHeading, 0, -between));
    if (row.width() * row.height() >= column.width() * column.height()) {
        const double width = std::round(row.height() * first);
        return {QRectF(row.left() - pairGap / 2, row.top(), width, row.height()),
                row.adjusted(width + pairGap / 2, 0, pairGap / 2, 0)};
    }
    const double height = std::round(column.width() / first);
    return {QRectF(column.topLeft(), QSizeF(column.width(), height)), column.adjusted(0, height + between, 0, between)};
}

/// The drawing of two photos, with what joins them.
class PhotoPair {
public:
    PhotoPair(const Pane& pane, const ViewInput& second, const QRectF& area)
        : m_panes{pane, pane.with(second)}, m_figure(pane.figure), m_first(pane.input), m_second(second)
    {
        const auto rects = placePair(tiles::aspect(m_first), tiles::aspect(second),
                                     area.adjusted(0, 0, 0, pane.hasColourBar ? -pairFoot : 0));
        m_frames = {tiles::frame(m_first, rects[0]), tiles::frame(second, rects[1])};
        const double width = std::min(area.width(), 420.0);
        m_foot = {std::round(area.center().x() - width / 2), rects[1].bottom() + 10, width, flatBarHeight};
    }

    void drawLikeness() const
    {
        const PatchMap map = likenessOf(m_first, m_second);
        const ColourScale scale = colourScale(map, m_first.spec, Look::Heat);
        const int best = int(std::ranges::max_element(map.values) - map.values.begin());
        drawInput(m_panes[0], m_frames[0], m_first.run->spec.experiments);
        if (m_first.spec.grid)
            drawGrid(m_figure, m_frames[0]);
        drawMap(m_panes[1], m_frames[1], map, scale, 6);
        if (m_first.at.patch)
            drawMatchLine(m_figure, m_frames[0].patchRect(*m_first.at.patch), patchRectAt(m_frames[1], best),
                          mark::query);
        else
            drawMarker(m_figure, patchRectAt(m_frames[1], best), mark::query);
        drawHeading(0, m_panes[0].isLive ? "point at a patch" : "");
        drawHeading(1, "best match " + tiles::cosineText(map.values[best]));
        if (m_panes[0].hasColourBar)
            drawFlatBar(m_panes[0], m_foot, scale, "cosine with the chosen token", tiles::cosineText);
        if (!m_panes[0].isLive)
            return;
        const auto preview = [frame = m_frames[0]](QPointF point) {
            const auto patch = frame.patchAt(point);
            return patch ? Hover{.place = placeOf(frame.geometry, *patch), .previews = true} : Hover();
        };
        m_figure.group().hotspots.push_back({m_frames[0].rect, preview, pinPatch(m_frames[0])});
        addBestMatchHotspot(1);
    }

    void drawMutual() const
    {
        const std::vector<Match> pairs = mutualMatchesOf(m_first, m_second);
        const int shown = std::min(mutualMatchesShown, int(pairs.size()));
        for (const int side : {0, 1}) {
            drawInput(m_panes[side], m_frames[side], m_panes[side].input.run->spec.experiments);
            if (m_first.spec.grid)
                drawGrid(m_figure, m_frames[side]);
            drawHeading(side, {});
        }
        for (int i = shown - 1; i >= 0; --i) // Hues a golden angle apart tell neighbouring lines from each other.
            drawMatchLine(m_figure, patchRectAt(m_frames[0], pairs[i].first), patchRectAt(m_frames[1], pairs[i].second),
                          QColor::fromHsv((190 + 137 * i) % 360, 170, 255));
        if (m_panes[0].hasColourBar)
            m_figure.text(m_foot.center(),
                          pairs.empty()
                              ? "No two patches are each other's best match"
                              : QString("The strongest %1 of %2, with cosines from %3 to %4")
                                    .arg(shown)
                                    .arg(countText(std::ssize(pairs)), tiles::cosineText(pairs[shown - 1].cosine),
                                         tiles::cosineText(pairs[0].cosine)),
                          m_panes[0].muted(), Align::Centre, m_foot.width());
        for (int side = 0; side < 2 && m_panes[0].isLive; ++side)
            addBestMatchHotspot(side);
    }

private:
    void drawHeading(int side, const QString& note) const
    {
        const Pane& pane = m_panes[side];
        const QRectF& rect = m_frames[side].rect;
        const double y = rect.top() - pairHeading / 2;
        const double taken =
            m_figure.text({rect.right(), y}, rect.width() > 200 ? note : QString(), pane.muted(14), Align::Right);
        m_figure.text({rect.left(), y}, isolated(photoTitle(pane.input.run->spec.photo.name)), pane.strong(14),
                      Align::Left, rect.width() - taken - 10);
    }

    /// Pointing at a patch of that side joins it to its best match, and a click pins the first photo's end.
    void addBestMatchHotspot(int side) const
    {
        const auto matchAt = [side, frames = m_frames, matches = matchesOf(m_first, m_second)](QPointF point) {
            const auto patch = frames[side].patchAt(point);
            const std::vector<Match>& best = side == 0 ? matches->ofFirst : matches->ofSecond;
            return patch ? std::optional(best[frames[side].geometry.grid().index(*patch)]) : std::nullopt;
        };
        const auto readOut = tiles::readOut(m_panes[side].input, m_frames[side], [](Hover&, int) {});
        const auto hover = [=, frames = m_frames](QPointF point) {
            Hover result = readOut(point);
            if (const auto match = matchAt(point)) {
                result.place.reset(); // The same place in the other photo means nothing here.
                result.value = tiles::cosineText(match->cosine);
                result.note = "cosine with its best match";
                result.marks = [frames, pair = *match](Figure& overlay) {
                    drawMatchLine(overlay, patchRectAt(frames[0], pair.first), patchRectAt(frames[1], pair.second),
                                  mark::hover);
                };
            }
            return result;
        };
        const auto pin = [=, geometry = m_first.geometry()](Scene& scene, QPointF point) {
            if (const auto match = matchAt(point)) {
                scene.figure.query = Query::at(placeOf(geometry, geometry.grid().patch(match->first)));
                scene.figure.mutual = false;
            }
        };
        m_figure.group().hotspots.push_back({m_frames[side].rect, hover, pin});
    }

    std::array<Pane, 2> m_panes;
    Figure& m_figure;
    const ViewInput& m_first;
    const ViewInput& m_second;
    std::array<PhotoFrame, 2> m_frames;
    QRectF m_foot;
};

void drawWithoutSecondPhoto(const Pane& pane, const QRectF& area)
{
    const auto rects = placePair(tiles::aspect(pane.input), std::max(1.0, tiles::aspect(pane.input)), area);
    drawInput(pane, tiles::frame(pane.input, rects[0]), pane.input.run->spec.experiments);
    drawNotice(pane, rects[1],
               pane.isLive ? "Open a second photo, to match its patches with these." : "There is no second photo.");
    if (!pane.isLive)
        pane.input.access.warn(
            {{"", "The matches view has no second photo.", "Choose one under Compare, or give --compare-photo."}});
}

class MatchesView : public View {
public:
    MatchesView()
        : View({.name = "matches",
                .label = "Matches",
                .page = Page::Model,
                .settings = {setting::layer, setting::query, setting::mutual, setting::look, setting::colourMap,
                             setting::opacity, setting::grid},
                .mainControls = {setting::mutual, setting::opacity},
                .axis = layerAxis(),
                .pairsPhotos = true})
    {
    }

    Selection defaults(CacheAccess& access, const std::shared_ptr<const Run>& run,
                       const FigureSpec& spec) const override
    {
        Selection at = View::defaults(access, run, spec);
        if (spec.query.kind != Query::Kind::Auto)
            return at;
        at.hidesHighNorm = true;
        at.token = run->geometry.token(centralPeak(
            suitsLastLayer(run->shape()) ? analyses::attention({access, run, spec, at}, at.layer, std::nullopt)
                                         : rolloutOf(access, run, at.token, {.lastLayer = at.layer})));
        return at;
    }

    Caption caption(const ViewInput& input) const override
    {
        const QString layer = QString("after layer %1").arg(input.at.layer + 1);
        const QString caveat = "Every patch has a best match, even in a photo that holds nothing like it.";
        if (input.spec.mutual)
            return {"Mutual matches", layer,
                    "Each line joins two patches whose tokens are each other's best match, high-norm tokens aside.",
                    caveat};
        return {"Matches",
                {"of " + tokenName(input.geometry(), input.at.token), layer},
                "The second photo is bright where its tokens are like the chosen one of the first, and its best match "
                "is outlined.",
                caveat};
    }

    void draw(const Pane& pane, const QRectF& area) const override
    {
        if (pane.input.pairedPhoto.isEmpty())
            return drawWithoutSecondPhoto(pane, area);
        const ViewInput second = pairedInput(pane.input);
        pane.figure.startGroup(area);
        const PhotoPair pair(pane, second, area);
        pane.input.spec.mutual ? pair.drawMutual() : pair.drawLikeness();
        pane.figure.startGroup();
    }

    double heightFor(const ViewInput& input, double width) const override
    {
        const double second = tiles::aspect(input.pairedPhoto.isEmpty() ? input : pairedInput(input));
        const double stacked = std::ceil(width / tiles::aspect(input) + width / second);
        return std::min(stacked, 1.6 * width) + 2 * pairHeading + pairGap / 2 + pairFoot;
    }

    RawValues values(const ViewInput& input) const override
    {
        if (input.pairedPhoto.isEmpty())
            throw makeError(Error::Code::Usage, {}, "Matches need a second photo.", "Name one with --compare-photo.");
        const ViewInput second = pairedInput(input);
        const Grid grid = second.geometry().grid();
        if (!input.spec.mutual)
            return {{"row", "column"}, {grid.rows, grid.columns}, likenessOf(input, second).values};
        RawValues raw{{"pair", "field"}, {0, 5}};
        for (const Match& pair : mutualMatchesOf(input, second)) {
            for (const Patch patch : {input.geometry().grid().patch(pair.first), grid.patch(pair.second)})
                raw.values.insert(raw.values.end(), {float(patch.row + 1), float(patch.column + 1)});
            raw.values.push_back(pair.cosine);
            ++raw.shape[0];
        }
        return raw;
    }
};

} // namespace

const View& matchesView()
{
    static const MatchesView view;
    return view;
}

} // namespace vitrine

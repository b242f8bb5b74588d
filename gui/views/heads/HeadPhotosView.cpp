#include "gui/draw/Marks.h"
#include "gui/views/Analyses.h"
#include "gui/views/HeadWords.h"
#include "gui/views/MapView.h"
#include "gui/views/PhotoSet.h"
#include "gui/views/parts/Pointer.h"

#include <cmath>

namespace vitrine {
namespace {

constexpr double headButtonsHeight = 40;
constexpr double headPhotosFoot = 10 + flatBarHeight + 18;

/// The selected head on one photo.
struct HeadOnPhoto {
    ViewInput input;
    PatchMap map;
    ColourScale scale;
};

/// Nothing while its run is deferred. A patch that the user chose stands for the same place on every photo.
std::optional<HeadOnPhoto> headOnPhoto(const ViewInput& own, const RunSpec& spec)
{
    const auto run = tryGetRun(own.access, spec);
    if (!run)
        return std::nullopt;
    FigureSpec figure = own.spec;
    if (own.at.patch && figure.query.isPinned())
        figure.query = Query::at(placeOf(own.geometry(), *own.at.patch));
    try {
        const ViewInput input{
            own.access, run, figure,
            applyChoices(analyses::headDefaults(own.access, run, figure), figure, *run, OutOfRange::Clamp), spec};
        const PatchMap map = analyses::attention(input, own.at.layer, own.at.headId().head);
        return HeadOnPhoto{input, map, colourScale(map, figure.look, figure.colourMap)};
    } catch (const Pending&) { // The other photos are drawn meanwhile.
        return std::nullopt;
    }
}

void drawHeadButtons(const Pane& pane, const QRectF& row)
{
    const Theme& colours = pane.colours;
    const int heads = pane.input.run->shape().heads;
    const double pitch = std::min(40.0, std::floor((row.width() - 46) / heads));
    const double left = std::round(row.center().x() - (heads * pitch - 46) / 2);
    pane.figure.text({left - 10, row.center().y()}, "Head", pane.muted(14), Align::Right);
    pane.figure.box({left, row.top(), heads * pitch, row.height()}, 6, colours.field);
    for (int head = 0; head < heads; ++head) {
        const QRectF cell(left + head * pitch, row.top(), pitch, row.height());
        const bool isChosen = head == pane.input.at.headId().head;
        if (isChosen)
            pane.figure.box(cell, 6, colours.accent);
        if (isChosen || pitch >= 20)
            pane.figure.text(cell.center(), QString::number(head + 1),
                             {14, isChosen ? colours.onAccent : colours.text, QFont::Medium}, Align::Centre);
        pane.figure.group().hotspots.push_back(
            {cell, nullptr, [head](Scene& scene, QPointF) { scene.figure.head = head + 1; }});
    }
}

void drawHeadOnPhoto(const Pane& outer, const HeadOnPhoto& photo, const QRectF& rect)
{
    const ViewInput& input = photo.input;
    const Pane pane = outer.with(input);
    const PhotoFrame frame{rect, input.geometry(), PhotoFrame::Extent::Seen};
    drawMap(pane, frame, photo.map, photo.scale, 6);
    if (input.at.patch)
        drawMarker(pane.figure, frame.patchRect(*input.at.patch), mark::query);
    if (!pane.isLive)
        return;
    const auto readOut = patchReadOut(input, frame, photo.map, photo.map.hidden);
    const auto hover = [=, previews = input.at.patch.has_value()](QPointF point) {
        Hover result = readOut(point);
        return previews ? Hover{.place = result.place, .previews = true} : result;
    };
    pane.figure.group().hotspots.push_back({rect, hover, pinPatch(frame)});
}

class HeadPhotosView : public View {
public:
    HeadPhotosView()
        : View({.name = "head-photos",
                .label = "All photos",
                .page = Page::Heads,
                .settings = mapSettings({setting::layer, setting::head, setting::query, setting::direction,
                                         setting::sharedScale, setting::otherPhotos}),
                .mainControls = {setting::query, setting::direction, setting::opacity},
                .axis = layerAxis(),
                .showsSingleHeads = true,
                .showsAllPhotos = true})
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
        const bool eachHasOwn = input.at.patch && !input.spec.query.isPinned();
        return {
            "One head on " + photoSetText(input),
            {QString("layer %1").arg(input.at.layer + 1), QString("head %1").arg(input.at.headId().head + 1),
             eachHasOwn ? (looksAt(input) ? "from" : "towards") + QString(" a patch on each subject")
                        : queryPhrase(input)},
            QString("Each tile is the same head on one photo, %1: %2.")
                .arg(input.spec.sharedScale ? "on one shared scale" : "scaled to its own peak", readingClause(input)),
            "A few photos can refute a guess about a head, but cannot prove one."};
    }

    void draw(const Pane& pane, const QRectF& area) const override
    {
        const ViewInput& input = pane.input;
        std::vector<std::optional<HeadOnPhoto>> photos;
        std::vector<double> aspects;
        std::optional<ColourScale> shared;
        bool hasCrosses = false;
        for (const RunSpec& spec : photoSetOf(input)) {
            const auto planned = tryPlanRun(input.access, spec);
            aspects.push_back(planned ? PhotoFrame::aspect(planned->geometry, PhotoFrame::Extent::Seen) : 1);
            if (const auto& photo = photos.emplace_back(headOnPhoto(input, spec))) {
                shared = sharedScale(shared.value_or(photo->scale), photo->scale);
                hasCrosses |= std::ranges::count(photo->map.hidden, true) > 0;
            }
        }
        if (!shared)
            throw Pending();

        if (pane.isLive)
            drawHeadButtons(pane, {area.topLeft(), QSizeF(area.width(), headButtonsHeight - 12)});
        const QRectF space =
            area.adjusted(0, pane.isLive ? headButtonsHeight : 0, 0, pane.hasColourBar ? -headPhotosFoot : 0);
        pane.figure.startGroup(space);
        const std::vector<QRectF> rects = arrangePhotoSet(pane, space, aspects);
        for (std::size_t i = 0; i < rects.size(); ++i) {
            std::optional<HeadOnPhoto>& photo = photos[i];
            if (!photo) {
                pane.figure.box(rects[i], 6, pane.colours.field);
                continue;
            }
            if (input.spec.sharedScale)
                photo->scale = *shared;
            drawHeadOnPhoto(pane, *photo, rects[i]);
        }
        pane.figure.startGroup();
        if (pane.hasColourBar)
            drawFoot(pane,
                     {area.left(), rects.back().bottom() + photoNameHeight + 10, area.width(), headPhotosFoot - 10},
                     *shared,
                     hasCrosses                          ? crossesKey(area.width())
                     : pane.isLive && photos.size() == 1 ? "Open more photos to see this head on them too"
                                                         : "");
    }

    double heightFor(const ViewInput& input, double width) const override
    {
        return photoSetHeight(int(photoSetOf(input).size()),
                              PhotoFrame::aspect(input.geometry(), PhotoFrame::Extent::Seen), width) +
               headPhotosFoot;
    }

    RawValues values(const ViewInput& input) const override
    {
        const Grid grid = input.geometry().grid();
        RawValues raw{{"photo", "row", "column"}, {0, grid.rows, grid.columns}};
        for (const RunSpec& spec : photoSetOf(input)) {
            const auto photo = headOnPhoto(input, spec);
            if (!photo)
                throw Pending();
            requireOneGrid(input, photo->map.grid);
            raw.values.insert(raw.values.end(), photo->map.values.begin(), photo->map.values.end());
            ++raw.shape[0];
        }
        return raw;
    }

private:
    static void drawFoot(const Pane& pane, const QRectF& foot, const ColourScale& shared, const QString& note)
    {
        const double width = std::min(foot.width(), 420.0);
        const QRectF bar(std::round(foot.center().x() - width / 2), foot.top(), width, 0);
        if (pane.input.spec.sharedScale)
            drawFlatBar(pane, bar, shared, attentionLabel(pane.input), shareText);
        else
            drawFlatBar(pane, bar, {.colours = shared.colours}, attentionLabel(pane.input),
                        [](double value) { return QString(value > 0 ? "its peak" : "low"); });
        pane.figure.text({foot.center().x(), foot.bottom() - 9}, note, pane.muted(), Align::Centre, foot.width());
    }
};

} // namespace

const View& headPhotosView()
{
    static const HeadPhotosView view;
    return view;
}

} // namespace vitrine

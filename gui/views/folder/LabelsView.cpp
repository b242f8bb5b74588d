#include "gui/draw/Card.h"
#include "gui/engine/folder/LabelCheck.h"
#include "gui/views/folder/FolderTiles.h"
#include "gui/views/folder/FolderView.h"

#include <QMap>
#include <span>

namespace vitrine {
namespace {

/// Returns null until the survey is done.
std::shared_ptr<const LabelCheck> labelCheckOf(CacheAccess& access, const FolderRun& run)
{
    const auto survey = surveyOf(access, run);
    return survey->status().isDone ? passOf<LabelCheck>(access, cacheKey("labels", run.key), run, survey) : nullptr;
}

void drawDoubts(const Pane& pane, const QRectF& area, const FolderRun& run, const std::vector<DoubtedLabel>& doubts)
{
    const Folder& folder = *run.folder;
    const auto isOutvoted = [&](const DoubtedLabel& doubt) { return doubt.likeliest != folder.labelOf[doubt.photo]; };
    const auto outvoted = std::ranges::count_if(doubts, isOutvoted);
    const GalleryPlan plan(area.adjusted(0, 28, 0, 0), int(doubts.size()), pane.input.spec.firstShown);
    pane.figure.text({area.left(), area.top() + 11},
                     doubts.empty() ? "No class has two photos, so no label can be judged."
                                    : plan.rangeText() + ". Another label is likelier for " +
                                          (outvoted == 0 ? "none" : countText(outvoted)) + '.',
                     pane.plain(13, QFont::Medium), Align::Left, area.width());

    const FolderTiles tiles(pane, run, plan.tile(0).width());
    const auto classOf = [&](int label) { return run.truths.empty() ? -1 : run.truths[label]; };
    std::vector<GalleryItem> items;
    std::vector<TileOrder> orders;
    for (const DoubtedLabel& doubt : std::span(doubts).subspan(plan.first, plan.count)) {
        const QString& photo = folder.photos[doubt.photo];
        const int label = folder.labelOf[doubt.photo];
        items.push_back({photoTitle(photo), folder.labels[label],
                         isOutvoted(doubt) ? isolated(folder.labels[doubt.likeliest]) + '?' : QString(),
                         QString("doubt %1%").arg(qRound(100 * doubt.doubt)), isOutvoted(doubt),
                         photoOpener(run, photo, {classOf(doubt.likeliest), classOf(label)})});
        orders.push_back(tiles.whole(photo));
    }
    drawGallery(pane, plan, items, tilesFor(pane.input.access, orders));
}

void drawCopies(const Pane& pane, const QRectF& card, const FolderRun& run, const std::vector<CopiedPhoto>& copies)
{
    constexpr double side = 52;
    const Folder& folder = *run.folder;
    const QRectF inside = drawCard(pane, card);
    pane.figure.text({inside.left(), inside.top() + 7}, countText(std::ssize(copies), "copy", "copies") + " elsewhere",
                     pane.strong(14), Align::Left, inside.width());
    const int count = std::clamp(int((inside.height() - 44) / (side + 8)), 0, int(copies.size()));
    const FolderTiles maker(pane, run, side);
    std::vector<TileOrder> orders;
    for (const CopiedPhoto& copy : std::span(copies).first(count))
        orders.push_back(maker.whole(folder.photos[copy.photo]));
    const std::vector<PhotoTile> tiles = tilesFor(pane.input.access, orders);
    const auto place = [](const QString& split, const QString& label) {
        return (split.isEmpty() ? "" : isolated(split) + " / ") + isolated(label);
    };
    for (int i = 0; i < count; ++i) {
        const CopiedPhoto& copy = copies[i];
        const QRectF rect(inside.left(), inside.top() + 26 + i * (side + 8), side, side);
        const double x = rect.right() + 8;
        drawTile(pane, rect, tiles[i]);
        pane.figure.text({x, rect.top() + 17},
                         place(folder.data.chosen.name, folder.labels[folder.labelOf[copy.photo]]), pane.plain(12),
                         Align::Left, inside.right() - x);
        pane.figure.text({x, rect.top() + 35}, "= " + place(copy.split, copy.label),
                         {12, pane.colours.error, QFont::Medium}, Align::Left, inside.right() - x);
        addTileHotspot(pane, rect,
                       {.heading = photoTitle(folder.photos[copy.photo]),
                        .value = "The same pixels",
                        .note = "as " + photoTitle(copy.other)},
                       photoOpener(run, folder.photos[copy.photo], {}));
    }
    if (count < std::ssize(copies))
        pane.figure.text({inside.left(), inside.bottom() - 7}, "A CSV lists them all.", pane.muted(12), Align::Left,
                         inside.width());
}

class LabelsView : public FolderView {
public:
    LabelsView()
        : FolderView(
              {.name = "labels", .label = "Labels", .settings = {setting::firstShown}, .ignoresExperiments = true})
    {
    }

    QString whyUnavailable(const ViewInput& input) const override
    {
        return folderOf(input.access, input.spec)->labels.size() < 2
                   ? "Labels can be checked in a folder of two classes or more, each in a subfolder or named in a "
                     "table."
                   : "";
    }

    Caption caption(const ViewInput& input) const override
    {
        const auto folder = folderOf(input.access, input.spec);
        return {"Doubted labels",
                {folderPhrases(*folder), "most doubted first"},
                "Doubt is how unlikely a label is to a linear head that learnt from the other photos. Copies in other "
                "splits or under other labels are listed too.",
                "A hard photo is doubted like a wrong label, and only copies with the very same pixels are found."};
    }

    void draw(const Pane& pane, const QRectF& area) const override
    {
        const FolderRun run = folderRunOf(pane.input);
        const auto check = labelCheckOf(pane.input.access, run);
        const Pass::Status status = check ? check->status() : surveyOf(pane.input.access, run)->status();
        const QRectF rest = drawProgress(pane, area, status);
        const std::vector<DoubtedLabel> doubts = check ? check->doubts() : std::vector<DoubtedLabel>();
        if (!check || (doubts.empty() && !status.isDone))
            return drawNotice(pane, rest, "Each label is judged by the other photos, once all have been run.");
        const std::vector<CopiedPhoto> copies = check->copies();
        if (copies.empty())
            return drawDoubts(pane, rest, run, doubts);
        const auto [photos, card] = partArea(rest, std::clamp(0.25 * rest.width(), 190.0, 300.0), 200);
        drawDoubts(pane, photos, run, doubts);
        drawCopies(pane, card, run, copies);
    }

    RawValues values(const ViewInput& input) const override
    {
        const FolderRun run = folderRunOf(input);
        const Folder& folder = *run.folder;
        const auto check = labelCheckOf(input.access, run);
        QMap<int, QStringList> copies;
        for (const CopiedPhoto& copy : check->copies())
            copies[copy.photo] << copy.other;
        RawValues table = emptyTable({"image", "label", "likeliest", "copies", "doubt"}, 1);
        const auto add = [&](int photo, const HeldOut& doubt) {
            addRow(table,
                   {folder.photos[photo], folder.labels[folder.labelOf[photo]], folder.labels.value(doubt.likeliest),
                    copies.take(photo).join('\n')},
                   {doubt.doubt});
        };
        for (const DoubtedLabel& doubt : check->doubts())
            add(doubt.photo, doubt);
        for (const int photo : copies.keys())
            add(photo, {});
        return table;
    }
};

} // namespace

const View& labelsView()
{
    static const LabelsView view;
    return view;
}

} // namespace vitrine

#include "core/model/Trace.h"
#include "gui/draw/Card.h"
#include "gui/engine/folder/Survey.h"
#include "gui/views/Analyses.h"
#include "gui/views/folder/FolderTiles.h"
#include "gui/views/folder/FolderView.h"
#include "gui/views/folder/JudgedPhotos.h"

namespace vitrine {
namespace {

std::vector<PhotoTile> galleryTiles(const Pane& pane, const FolderRun& run, const std::vector<Judgements::Entry>& shown,
                                    double side)
{
    const FolderTiles orders(pane, run, side);
    const std::vector<Method>& methods = pane.input.spec.methods;
    std::vector<TileOrder> plain;
    std::vector<TileOrder> mapped;
    for (const Judgements::Entry& entry : shown) {
        const QString& photo = run.folder->photos[entry.photo];
        plain.push_back(orders.whole(photo));
        if (!methods.empty()) // A yes-or-no model's "no" has the map of its one output.
            mapped.push_back(orders.withMap(photo, run.model->shape.classes > 0 ? methods[0] : Method::Rollout,
                                            std::min(entry.guess, run.model->shape.classes - 1)));
    }
    // Each photo stands in for its map until that is made, which is once the folder has been run.
    std::vector<PhotoTile> tiles = tilesFor(pane.input.access, plain);
    const std::vector<PhotoTile> maps = tilesFor(pane.input.access, mapped, false);
    for (std::size_t i = 0; i < maps.size(); ++i)
        if (!maps[i].image.isNull())
            tiles[i] = maps[i];
    return tiles;
}

void drawAnswersCard(const Pane& pane, const QRectF& card, const Judgements& all, const QString& caution)
{
    QRectF inside = drawCard(pane, card);
    const int count = int(all.entries.size());
    if (all.isGraded() && count > 0) {
        const Estimate accuracy = estimateShare(all.rightCount(), count);
        const double x =
            inside.left() + 12 +
            pane.figure.text({inside.left(), inside.top() + 11}, accuracyText(accuracy.value), pane.strong(24));
        pane.figure.text({x, inside.top() + 13}, countText(all.rightCount()) + " of " + countText(count) + " right",
                         pane.plain(13, QFont::Medium), Align::Left, inside.right() - x);
        pane.figure.text({inside.left(), inside.top() + 35}, intervalText(accuracy), pane.muted(12), Align::Left,
                         inside.width());
        inside.setTop(inside.top() + 52);
        if (!caution.isEmpty() && inside.height() > 220) {
            const QStringList lines = wrapped(caution, pane.muted(12), inside.width(), 3);
            inside.setTop(inside.top() + 4 +
                          pane.figure.lines(inside.topLeft() - QPointF(0, 8), lines, pane.muted(12)));
        }
    } else {
        const bool answers = !all.classes.isEmpty() && all.scoring != Scoring::Raw;
        pane.figure.text({inside.left(), inside.top() + 7}, answers ? "The commonest answers" : "Labels",
                         pane.strong(14), Align::Left, inside.width());
        inside.setTop(inside.top() + 24);
        if (answers && !all.labels.isEmpty() && !all.isGraded())
            inside.setTop(inside.top() + 8 +
                          pane.figure.lines(inside.topLeft(),
                                            wrapped("These labels are not the model's classes, so no answer is right "
                                                    "or wrong. Teach it the classes.",
                                                    pane.muted(), inside.width(), 4),
                                            pane.muted()));
    }
    drawConfusion(pane, inside, all, pane.input.spec);
}

class GalleryView : public FolderView {
public:
    GalleryView()
        : FolderView({.name = "gallery",
                      .label = "Photos",
                      .settings = {setting::photoOrder, setting::photoFilter, setting::labelled, setting::predicted,
                                   setting::methods, setting::firstShown},
                      .mainControls = {setting::photoOrder, setting::photoFilter, setting::methods},
                      .controlsHeading = "Gallery",
                      .followsOne = true})
    {
    }

    QString whyUnavailable(const ViewInput& input) const override { return analyses::whyMethodFails(input); }

    Caption caption(const ViewInput& input) const override
    {
        const FolderRun run = folderRunOf(input);
        const bool hasClasses = run.model->shape.classes > 0;
        const QStringList orders{!run.truths.empty() ? "mistakes first"
                                 : hasClasses        ? "least sure first"
                                                     : "",
                                 hasClasses ? "least sure first" : "", "by class",
                                 "most like " + isolated(photoTitle(input.run->spec.photo.name)) + " first"};
        const std::vector<Method>& methods = input.spec.methods;
        return {"Photos",
                {folderPhrases(*run.folder), orders[int(input.spec.photoOrder)],
                 methods.empty() ? "" : "with " + methodName(hasClasses ? methods[0] : Method::Rollout)},
                hasClasses ? "Each photo has its label, if any, and the model's answer."
                           : "This model has no classes, so the photos have no answers.",
                "Photos that the model was taught or trained on flatter it, and a label can be wrong too."};
    }

    void draw(const Pane& pane, const QRectF& area) const override
    {
        const FolderRun run = folderRunOf(pane.input);
        const auto survey = surveyOf(pane.input.access, run);
        QRectF rest = drawProgress(pane, area, survey->status());
        const Judgements all = survey->judgements();
        if (!all.labels.isEmpty() || (!all.classes.isEmpty() && all.scoring != Scoring::Raw)) {
            const auto [photos, card] = partArea(rest, std::clamp(0.34 * rest.width(), 250.0, 460.0), 220);
            drawAnswersCard(pane, card, all, learntFromCaution(run));
            rest = photos;
        }
        GallerySource source{[&](const auto& shown, double side) { return galleryTiles(pane, run, shown, side); },
                             [&](const Judgements::Entry& entry) {
                                 return photoOpener(run, all.photos[entry.photo],
                                                    {entry.guess, all.isGraded() ? all.truths[entry.label] : -1});
                             },
                             likenessOf(pane.input, *survey)};
        drawJudgedPhotos(pane, rest, all, pane.input.spec, source);
    }

    RawValues values(const ViewInput& input) const override
    {
        const auto survey = surveyOf(input.access, folderRunOf(input));
        const Judgements all = survey->judgements();
        std::vector<Judgements::Entry> chosen = all.filtered(input.spec);
        all.sortPart(chosen, 0, int(chosen.size()), input.spec.photoOrder, likenessOf(input, *survey));
        RawValues table = emptyTable({"image", "label", "predicted", "score", "label_score"}, 2);
        for (const Judgements::Entry& entry : chosen)
            addRow(table, {all.photos[entry.photo], all.labels.value(entry.label), all.classes.value(entry.guess)},
                   {entry.score, entry.labelScore});
        return table;
    }

private:
    static std::vector<float> likenessOf(const ViewInput& input, const Survey& survey)
    {
        return input.spec.photoOrder == PhotoOrder::Likeness ? survey.likenessTo(input.trace().output().features)
                                                             : std::vector<float>();
    }
};

} // namespace

const View& galleryView()
{
    static const GalleryView view;
    return view;
}

} // namespace vitrine

#include "gui/draw/Card.h"
#include "gui/draw/Chart.h"
#include "gui/draw/Marks.h"
#include "gui/engine/PhotoChanges.h"
#include "gui/engine/folder/Survey.h"
#include "gui/views/folder/FolderTiles.h"
#include "gui/views/folder/FolderView.h"
#include "gui/views/folder/JudgedPhotos.h"
#include "gui/views/parts/AlteredPhoto.h"
#include "gui/views/parts/MapPicture.h"
#include "gui/views/parts/Pointer.h"

#include <span>

namespace vitrine {
namespace {

/// A folder's answers without and with the experiment, for the photos that have been run both ways.
struct FolderTrial {
    FolderRun run; ///< With the experiment.
    Judgements before;
    Judgements after;
    Pass::Status status;

    explicit FolderTrial(const ViewInput& input) : run(planFolderRun(input.access, input.spec, input.asked))
    {
        // The two surveys run the photos in one order. The one that is behind goes on, so both fill in together.
        const FolderRun plainRun = folderRunOf(input);
        CacheAccess peeking(input.access.cache(), input.access.progress(), CacheAccess::Mode::Defer);
        const auto doneIn = [&](const FolderRun& each) {
            try {
                const Pass::Status own = surveyOf(peeking, each)->status();
                return own.isDone ? each.folder->photos.size() : own.done;
            } catch (const Pending&) {
                return qsizetype(-1);
            }
        };
        const bool isPlainBehind = doneIn(plainRun) < doneIn(run);
        const auto behind = surveyOf(input.access, isPlainBehind ? plainRun : run);
        const auto ahead = surveyOf(input.access, isPlainBehind ? run : plainRun);
        status = behind->status();
        if (const auto more = ahead->status().secondsLeft; status.secondsLeft && more && ahead != behind)
            *status.secondsLeft += *more;
        before = (isPlainBehind ? behind : ahead)->judgements();
        after = (isPlainBehind ? ahead : behind)->judgements();

        std::vector<int> runs(before.photos.size());
        for (const Judgements* all : {&before, &after})
            for (const Judgements::Entry& entry : all->entries)
                ++runs[entry.photo];
        for (Judgements* all : {&before, &after})
            std::erase_if(all->entries, [&](const Judgements::Entry& entry) { return runs[entry.photo] < 2; });
    }

    int count() const { return int(after.entries.size()); }
    bool changes(int i) const { return before.entries[i].guess != after.entries[i].guess; }
};

struct TrialRow {
    QString name;
    int photos = 0;
    int rightBefore = 0;
    int rightAfter = 0;
};

/// All photos, and then each label, those that changed most first.
std::vector<TrialRow> trialRowsOf(const FolderTrial& trial)
{
    std::vector<TrialRow> rows{{"All"}};
    for (const QString& label : trial.before.labels)
        rows.push_back({label});
    for (int i = 0; i < trial.count(); ++i)
        for (TrialRow* row : {&rows[0], &rows[trial.before.entries[i].label + 1]}) {
            ++row->photos;
            row->rightBefore += int(!trial.before.isWrong(trial.before.entries[i]));
            row->rightAfter += int(!trial.after.isWrong(trial.after.entries[i]));
        }
    std::erase_if(rows, [](const TrialRow& row) { return row.photos == 0; });
    std::stable_sort(rows.begin() + 1, rows.end(), [](const TrialRow& a, const TrialRow& b) {
        return std::abs(a.rightAfter - a.rightBefore) > std::abs(b.rightAfter - b.rightBefore);
    });
    return rows;
}

/// Returns, for example: Accuracy changes by −12.0 points (95% interval −17.1 to −6.9)
QString changeText(const QString& what, const FolderTrial& trial,
                   const std::function<double(const Judgements&, const Judgements::Entry&)>& valueOf)
{
    std::vector<double> changes(trial.count());
    for (int i = 0; i < trial.count(); ++i)
        changes[i] =
            100 * (valueOf(trial.after, trial.after.entries[i]) - valueOf(trial.before, trial.before.entries[i]));
    const Estimate change = estimateMean(changes);
    const auto points = [](double value) {
        return std::abs(value) < 0.05 ? "0.0"
                                      : QString::asprintf("%+.1f", std::clamp(value, -100.0, 100.0)).replace('-', u'−');
    };
    return what + ": " + points(change.value) + " points (95% interval " + points(change.low) + " to " +
           points(change.high) + ')';
}

void drawAccuracies(const Pane& pane, const QRectF& area, const std::vector<TrialRow>& rows, bool hasExperiment)
{
    const int count = std::min(int((area.height() - 18) / 24), int(rows.size()));
    if (count < 1)
        return;
    const double pitch = std::floor(std::min(34.0, (area.height() - 18) / count));
    const double names = std::min(110.0, 0.22 * area.width());
    const Chart chart{{area.left() + names + 8, area.top(), area.width() - names - 140, count * pitch}, {}, {}};
    for (const double tick : {0.0, 0.5, 1.0}) {
        const double x = std::round(chart.at(tick, 0).x()) + 0.5;
        pane.figure.line({x, area.top()}, {x, chart.rect.bottom()}, pane.colours.line);
        if (tick != 0.5 || chart.rect.width() > 90)
            pane.figure.text({x, chart.rect.bottom() + 10}, Axis::probability().format(tick), pane.muted(12),
                             Align::Centre);
    }
    for (int i = 0; i < count; ++i) {
        const TrialRow& row = rows[i];
        const double y = area.top() + (i + 0.5) * pitch;
        const auto drawEstimate = [&](int right, double level, const QColor& colour) {
            const Estimate share = estimateShare(right, row.photos);
            pane.figure.line({chart.at(share.low, 0).x(), level}, {chart.at(share.high, 0).x(), level}, colour, 2);
            drawDot(pane.figure, {chart.at(share.value, 0).x(), level}, 3.5, colour, {});
            return accuracyText(share.value);
        };
        pane.figure.text({area.left(), y}, isolated(row.name), i == 0 ? pane.strong() : pane.plain(), Align::Left,
                         names);
        const QString after = drawEstimate(row.rightAfter, y + (hasExperiment ? 4 : 0), pane.colours.accent);
        pane.figure.text({area.right(), y}, after, {13, pane.colours.accent, QFont::DemiBold}, Align::Right);
        if (hasExperiment)
            pane.figure.text({area.right() - 54, y}, drawEstimate(row.rightBefore, y - 4, pane.colours.edge) + " →",
                             pane.muted(), Align::Right);
    }
}

void drawTrialCard(const Pane& pane, const QRectF& card, const FolderTrial& trial)
{
    const QRectF inside = drawCard(pane, card);
    if (trial.count() == 0)
        return;
    const bool hasExperiment = trial.run.spec.isExperiment();
    const bool isGraded = trial.before.isGraded();
    int same = 0;
    for (int i = 0; i < trial.count(); ++i)
        same += int(!trial.changes(i));
    const std::vector<TrialRow> rows = isGraded ? trialRowsOf(trial) : std::vector<TrialRow>();
    const auto accuracy = [&](int right) { return accuracyText(double(right) / trial.count()); };
    const QString headline = !isGraded ? accuracy(same) + " of the answers stay"
                             : hasExperiment
                                 ? "Accuracy " + accuracy(rows[0].rightBefore) + " → " + accuracy(rows[0].rightAfter)
                                 : "Accuracy " + accuracy(rows[0].rightAfter);
    pane.figure.text({inside.left(), inside.top() + 10}, headline, pane.strong(20), Align::Left, inside.width());

    QStringList facts{"No experiment is in force, so nothing changes."};
    if (hasExperiment && isGraded)
        facts = {changeText("Accuracy", trial,
                            [](const Judgements& all, const auto& entry) { return double(!all.isWrong(entry)); }),
                 changeText("The label's mean score", trial,
                            [](const Judgements&, const auto& entry) { return entry.labelScore; })};
    else if (hasExperiment)
        facts = {intervalText(estimateShare(same, trial.count())),
                 "No labels name the model's classes, so there is no accuracy."};
    if (isGraded && inside.height() > 190)
        facts << learntFromCaution(trial.run);
    double y = inside.top() + 28;
    for (const QString& fact : facts)
        y += pane.figure.lines({inside.left(), y}, wrapped(fact, pane.muted(), inside.width(), 2), pane.muted());
    drawAccuracies(pane, {QPointF(inside.left(), y + 8), inside.bottomRight()}, rows, hasExperiment);
}

/// The open photo under the experiment, to paint on.
void drawTrialExample(const Pane& pane, const QRectF& area)
{
    const ViewInput& input = pane.input;
    const auto planned = tryPlanRun(input.access, input.asked);
    if (!planned)
        throw Pending();
    const PhotoFrame frame{fitted(PhotoFrame::aspect(planned->geometry, PhotoFrame::Extent::Seen),
                                  area.adjusted(0, 0, 0, -22), Qt::AlignTop),
                           planned->geometry, PhotoFrame::Extent::Seen};
    drawInput({pane, input.access, planned->picture(), input.spec}, frame, input.asked.experiments);
    const Size size = planned->geometry.photo;
    if (const auto changes = tryGetPhotoChanges(input.access, input.asked);
        changes && changes->pasted && !changes->joined && !input.asked.experiments.shuffleSeed) {
        const QRectF place = changes->placeOn({size.width, size.height});
        drawMarker(pane.figure, frame.map({place.x(), place.y(), place.width(), place.height()}) & frame.rect,
                   mark::query);
    }
    pane.figure.group().hotspots.push_back(brushOn(frame, input.asked.experiments));
    pane.figure.text({frame.rect.center().x(), frame.rect.bottom() + 13},
                     pane.isLive ? "Paint here, for every photo" : "One photo, as an example", pane.muted(12),
                     Align::Centre, area.width());
}

void drawChangedAnswers(const Pane& pane, const QRectF& area, const FolderTrial& trial)
{
    std::vector<int> changed;
    for (int i = 0; i < trial.count(); ++i)
        if (trial.changes(i))
            changed.push_back(i);
    if (!trial.run.spec.isExperiment() || trial.count() == 0)
        return;
    const GalleryPlan plan(area.adjusted(0, 24, 0, 0), int(changed.size()), pane.input.spec.firstShown);
    pane.figure.text({area.left(), area.top() + 9},
                     changed.empty() ? "No answer changes." : plan.rangeText() + " whose answer changes",
                     pane.plain(13, QFont::Medium), Align::Left, area.width());
    const FolderTiles maker(pane, trial.run, plan.tile(0).width());
    std::vector<GalleryItem> items;
    std::vector<TileOrder> orders;
    for (const int i : std::span(changed).subspan(plan.first, plan.count)) {
        const Judgements::Entry& now = trial.after.entries[i];
        const QString& photo = trial.after.photos[now.photo];
        GalleryItem& item = items.emplace_back(galleryItemOf(trial.after, now));
        item.label = trial.before.classes[trial.before.entries[i].guess];
        item.answer = "→ " + isolated(trial.after.classes[now.guess]);
        item.open = photoOpener(trial.run, photo, {now.guess, trial.before.entries[i].guess});
        orders.push_back(maker.whole(photo));
    }
    drawGallery(pane, plan, items, tilesFor(pane.input.access, orders));
}

class FolderTestView : public FolderView {
public:
    FolderTestView()
        : FolderView({.name = "folder-test",
                      .label = "Test",
                      .settings = {setting::firstShown},
                      .controlsHeading = "Experiments",
                      .unsuitable = lacksProbabilities,
                      .panel = PageInfo::Panel::Experiments})
    {
    }

    RunSpec baseRun(RunSpec spec) const override { return spec.withoutExperiments(); }

    Caption caption(const ViewInput& input) const override
    {
        const QStringList phrases = experimentPhrases(input.asked);
        return {"Test",
                {folderPhrases(*folderOf(input.access, input.spec)),
                 phrases.isEmpty() ? Phrases("nothing is changed yet") : phrases},
                "Every photo is run without and with the experiment, and each line is a confidence interval.",
                "The model may never have met such changes in training, so any change can lower its accuracy."};
    }

    void draw(const Pane& pane, const QRectF& area) const override
    {
        const FolderTrial trial(pane.input);
        const QRectF rest = drawProgress(pane, area, trial.status);
        const double below = std::round(std::clamp(0.36 * rest.height(), 130.0, 330.0));
        const QRectF top = rest.adjusted(0, 0, 0, -below - 10);
        const auto [card, example] = partArea(top, std::min(0.28 * top.width(), top.height()), 150);
        drawTrialExample(pane, example);
        drawTrialCard(pane, card, trial);
        drawChangedAnswers(pane, rest.adjusted(0, rest.height() - below, 0, 0), trial);
    }

    RawValues values(const ViewInput& input) const override
    {
        const FolderTrial trial(input);
        const Judgements& all = trial.before;
        RawValues table = emptyTable({"image", "label", "predicted_before", "predicted_after", "score_before",
                                      "score_after", "label_score_before", "label_score_after"},
                                     4);
        for (int i = 0; i < trial.count(); ++i) {
            const Judgements::Entry& before = all.entries[i];
            const Judgements::Entry& after = trial.after.entries[i];
            addRow(table,
                   {all.photos[before.photo], all.labels.value(before.label), all.classes[before.guess],
                    all.classes[after.guess]},
                   {before.score, after.score, before.labelScore, after.labelScore});
        }
        return table;
    }
};

} // namespace

const View& folderTestView()
{
    static const FolderTestView view;
    return view;
}

} // namespace vitrine

#include "gui/draw/Card.h"
#include "gui/engine/folder/Survey.h"
#include "gui/views/folder/FolderTiles.h"
#include "gui/views/folder/FolderView.h"
#include "gui/views/folder/MeanVotes.h"
#include "gui/views/parts/Pointer.h"

#include <map>
#include <span>

namespace vitrine {
namespace {

/// The map that the regions were found in.
QString mapName(const ViewInput& input)
{
    return input.run->shape().hasStages() ? "class map" : "relevance";
}

/// The class whose evidence is shown, among those of the folder.
struct EvidenceSubject {
    FolderRun run;
    std::optional<std::vector<int>> classOf; ///< Nothing until the model has answered.
    std::vector<int> classes;                ///< In the labels' order, or the commonest answer first.
    int chosen = 0;

    explicit EvidenceSubject(const ViewInput& input)
        : run(folderRunOf(input)), classOf(classOfEachPhoto(input.access, run))
    {
        std::vector<int> counts(run.model->shape.classes);
        for (const int each : classOf.value_or(std::vector<int>()))
            if (each >= 0 && each < std::ssize(counts) && counts[each]++ == 0)
                classes.push_back(each);
        if (run.truths.empty())
            std::ranges::stable_sort(classes, std::greater(), [&](int each) { return counts[each]; });
        chosen = input.spec.classCount() > 0 || classes.empty() ? input.at.classes[0] : classes[0];
    }

    std::shared_ptr<const EvidenceSearch> search(const ViewInput& input) const
    {
        return evidenceOf(input.access, run, classOf.value(), chosen, input.spec.sample);
    }
};

void drawClassButtons(const Pane& pane, QRectF row, const EvidenceSubject& subject)
{
    const QRectF more = drawButton(pane, row, Align::Right, "Class…", [](Scene&) {});
    pane.figure.group().hotspots.back() = {.rect = more, .choosesClass = 0};
    row.setRight(more.left() - 6);
    for (const int index : subject.classes) {
        const QString label = elided(pane.input.label(index), {13}, 130);
        if (textWidth(label, {13, {}, QFont::Medium}) + 21 > row.width())
            break;
        const auto choose = [index](Scene& scene) {
            scene.figure.classNames.clear();
            scene.figure.classIndices = {index};
        };
        row.setLeft(drawButton(pane, row, Align::Left, label, choose, index == subject.chosen).right() + 6);
    }
}

void drawEvidenceGroup(const Pane& pane, const QRectF& area, const FolderRun& run, const Evidence& evidence, int index,
                       int lines)
{
    const EvidenceGroup& group = evidence.groups[index];
    const double y = area.top() + 8;
    const bool isReliedOn = group.isReliedOn();
    const double taken = pane.figure.text(
        {area.right(), y}, group.verdict(),
        isReliedOn ? TextStyle{13, pane.colours.error, QFont::DemiBold} : pane.muted(), Align::Right, area.width() / 2);
    pane.figure.text({area.left(), y},
                     QString(area.width() < 520 ? "%1. In %2 of %3; %4"
                                                : "%1. In %2 of %3 photos, with %4 of the " + mapName(pane.input))
                         .arg(QString::number(index + 1), countText(group.photos), countText(evidence.photos.size()),
                              shareText(group.share)),
                     pane.strong(), Align::Left, area.width() - taken - 10);

    const double side = std::floor(std::clamp(area.height() - 32 - lines * lineHeight(pane.muted(12)), 8.0, 128.0));
    const int count = std::clamp(int((area.width() + 4) / (side + 4)), 1, int(group.regions.size()));
    const FolderTiles maker(pane, run, side);
    std::vector<TileOrder> orders;
    for (const EvidenceRegion& region : std::span(group.regions).first(count))
        orders.push_back(maker.around(evidence.photos[region.photo], region.patches));
    const std::vector<PhotoTile> tiles = tilesFor(pane.input.access, orders);
    for (int i = 0; i < count; ++i) {
        const QRectF rect(area.left() + i * (side + 4), area.top() + 20, side, side);
        const QString photo = evidence.photos[group.regions[i].photo];
        drawTile(pane, rect, tiles[i]);
        addTileHotspot(pane, rect,
                       {.heading = photoTitle(photo),
                        .value = shareText(group.regions[i].relevance) + " of its " + mapName(pane.input),
                        .note = "Click to paste it on every photo"},
                       [=, region = group.regions[i].surroundings](Scene& scene) {
                           scene.figure.view = folderTestView().name();
                           scene.run.setPaste({photo}, region);
                       });
    }
    pane.figure.lines({area.left(), area.top() + 23 + side},
                      wrapped(group.testsInWords(), pane.muted(12), area.width(), lines), pane.muted(12));
}

void drawEvidenceGroups(const Pane& pane, const QRectF& area, const FolderRun& run, const Evidence& evidence)
{
    const int lines = area.width() > 1000 ? 1 : area.width() > 510 ? 2 : area.width() > 350 ? 3 : 5;
    const int total = int(evidence.groups.size());
    const int fit = std::max(1, int(area.height() / (88 + 17 * lines)));
    const int first = std::clamp(pane.input.spec.firstShown - 1, 0, std::max(0, total - fit));
    const double pitch = std::floor(area.height() / std::min(fit, std::max(total, 2)));
    for (int row = 0; row < fit && first + row < total; ++row)
        drawEvidenceGroup(pane, {area.left(), area.top() + row * pitch, area.width() - 14, pitch}, run, evidence,
                          first + row, lines);
    addScrolling(pane, area, first, fit, total, 1);
}

class EvidenceView : public FolderView {
public:
    EvidenceView()
        : FolderView({.name = "evidence",
                      .label = "Evidence",
                      .settings = {setting::classNames, setting::classIndices, setting::sample, setting::firstShown},
                      .mainControls = {setting::sample},
                      .unsuitable = lacksProbabilities,
                      .followsOne = true,
                      .ignoresExperiments = true})
    {
    }

    QString whyUnavailable(const ViewInput& input) const override
    {
        return input.run->spec.inputSize.keepShape
                   ? "Evidence compares places, so it needs an input size that does not follow the photo's shape."
                   : "";
    }

    Caption caption(const ViewInput& input) const override
    {
        const EvidenceSubject subject(input);
        return {"Evidence",
                {Phrase{subject.classOf ? "for “" + input.label(subject.chosen) + "”" : "", Phrase::Role::Class},
                 folderPhrases(*subject.run.folder), subject.run.truths.empty() ? "by the model's answers" : ""},
                "Each row is one kind of region that the class's score may rest on. It is blanked, and pasted on other "
                "photos; a control blanks as much elsewhere, or pastes another part.",
                "Only those tests show reliance: a map can peak on a mark that changes no answer."};
    }

    void draw(const Pane& pane, const QRectF& area) const override
    {
        const EvidenceSubject subject(pane.input);
        if (!subject.classOf)
            return drawNotice(pane, drawProgress(pane, area, surveyOf(pane.input.access, subject.run)->status()),
                              "No labels name the model's classes, so its answers will sort the photos into classes.");
        const auto search = subject.search(pane.input);
        const Pass::Status status = search->status();
        const Evidence evidence = search->evidence();
        auto [groups, card] =
            partArea(drawProgress(pane, area, status), std::clamp(0.24 * area.width(), 190.0, 320.0), 200);
        drawMeanVotes(pane, card, evidence);
        if (pane.isLive) {
            drawClassButtons(pane, {groups.topLeft(), QSizeF(groups.width(), 26)}, subject);
            groups.setTop(groups.top() + 34);
        }
        if (!evidence.groups.empty())
            return drawEvidenceGroups(pane, groups, subject.run, evidence);
        drawNotice(pane, groups,
                   !evidence.isGrouped ? "The regions are grouped once the class's photos have been run."
                   : evidence.photos.size() < 2
                       ? "This class has " + countText(evidence.photos.size(), "photo", "photos") +
                             " here, and evidence is what several have in common."
                       : "No kind of region stands out in more than one photo.");
    }

    RawValues values(const ViewInput& input) const override
    {
        const PatchMap map = EvidenceSubject(input).search(input)->evidence().meanMap;
        if (map.values.empty())
            throw Error(Error::Code::Usage, {}, "This class has no photos here, and so no mean map.",
                        "Choose another.");
        return {{"row", "column"}, {map.grid.rows, map.grid.columns}, map.values};
    }
};

} // namespace

const View& evidenceView()
{
    static const EvidenceView view;
    return view;
}

} // namespace vitrine

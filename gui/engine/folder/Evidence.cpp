#include "gui/engine/folder/Evidence.h"

#include "core/analysis/Regions.h"
#include "core/analysis/TokenStatistics.h"
#include "gui/engine/folder/Survey.h"
#include "gui/scene/Text.h"

#include <QTransform>
#include <map>

namespace vitrine {
namespace {

constexpr int regionsOfAPhoto = 3;
constexpr double evidenceDistance = 0.55;
constexpr int mostEvidenceGroups = 5;
constexpr int mostOtherPhotos = 30;
constexpr double leastEvidenceEffect = 0.02;

EvidenceRegion regionOf(int photo, const std::vector<int>& patches, const InputGeometry& geometry, double relevance)
{
    QRectF box;
    for (const int index : patches) {
        const Region region = geometry.region(geometry.grid().patch(index));
        box |= QRectF(region.x, region.y, region.width, region.height);
    }
    const Region patch = geometry.region({});
    const QRect whole(0, 0, geometry.photo.width, geometry.photo.height);
    const QRectF around = box.adjusted(-patch.width / 2, -patch.height / 2, patch.width / 2, patch.height / 2) & whole;
    return {photo, box.toAlignedRect() & whole,
            QTransform::fromScale(1.0 / whole.width(), 1.0 / whole.height()).mapRect(around), relevance, patches};
}

std::map<int, std::vector<int>> patchesByPhoto(const EvidenceGroup& group)
{
    std::map<int, std::vector<int>> patches;
    for (const EvidenceRegion& region : group.regions)
        std::ranges::copy(region.patches, std::back_inserter(patches[region.photo]));
    return patches;
}

enum class TestOutcome { NoEffect, Unsure, Shown };

/// `sign` is the direction in which the test moves a score that rests on the regions.
TestOutcome outcomeOf(const std::optional<EvidenceTest>& test, int sign)
{
    if (!test ||
        std::min(sign * (test->after - test->before), sign * (test->after - test->control)) < leastEvidenceEffect)
        return TestOutcome::NoEffect;
    return (sign > 0 ? test->effect.low > 0 : test->effect.high < 0) ? TestOutcome::Shown : TestOutcome::Unsure;
}

/// The scores of one test, photo by photo.
struct EvidenceTrials {
    std::vector<double> before;
    std::vector<double> after;
    std::vector<double> control;

    void add(double untouched, const Vector& scores)
    {
        before.push_back(untouched);
        after.push_back(scores[0]);
        control.push_back(scores[1]);
    }

    std::optional<EvidenceTest> result() const
    {
        if (before.empty())
            return std::nullopt;
        std::vector<double> effects(after.size());
        std::ranges::transform(after, control, effects.begin(), std::minus());
        return EvidenceTest{estimateMean(before).value, estimateMean(after).value, estimateMean(control).value,
                            estimateMean(effects)};
    }
};

} // namespace

bool EvidenceGroup::isReliedOn() const
{
    return outcomeOf(blanked, -1) == TestOutcome::Shown || outcomeOf(pasted, 1) == TestOutcome::Shown;
}

QString EvidenceGroup::verdict() const
{
    const TestOutcome blanking = outcomeOf(blanked, -1);
    const TestOutcome pasting = outcomeOf(pasted, 1);
    if (isReliedOn())
        return blanking == pasting              ? "Relied on, by both tests"
               : blanking == TestOutcome::Shown ? "Relied on, by blanking"
                                                : "Relied on, by pasting";
    return !blanked                                             ? "Not tested yet"
           : std::max(blanking, pasting) == TestOutcome::Unsure ? "Too few photos to tell"
                                                                : "No reliance shown";
}

QString EvidenceGroup::testsInWords() const
{
    if (!blanked)
        return {};
    const auto percent = [](double score) { return QString::number(100 * score, 'f', 1) + '%'; };
    QString text = QString("Blanking it takes the score from %1 to %2 (control: %3)")
                       .arg(percent(blanked->before), percent(blanked->after), percent(blanked->control));
    if (pasted)
        text += QString(", and pasting it on other photos takes their score from %1 to %2 (control: %3)")
                    .arg(percent(pasted->before), percent(pasted->after), percent(pasted->control));
    return text + '.';
}

EvidenceSearch::EvidenceSearch(CacheAccess& waiting, const FolderRun& run, const std::vector<int>& classOf,
                               int classIndex, int sample)
    : Pass(run.folder->path), m_probes(waiting, run, classIndex), m_sample(sample)
{
    QStringList own;
    QStringList others;
    for (const int photo : run.folder->order)
        if (classOf[photo] == classIndex ? own.size() < sample : classOf[photo] >= 0 && others.size() < mostOtherPhotos)
            (classOf[photo] == classIndex ? own : others) << run.folder->photos[photo];
    add({"Looking at other photos", others, m_probes.looking(false),
         [=, this](int index, const FeatureStore::Record& record) { seeOther(others[index], record.features); }});
    add({"Finding regions", own, m_probes.looking(true),
         [=, this](int index, const FeatureStore::Record& record) { seeOwn(own[index], record.features); }, 2.5,
         [this](const Progress&) { groupRegions(); }});
}

void EvidenceSearch::addToMean(const ConstMatrixRef& tokens)
{
    if (m_tokenPhotos++ == 0)
        m_tokenTotal.setZero(tokens.rows(), tokens.cols());
    m_tokenTotal += tokens;
}

void EvidenceSearch::seeOther(const QString& path, const Vector& numbers)
{
    const EvidenceProbes::Sight sight = m_probes.sightOf(numbers);
    addToMean(sight.tokens);
    m_others << path;
    m_otherScores.push_back(sight.score);
}

void EvidenceSearch::seeOwn(const QString& path, const Vector& numbers)
{
    const EvidenceProbes::Sight sight = m_probes.sightOf(numbers);
    const int photo = int(m_scores.size());
    m_evidence.photos << path;
    m_scores.push_back(sight.score);
    // A mark that has a fixed place would be a part of its own class's mean, so other photos come first.
    if (m_others.size() < mostOtherPhotos / 3)
        addToMean(sight.tokens);

    PatchSet shown = sight.relevance.hidden;
    shown.flip();
    const float total = sight.relevance.sumOver(shown);
    std::vector<std::vector<int>> regions = peakRegions(sight.relevance);
    regions.resize(std::min<std::size_t>(regions.size(), regionsOfAPhoto));
    for (const std::vector<int>& patches : regions) {
        Vector& weights = m_weights.emplace_back(Vector::Zero(sight.tokens.rows())); // [N]
        for (const int index : patches)
            weights[index] = sight.relevance.values[index] / total;
        m_tokenSums.emplace_back(weights * sight.tokens);
        m_regions.push_back(regionOf(photo, patches, sight.geometry, weights.sum()));
    }

    const PatchMap& map = m_probes.hasVotes() ? sight.votes : sight.relevance;
    const std::vector<float> values = map.shown();
    const Eigen::Map<const Vector> own(values.data(), std::ssize(values));
    if (photo == 0) {
        m_evidence.meanMap = {.grid = map.grid, .values = std::vector<float>(values.size()), .kind = map.kind};
        m_evidence.headVotes.resize(m_probes.hasVotes() ? sight.headVotes.size() : 0);
    }
    Eigen::Map<Vector>(m_evidence.meanMap.values.data(), own.size()) += own / std::max(1e-30F, own.cwiseAbs().sum());
    std::ranges::transform(m_evidence.headVotes, sight.headVotes, m_evidence.headVotes.begin(), std::plus());
}

void EvidenceSearch::groupRegions()
{
    Matrix descriptions(m_regions.size(), widthHalfwayUp(m_probes.shape()));
    for (int i = 0; i < descriptions.rows(); ++i)
        descriptions.row(i) = m_tokenSums[i] - m_weights[i] * m_tokenTotal / float(m_tokenPhotos);
    std::vector<EvidenceGroup> groups;
    for (std::vector<int>& members : groupByLikeness(descriptions, evidenceDistance)) {
        // The most relevant regions are the large ones, which hold other things too. The most typical come first.
        Vector typical = Vector::Zero(descriptions.cols());
        for (const int member : members)
            typical += descriptions.row(member).normalized();
        std::ranges::stable_sort(members, std::greater(),
                                 [&](int member) { return descriptions.row(member).normalized().dot(typical); });
        EvidenceGroup group;
        for (const int member : members) {
            group.regions.push_back(m_regions[member]);
            group.share += m_regions[member].relevance / double(m_scores.size());
        }

        group.photos = int(patchesByPhoto(group).size());
        if (group.photos > 1)
            groups.push_back(std::move(group));
    }
    std::ranges::stable_sort(groups, std::greater(), &EvidenceGroup::share);
    groups.resize(std::min<std::size_t>(groups.size(), mostEvidenceGroups));
    for (int index = 0; index < std::ssize(groups); ++index)
        addTests(index, groups[index]);
    const auto lock = lockResults();
    m_evidence.groups = std::move(groups);
    m_evidence.isGrouped = true;
}

void EvidenceSearch::addTests(int index, const EvidenceGroup& group)
{
    const QStringList photos = m_evidence.photos;
    QStringList paths;
    std::vector<double> scores;
    std::vector<EvidenceProbes::Piece> blanks;
    for (const auto& [photo, patches] : patchesByPhoto(group)) {
        paths << photos[photo];
        scores.push_back(m_scores[photo]);
        blanks.push_back({photos[photo], patches});
    }
    std::vector<EvidenceProbes::Piece> pieces;
    while (std::ssize(pieces) < m_others.size()) {
        const EvidenceRegion& region = group.regions[pieces.size() % group.regions.size()];
        pieces.push_back({photos[region.photo], region.patches});
    }

    const auto blanked = std::make_shared<EvidenceTrials>();
    const auto pasted = std::make_shared<EvidenceTrials>();
    add({QString("Blanking group %1").arg(index + 1), paths, m_probes.blanking(blanks),
         [=](int i, const FeatureStore::Record& record) { blanked->add(scores[i], record.features); }, 2});
    add({QString("Pasting group %1").arg(index + 1), m_others, m_probes.pasting(pieces),
         [=, this](int i, const FeatureStore::Record& record) { pasted->add(m_otherScores[i], record.features); }, 2,
         [=, this](const Progress&) {
             const auto lock = lockResults();
             m_evidence.groups[index].blanked = blanked->result();
             m_evidence.groups[index].pasted = pasted->result();
         }});
}

Evidence EvidenceSearch::evidence() const
{
    const auto lock = lockResults();
    Evidence evidence = m_evidence;
    for (std::vector<float>* sums : {&evidence.meanMap.values, &evidence.headVotes})
        for (float& sum : *sums)
            sum /= float(evidence.photos.size());
    return evidence;
}

std::size_t EvidenceSearch::bytes() const
{
    return sizeof(float) * widthHalfwayUp(m_probes.shape()) * (1024 + 2 * regionsOfAPhoto * m_sample);
}

std::optional<std::vector<int>> classOfEachPhoto(CacheAccess& access, const FolderRun& run)
{
    std::vector<int> classOf = run.folder->labelOf;
    if (!run.truths.empty()) {
        for (int& each : classOf)
            each = run.truths[each];
        return classOf;
    }
    const auto survey = surveyOf(access, run);
    if (!survey->status().isDone)
        return std::nullopt;
    std::ranges::fill(classOf, -1);
    for (const Judgements::Entry& entry : survey->judgements().entries)
        classOf[entry.photo] = entry.guess;
    return classOf;
}

std::shared_ptr<const EvidenceSearch> evidenceOf(CacheAccess& access, const FolderRun& run,
                                                 const std::vector<int>& classOf, int classIndex, int sample)
{
    return passOf<EvidenceSearch>(access, cacheKey("evidence", run.readOutKey, classIndex, sample), run, classOf,
                                  classIndex, sample);
}

std::optional<Error> lacksProbabilities(const LoadedModel& model)
{
    if (model.shape.classes == 0 || model.shape.scoring != Scoring::Raw)
        return lacksClasses(model);
    return makeError(Error::Code::Model, model.title, "This model's outputs are quantities, and not classes.",
                     "Choose a classifier.");
}

} // namespace vitrine

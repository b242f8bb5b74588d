#include "gui/engine/folder/Evidence.h"

#include "core/analysis/Attention.h"
#include "core/analysis/Explanation.h"
#include "core/analysis/HighNorm.h"
#include "core/analysis/Regions.h"
#include "core/model/Backward.h"
#include "core/model/ExperimentHooks.h"
#include "gui/scene/Text.h"

#include <map>

namespace vitrine {
namespace {

constexpr int regionsOfAPhoto = 3;
constexpr double evidenceDistance = 0.55;
constexpr int mostEvidenceGroups = 5;
constexpr int mostOtherPhotos = 30;
constexpr double leastEvidenceEffect = 0.02;

/// The model with one output: the class's logit less the mean logit. What raises every class is no evidence.
Model withContrastHead(Model model, int classIndex)
{
    const Matrix weight = model.readout.head->weight(); // [C, F]
    const Matrix row = weight.row(classIndex) - float(weight.rows() > 1) * weight.colwise().mean();
    model.readout.head = Linear(row, Vector());
    return model;
}

QRect boxAround(const std::vector<int>& patches, const InputGeometry& geometry)
{
    QRectF box;
    for (const int index : patches) {
        const Region region = geometry.region(geometry.grid().patch(index));
        box |= QRectF(region.x, region.y, region.width, region.height);
    }
    return box.toAlignedRect() & QRect(0, 0, geometry.photo.width, geometry.photo.height);
}

class EvidenceFinder {
public:
    EvidenceFinder(CacheAccess& access, const LoadedModel& model, const RunSpec& spec, const EvidencePhotos& photos,
                   int classIndex)
        : m_access(access), m_model(*model.model), m_spec(spec), m_photos(photos.ofClass),
          m_others(photos.others.mid(0, mostOtherPhotos)), m_class(classIndex)
    {
    }

    std::vector<EvidenceGroup> find()
    {
        seeOthers();
        seeClass();
        Matrix descriptions(m_regions.size(), m_model.shape.width);
        for (int i = 0; i < descriptions.rows(); ++i)
            descriptions.row(i) = m_tokenSums[i] - m_weights[i] * m_tokenTotal / float(m_tokenPhotos);

        std::vector<EvidenceGroup> groups;
        for (const std::vector<int>& members : groupByLikeness(descriptions, evidenceDistance)) {
            EvidenceGroup group;
            for (const int member : members) {
                group.regions.push_back(m_regions[member]);
                group.share += m_regions[member].relevance / double(m_photos.size());
            }
            std::ranges::stable_sort(group.regions, std::greater(), &EvidenceRegion::relevance);
            group.photos = int(patchesByPhoto(group).size());
            if (group.photos > 1)
                groups.push_back(std::move(group));
        }
        std::ranges::stable_sort(groups, std::greater(), &EvidenceGroup::share);
        groups.resize(std::min<std::size_t>(groups.size(), mostEvidenceGroups));
        for (const EvidenceGroup& group : groups)
            m_steps += group.photos + m_others.size();
        for (EvidenceGroup& group : groups) {
            group.blanked = testBlanking(group);
            if (!m_others.isEmpty())
                group.pasted = testPasting(group);
        }
        return groups;
    }

private:
    static std::map<int, std::vector<int>> patchesByPhoto(const EvidenceGroup& group)
    {
        std::map<int, std::vector<int>> patches;
        for (const EvidenceRegion& region : group.regions)
            std::ranges::copy(region.patches, std::back_inserter(patches[region.photo]));
        return patches;
    }

    static EvidenceTest testOf(const std::vector<double>& before, const std::vector<double>& after,
                               const std::vector<double>& control)
    {
        std::vector<double> effects(after.size());
        std::ranges::transform(after, control, effects.begin(), std::minus());
        return {estimateMean(before).value, estimateMean(after).value, estimateMean(control).value,
                estimateMean(effects)};
    }

    void step() { m_access.progress().report(m_done++, m_steps); }

    QImage read(const QString& path)
    {
        Warnings warnings;
        QImage pixels = loadPhoto(path, &warnings, m_spec.optionsForMany());
        m_access.warn(warnings);
        return pixels;
    }

    ModelInput inputOf(const QImage& pixels) const { return modelInput(m_model, pixels, m_spec.inputSize); }

    double scoreOf(const Vector& features) const
    {
        const Vector logits = m_model.readout.classify(features);
        return scoresOf({logits.begin(), logits.end()}, m_model.shape.scoring)[m_class];
    }

    double scoreOf(const ModelInput& input, const PatchSet& blank = {}) const
    {
        Experiments experiments;
        for (const int index : indicesOf(blank))
            experiments.masked.push_back(input.geometry.grid().patch(index));
        ExperimentHooks hooks(experiments);
        return scoreOf(predict(m_model, input, {&hooks}).features);
    }

    /// [N, D]: the patches' tokens halfway up the model, at unit length.
    Matrix middleTokens(const Trace& trace) const
    {
        Matrix tokens = trace.hidden((trace.layers() + 1) / 2).bottomRows(trace.geometry().grid().count());
        for (Eigen::Index row = 0; row < tokens.rows(); ++row)
            tokens.row(row).normalize();
        return tokens;
    }

    void addToMean(const Matrix& tokens)
    {
        m_tokenTotal = m_tokenPhotos++ == 0 ? tokens : Matrix(m_tokenTotal + tokens);
    }

    void seeOthers()
    {
        for (const QString& path : m_others) {
            step();
            const Trace trace(m_model, inputOf(read(path)));
            addToMean(middleTokens(trace));
            m_otherScores.push_back(scoreOf(trace.output().features));
        }
    }

    void seeClass()
    {
        const Model contrast = withContrastHead(m_model, m_class);
        const ModelShape& shape = m_model.shape;
        for (int photo = 0; photo < m_photos.size(); ++photo) {
            step();
            const Trace trace(m_model, inputOf(read(m_photos[photo])), {.keepForBackward = true});
            m_scores.push_back(scoreOf(trace.output().features));
            const Matrix tokens = middleTokens(trace);
            // A mark that has a fixed place would be a part of its own class's mean, so other photos come first.
            if (m_others.size() < mostOtherPhotos / 3)
                addToMean(tokens);

            PatchMap map = relevance(backward(contrast, trace, 0), trace.geometry(),
                                     shape.readsMean || !shape.prefix.classToken ? meanOfPatches : 0);
            map.hidden = highNormPatches(trace, 0, trace.layers() - 1);
            PatchSet shown = map.hidden;
            shown.flip();
            const float total = map.sumOver(shown);
            std::vector<std::vector<int>> regions = peakRegions(map);
            regions.resize(std::min<std::size_t>(regions.size(), regionsOfAPhoto));
            for (const std::vector<int>& patches : regions) {
                Vector& weights = m_weights.emplace_back(Vector::Zero(tokens.rows())); // [N]
                for (const int index : patches)
                    weights[index] = map.values[index] / total;
                m_tokenSums.emplace_back(weights * tokens);
                m_regions.push_back({photo, boxAround(patches, trace.geometry()), weights.sum(), patches});
            }
        }
    }

    EvidenceTest testBlanking(const EvidenceGroup& group)
    {
        std::vector<double> before;
        std::vector<double> after;
        std::vector<double> control;
        for (const auto& [photo, patches] : patchesByPhoto(group)) {
            step();
            const ModelInput input = inputOf(read(m_photos[photo]));
            const Grid grid = input.geometry.grid();
            const PatchSet blank = withNeighbours(patches, grid);
            before.push_back(m_scores[photo]);
            after.push_back(scoreOf(input, blank));
            control.push_back(scoreOf(input, movedElsewhere(blank, grid, photo)));
        }
        return testOf(before, after, control);
    }

    /// Each other photo gets one region, at its own place in the model's input. The control fills that place with
    /// another part of the region's photo.
    EvidenceTest testPasting(const EvidenceGroup& group)
    {
        std::vector<double> after;
        std::vector<double> control;
        for (int i = 0; i < m_others.size(); ++i) {
            step();
            const EvidenceRegion& region = group.regions[i % group.regions.size()];
            const ModelInput source = inputOf(read(m_photos[region.photo]));
            const ModelInput target = inputOf(read(m_others[i]));
            const Grid grid = source.geometry.grid();
            QRect cells;
            for (const int index : region.patches)
                cells |= QRect(grid.patch(index).column, grid.patch(index).row, 1, 1);
            const int side = source.geometry.patchSize;
            const Size size = source.geometry.input;
            const QRect place =
                QRect(cells.topLeft() * side, cells.size() * side).adjusted(-side / 2, -side / 2, side / 2, side / 2) &
                QRect(0, 0, size.width, size.height);
            const auto scoreWith = [&](QPoint from) {
                ModelInput pasted = target;
                for (int top = 0; top < pasted.pixels.rows(); top += size.height)
                    pasted.pixels.block(top + place.y(), place.x(), place.height(), place.width()) =
                        source.pixels.block(top + from.y(), from.x(), place.height(), place.width());
                return scoreOf(pasted);
            };
            const auto across = [](int start, int length, int whole) {
                return (start + (whole - length + 1) / 2) % (whole - length + 1);
            };
            after.push_back(scoreWith(place.topLeft()));
            control.push_back(scoreWith(
                {across(place.x(), place.width(), size.width), across(place.y(), place.height(), size.height)}));
        }
        return testOf(m_otherScores, after, control);
    }

    CacheAccess& m_access;
    const Model& m_model;
    const RunSpec& m_spec;
    QStringList m_photos;
    QStringList m_others;
    int m_class;
    qsizetype m_done = 0;
    qsizetype m_steps = m_photos.size() + m_others.size();

    std::vector<double> m_scores;
    std::vector<double> m_otherScores;
    Matrix m_tokenTotal; ///< [N, D], over m_tokenPhotos photos
    int m_tokenPhotos = 0;
    std::vector<EvidenceRegion> m_regions;
    std::vector<Vector> m_weights;   ///< For each region, [N]: its patches' shares of their photo's relevance.
    std::vector<Vector> m_tokenSums; ///< For each region, [D]: its tokens, with those weights.
};

} // namespace

bool EvidenceGroup::isReliedOn() const
{
    return (blanked.effect.high < 0 &&
            std::min(blanked.before, blanked.control) - blanked.after >= leastEvidenceEffect) ||
           (pasted && pasted->effect.low > 0 &&
            pasted->after - std::max(pasted->before, pasted->control) >= leastEvidenceEffect);
}

QString EvidenceGroup::summary() const
{
    const auto percent = [](double score) { return QString::number(100 * score, 'f', 1) + '%'; };
    QString text = QString("Blanking it takes the score from %1 to %2 (%3 if as much is blanked elsewhere)")
                       .arg(percent(blanked.before), percent(blanked.after), percent(blanked.control));
    if (pasted)
        text += QString(", and pasting it on other photos takes theirs from %1 to %2 (%3 for another piece)")
                    .arg(percent(pasted->before), percent(pasted->after), percent(pasted->control));
    return text + (isReliedOn() ? ". The model relies on it." : ". The tests do not show that the model relies on it.");
}

std::vector<EvidenceGroup> findEvidence(CacheAccess& access, const LoadedModel& model, const RunSpec& spec,
                                        const EvidencePhotos& photos, int classIndex)
{
    if (spec.inputSize.keepShape)
        throw makeError(Error::Code::Usage, "--input-size", "Evidence compares places, so all photos need one grid.",
                        "Choose a size that does not follow the photo's shape.");
    return EvidenceFinder(access, model, spec, photos, classIndex).find();
}

} // namespace vitrine

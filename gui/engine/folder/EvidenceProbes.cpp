#include "gui/engine/folder/EvidenceProbes.h"

#include "core/analysis/Explanation.h"
#include "core/analysis/HighNorm.h"
#include "core/analysis/Regions.h"
#include "core/analysis/TokenStatistics.h"
#include "core/analysis/Votes.h"
#include "core/model/Backward.h"
#include "core/model/ExperimentHooks.h"
#include "gui/engine/folder/FolderFeatures.h"
#include "gui/scene/Text.h"

namespace vitrine {
namespace {

/// The model with one output: the class's logit less the mean logit. What raises every class is no evidence.
Model withContrastHead(Model model, int classIndex)
{
    const Matrix weight = model.readout.head->weight(); // [C, F]
    const Matrix row = weight.row(classIndex) - float(weight.rows() > 1) * weight.colwise().mean();
    model.readout.head = Linear(row, Vector());
    return model;
}

int votingHeadsOf(const ModelShape& shape)
{
    return shape.hasStages() ? 0 : shape.layers * shape.heads;
}

QString pieceKey(const EvidenceProbes::Piece& piece)
{
    QString key = fileStamp(piece.photo);
    for (const int patch : piece.patches)
        key += cacheKey(patch);
    return key;
}

/// The patches' bounding box with half a patch around it, in the input's pixels.
QRect inputBoxOf(const std::vector<int>& patches, const InputGeometry& geometry)
{
    QRect cells;
    for (const int index : patches)
        cells |= QRect(geometry.grid().patch(index).column, geometry.grid().patch(index).row, 1, 1);
    const int side = geometry.patchSize;
    return QRect(cells.topLeft() * side, cells.size() * side).adjusted(-side / 2, -side / 2, side / 2, side / 2) &
           QRect(0, 0, geometry.input.width, geometry.input.height);
}

} // namespace

EvidenceProbes::EvidenceProbes(CacheAccess& waiting, const FolderRun& run, int classIndex)
    : m_model(run.model->model), m_contrast(std::make_shared<const Model>(withContrastHead(*m_model, classIndex))),
      m_spec(run.spec), m_class(classIndex), m_grid(inputGeometry(*m_model, {64, 64}, m_spec.inputSize).grid()),
      m_key(cacheKey(measureKey(waiting, *run.model, m_spec), run.model->readOutKey, classIndex))
{
    if (m_spec.inputSize.keepShape)
        throw makeError(Error::Code::Usage, "--input-size", "Evidence compares places, so all photos need one grid.",
                        "Choose a size that does not follow the photo's shape.");
}

const ModelShape& EvidenceProbes::shape() const
{
    return m_model->shape;
}

bool EvidenceProbes::hasVotes() const
{
    return vitrine::hasVotes(*m_model);
}

float EvidenceProbes::scoreOf(const Vector& features) const
{
    const Vector logits = m_model->readout.classify(features);
    return scoresOf({logits.begin(), logits.end()}, shape().scoring)[m_class];
}

float EvidenceProbes::scoreOf(ModelInput input, const PatchSet& blank, const Progress& progress) const
{
    Experiments experiments;
    for (const int index : indicesOf(blank))
        experiments.masked.push_back(m_grid.patch(index));
    ExperimentHooks hooks(experiments);
    return scoreOf(predict(*m_model, std::move(input), {&hooks}, progress).features);
}

// The numbers are the score and the tokens; and for a photo of the class, its size, the relevance, the high-norm
// patches, the vote map and the heads' votes.
int EvidenceProbes::numbersIn(bool isOfClass) const
{
    return 1 + m_grid.count() * widthHalfwayUp(shape()) +
           (isOfClass ? 2 + 3 * m_grid.count() + votingHeadsOf(shape()) : 0);
}

Vector EvidenceProbes::look(const QImage& pixels, bool isOfClass, const Progress& progress) const
{
    const Trace trace(*m_model, modelInput(*m_model, pixels, m_spec.inputSize), {.keepForBackward = isOfClass},
                      progress);
    Vector numbers = Vector::Zero(numbersIn(isOfClass));
    numbers[0] = scoreOf(trace.output().features);
    Eigen::Map<Matrix> tokens(numbers.data() + 1, m_grid.count(), widthHalfwayUp(shape()));
    tokens = tokensHalfwayUp(trace);
    for (Eigen::Index row = 0; row < tokens.rows(); ++row)
        tokens.row(row).normalize();
    if (!isOfClass)
        return numbers;

    float* next = numbers.data() + numbersIn(false);
    const auto append = [&](const auto& values) { next = std::copy(values.begin(), values.end(), next); };
    append(std::array{float(pixels.width()), float(pixels.height())});
    if (shape().hasStages()) {
        // A ResNet has no relevance, and Swin's is brightest in the corners. The contrast's exact map takes its place.
        const auto onTiles = [&](const PatchMap& map) { return onPatchesOf(trace.geometry(), map).values; };
        std::vector<float> contrast =
            onTiles(hasVotes() ? votesOfPlaces(*m_contrast, trace, 0)
                               : gradCam(backward(*m_contrast, trace, 0, progress), trace.geometry()));
        std::ranges::replace_if(
            contrast, [](float value) { return value < 0; }, 0);
        append(contrast);
        append(PatchSet(m_grid.count()));
        if (hasVotes())
            append(onTiles(votesOfPlaces(*m_model, trace, m_class)));
        return numbers;
    }
    append(relevance(backward(*m_contrast, trace, 0, progress), trace.geometry(), readOutToken(shape())).values);
    append(highNormPatches(trace, 0, trace.layers() - 1));
    if (hasVotes()) {
        const Votes parts = votes(*m_model, trace, m_class, std::nullopt, progress);
        append(parts.mapOfLayers(0, trace.layers() - 1).values);
        for (int head = 0; head < trace.layers() * trace.heads(); ++head)
            *next++ = parts.ofHead({head / trace.heads(), head % trace.heads()});
    }
    return numbers;
}

EvidenceProbes::Sight EvidenceProbes::sightOf(const Vector& numbers) const
{
    Sight sight{numbers[0], Eigen::Map<const Matrix>(numbers.data() + 1, m_grid.count(), widthHalfwayUp(shape()))};
    if (numbers.size() == numbersIn(false))
        return sight;
    const float* next = numbers.data() + numbersIn(false);
    const auto take = [&](int count) {
        next += count;
        return std::vector<float>(next - count, next);
    };
    const std::vector<float> size = take(2);
    sight.geometry = inputGeometry(*m_model, {int(size[0]), int(size[1])}, m_spec.inputSize);
    sight.relevance = {.grid = m_grid, .values = take(m_grid.count()), .kind = PatchMap::Kind::Score};
    for (const float isHidden : take(m_grid.count()))
        sight.relevance.hidden.push_back(isHidden != 0);
    sight.votes = {.grid = m_grid, .values = take(m_grid.count()), .kind = PatchMap::Kind::Signed};
    sight.headVotes = take(votingHeadsOf(shape()));
    return sight;
}

PhotoMeasure EvidenceProbes::looking(bool isOfClass) const
{
    return {cacheKey("looking", m_key), numbersIn(isOfClass), m_spec.optionsForMany(),
            [=, this](int, const QImage& pixels, CacheAccess& access) {
                return look(pixels, isOfClass, access.progress());
            }};
}

PhotoMeasure EvidenceProbes::blanking(const std::vector<Piece>& pieces) const
{
    const auto compute = [=, this](int index, const QImage& pixels, CacheAccess& access) {
        const ModelInput input = modelInput(*m_model, pixels, m_spec.inputSize);
        const PatchSet blank = withNeighbours(pieces[index].patches, m_grid);
        return Vector{{scoreOf(input, blank, access.progress()),
                       scoreOf(input, movedElsewhere(blank, m_grid, index), access.progress())}};
    };
    return {cacheKey("blanking", m_key), 2, m_spec.optionsForMany(), compute,
            [=](int index) { return cacheKey(pieceKey(pieces[index]), index); }};
}

PhotoMeasure EvidenceProbes::pasting(const std::vector<Piece>& pieces) const
{
    const auto compute = [=, this](int index, const QImage& pixels, CacheAccess& access) {
        const Piece& piece = pieces[index];
        const ModelInput source =
            modelInput(*m_model, loadPhoto(piece.photo, nullptr, m_spec.optionsForMany()), m_spec.inputSize);
        const ModelInput target = modelInput(*m_model, pixels, m_spec.inputSize);
        const QRect place = inputBoxOf(piece.patches, source.geometry);
        const Size size = source.geometry.input;
        const auto scoreWith = [&](QPoint from) {
            ModelInput pasted = target;
            for (int top = 0; top < pasted.pixels.rows(); top += size.height)
                pasted.pixels.block(top + place.y(), place.x(), place.height(), place.width()) =
                    source.pixels.block(top + from.y(), from.x(), place.height(), place.width());
            return scoreOf(std::move(pasted), {}, access.progress());
        };
        const auto across = [](int start, int length, int whole) {
            return (start + (whole - length + 1) / 2) % (whole - length + 1);
        };
        return Vector{{scoreWith(place.topLeft()), scoreWith({across(place.x(), place.width(), size.width),
                                                              across(place.y(), place.height(), size.height)})}};
    };
    return {cacheKey("pasting", m_key), 2, m_spec.optionsForMany(), compute,
            [=](int index) { return pieceKey(pieces[index]); }};
}

} // namespace vitrine

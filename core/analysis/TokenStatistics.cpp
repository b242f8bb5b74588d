#include "core/analysis/TokenStatistics.h"

#include "core/analysis/HighNorm.h"
#include "core/analysis/RowStatistics.h"
#include "core/model/Model.h"
#include "core/model/Trace.h"

namespace vitrine {
namespace {

/// The patch tokens of one run or of several, less their common mean.
struct CentredTokens {
    Matrix tokens;                  ///< Each run's [T, D] in turn, less the mean of the ordinary ones
    std::vector<PatchSet> highNorm; ///< Each run has one set.
    std::vector<int> ordinary;      ///< The rows of the other patches, which are at least half of all.
};

CentredTokens centredTokens(const Model& model, const std::vector<const Trace*>& traces, int layer)
{
    CentredTokens result;
    int rows = 0;
    for (const Trace* trace : traces) {
        const PatchSet& highNorm = result.highNorm.emplace_back(highNormPatches(*trace, layer + 1, layer + 1));
        for (int patch = 0; patch < std::ssize(highNorm); ++patch)
            if (!highNorm[patch])
                result.ordinary.push_back(rows + trace->geometry().prefix.count() + patch);
        rows += trace->geometry().tokenCount();
        result.tokens.conservativeResize(rows, model.shape.width);
        result.tokens.bottomRows(trace->geometry().tokenCount()) = trace->hidden(layer + 1);
    }
    if (const auto& norm = model.readout.tokenNorm; norm && normalisesFeatures(model))
        norm->apply(result.tokens, result.tokens);
    Vector sum = Vector::Zero(result.tokens.cols()); // [D]
    for (const int row : result.ordinary)
        sum += result.tokens.row(row);
    result.tokens.rowwise() -= sum / float(result.ordinary.size());
    return result;
}

} // namespace

std::vector<std::vector<float>> tokenNorms(const Trace& trace)
{
    std::vector<std::vector<float>> result;
    for (int index = 0; index <= trace.layers(); ++index) {
        const Eigen::VectorXf norms = trace.hidden(index).rowwise().norm(); // [T]
        result.emplace_back(norms.begin(), norms.end());
    }
    return result;
}

bool normalisesFeatures(const Model& model)
{
    return model.shape.isSelfDistilled && model.readout.tokenNorm;
}

FeatureColours featureColours(const Model& model, const Trace& trace, int layer, const Progress& progress)
{
    return featureColours(model, std::vector{&trace}, layer, progress)[0];
}

std::vector<FeatureColours> featureColours(const Model& model, const std::vector<const Trace*>& traces, int layer,
                                           const Progress& progress)
{
    const CentredTokens centred = centredTokens(model, traces, layer);
    const Components components =
        principalComponents(centred.tokens(centred.ordinary, Eigen::indexing::all), 3, progress);

    std::vector<FeatureColours> all(traces.size());
    for (std::size_t run = 0; run < all.size(); ++run) {
        all[run].highNorm = centred.highNorm[run];
        all[run].scores.fill(std::vector<float>(centred.highNorm[run].size()));
        all[run].channels.fill(std::vector<float>(centred.highNorm[run].size(), 0.5F));
    }
    for (std::size_t i = 0; i < components.shares.size(); ++i) {
        const Eigen::Map<const Vector> direction(components.directions[i].data(), centred.tokens.cols()); // [D]
        const Vector scores = direction * centred.tokens.transpose();                                     // [all T]
        const Vector fitted = scores(centred.ordinary);
        const float low = percentile({fitted.begin(), fitted.end()}, 0.02);
        const float high = percentile({fitted.begin(), fitted.end()}, 0.98);
        auto end = scores.begin();
        for (std::size_t run = 0; run < all.size(); ++run) {
            FeatureColours& colours = all[run];
            const int patches = traces[run]->geometry().grid().count();
            end += traces[run]->geometry().tokenCount();
            colours.shares[i] = components.shares[i];
            colours.scores[i].assign(end - patches, end);
            for (int patch = 0; patch < patches && high > low; ++patch)
                colours.channels[i][patch] = std::clamp((colours.scores[i][patch] - low) / (high - low), 0.0F, 1.0F);
        }
    }
    return all;
}

PatchMap tokenSimilarity(const Model& model, const Trace& trace, int layer, int query)
{
    return cosineMap(trace.geometry(), centredTokens(model, {&trace}, layer).tokens, query);
}

Matrix tokensHalfwayUp(const Trace& trace)
{
    const int layer = (trace.layers() - 1) / 2;
    const InputGeometry own = trace.geometryAt(layer);
    const Grid grid = trace.geometry().grid();
    std::vector<int> tokens;
    for (int index = 0; index < grid.count(); ++index) {
        const Region patch = trace.geometry().region(grid.patch(index));
        tokens.push_back(own.token(own.nearestPatch(patch.x + patch.width / 2, patch.y + patch.height / 2)));
    }
    return trace.hidden(layer + 1)(tokens, Eigen::indexing::all);
}

int widthHalfwayUp(const ModelShape& shape)
{
    return shape.stageOf((shape.layers - 1) / 2).width;
}

} // namespace vitrine

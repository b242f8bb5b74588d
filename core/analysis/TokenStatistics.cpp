#include "core/analysis/TokenStatistics.h"

#include "core/analysis/RowStatistics.h"
#include "core/analysis/Scratch.h"
#include "core/model/Model.h"
#include "core/model/Trace.h"

namespace vitrine {
namespace {

struct CentredTokens {
    Matrix tokens; ///< [T, D], less the mean of the ordinary ones
    PatchSet scratch;
    std::vector<int> ordinary; ///< The tokens of the other patches, which are at least half of all.
};

CentredTokens centredTokens(const Model& model, const Trace& trace, int layer)
{
    CentredTokens result{trace.hidden(layer + 1), scratchPatches(trace, layer + 1, layer + 1), {}};
    if (const auto& norm = model.readout.tokenNorm; norm && normalisesFeatures(model))
        norm->apply(result.tokens, result.tokens);
    Vector sum = Vector::Zero(result.tokens.cols()); // [D]
    for (int patch = 0; patch < std::ssize(result.scratch); ++patch) {
        if (result.scratch[patch])
            continue;
        result.ordinary.push_back(trace.geometry().prefix.count() + patch);
        sum += result.tokens.row(result.ordinary.back());
    }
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
    return model.shape.family.starts_with("DINOv2") && model.readout.tokenNorm;
}

FeatureColours featureColours(const Model& model, const Trace& trace, int layer, const Progress& progress)
{
    const CentredTokens centred = centredTokens(model, trace, layer);
    const Components components =
        principalComponents(centred.tokens(centred.ordinary, Eigen::indexing::all), 3, progress);
    const int patches = trace.geometry().grid().count();

    FeatureColours colours;
    colours.scratch = centred.scratch;
    colours.scores.fill(std::vector<float>(patches));
    colours.channels.fill(std::vector<float>(patches, 0.5F));
    for (std::size_t i = 0; i < components.shares.size(); ++i) {
        const Eigen::Map<const Vector> direction(components.directions[i].data(), centred.tokens.cols()); // [D]
        const Vector scores = direction * centred.tokens.transpose();                                     // [T]
        const Vector fitted = scores(centred.ordinary);
        const float low = percentile({fitted.begin(), fitted.end()}, 0.02);
        const float high = percentile({fitted.begin(), fitted.end()}, 0.98);
        colours.shares[i] = components.shares[i];
        colours.scores[i].assign(scores.end() - patches, scores.end());
        for (int patch = 0; patch < patches && high > low; ++patch)
            colours.channels[i][patch] = std::clamp((colours.scores[i][patch] - low) / (high - low), 0.0F, 1.0F);
    }
    return colours;
}

PatchMap tokenSimilarity(const Model& model, const Trace& trace, int layer, int query)
{
    return cosineMap(trace.geometry(), centredTokens(model, trace, layer).tokens, query);
}

} // namespace vitrine

#pragma once

#include "core/analysis/PatchMap.h"
#include "core/base/Matrix.h"
#include "core/base/Progress.h"

#include <array>

// What the tokens have become after a layer, which counts from 0.
namespace vitrine {

struct Model;
struct ModelShape;
class Trace;

/// [L + 1][T]: the length of each token in each Trace::hidden.
std::vector<std::vector<float>> tokenNorms(const Trace& trace);

/// Whether tokens pass the model's final LayerNorm before they are coloured or compared, as DINOv2's users take them.
bool normalisesFeatures(const Model& model);

struct FeatureColours {
    std::array<std::vector<float>, 3> scores; ///< [3][N], along the components; zeros where there is no such one
    std::array<std::vector<float>, 3>
        channels; ///< Each channel is a score stretched from 0 to 1, between the 2nd and the 98th percentile.
    std::array<float, 3> shares{}; ///< Each component explains this share of the variance.
    PatchSet highNorm;             ///< Left out of the fit and of the percentiles.
};

/// The first three principal components of the patch tokens.
FeatureColours featureColours(const Model& model, const Trace& trace, int layer, const Progress& progress = {});
/// Colours several runs of one model, with one set of components and percentiles for them all.
std::vector<FeatureColours> featureColours(const Model& model, const std::vector<const Trace*>& traces, int layer,
                                           const Progress& progress = {});

/// The cosine between the query and each patch, after subtracting the mean of the patches that are not high-norm.
PatchMap tokenSimilarity(const Model& model, const Trace& trace, int layer, int query);

/// [N, D]: the tokens half way up the model, where each still describes its own part of the picture. There is one for
/// each patch of trace.geometry(), which with stages is the token at that patch's middle.
Matrix tokensHalfwayUp(const Trace& trace);
int widthHalfwayUp(const ModelShape& shape);

} // namespace vitrine

#pragma once

#include "core/analysis/Components.h"
#include "core/analysis/PatchMap.h"
#include "core/base/Progress.h"

// What holds for a model whatever the photo (Dosovitskiy et al. 2021, figure 7).
namespace vitrine {

struct InputGeometry;
struct Model;

/// The cosine between the query's position embedding and each patch's, as they are added on this grid. With rotary
/// positions, it is the mean cosine of the differences between their angles.
PatchMap positionSimilarity(const Model& model, const InputGeometry& geometry, int query);

/// Returns the principal components of the D patch filters. Each is [3, P, P], unless a stem feeds the projection.
Components filterComponents(const Model& model, int count, const Progress& progress = {});

/// In input pixels: the mean attention distance of a head that gives every token the same weight.
float uniformDistance(const InputGeometry& geometry);

} // namespace vitrine

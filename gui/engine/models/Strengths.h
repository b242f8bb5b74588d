#pragma once

#include "gui/engine/models/Run.h"

namespace vitrine {

/// A chart of one distortion has a point at each tenth of its greatest strength, from none on.
inline constexpr int strengthPoints = 11;

inline double strengthAt(Distortion kind, int point)
{
    return infoOf(kind).strongest * point / (strengthPoints - 1);
}

/// [strengthPoints, features]: what the head reads at each, under the spec's other experiments. `seen` may be null, and
/// is shown each input as the model got it.
Matrix featuresByStrength(const Model& model, const QImage& pixels, const RunSpec& spec, Distortion kind,
                          const Progress& progress, const std::function<void(const ModelInput&)>& seen = {});

} // namespace vitrine

#pragma once

#include "core/image/InputGeometry.h"

#include <vector>

namespace vitrine {

/// One flag a patch, row by row.
using PatchSet = std::vector<bool>;

std::vector<int> indicesOf(const PatchSet& patches);

/// One value a patch, row by row.
struct PatchMap {
    enum class Kind {
        Share,     ///< The values are shares of a whole that is 1.
        Score,     ///< The values have no unit.
        Rectified, ///< A score whose negative values became 0.
        Signed,    ///< A part of a sum, for it or against it.
        Reach      ///< The values span many powers of ten, and are coloured by their logarithm.
    };

    Grid grid;
    std::vector<float> values;
    PatchSet hidden;     ///< Drawn as the lowest value, or as 0 if signed. Empty for none.
    float elsewhere = 0; ///< The sum over the tokens that are not patches.

    Kind kind = Kind::Share;
    int patchSize = 0; ///< In the input's pixels; or 0 for the grid of the geometry that the map is used with.
    /// Lines are drawn between neighbours whose numbers here differ, such as Swin's windows. Empty for none.
    std::vector<int> groups;

    bool isHidden(int index) const { return !hidden.empty() && hidden[index]; }
    /// The values as they are drawn.
    std::vector<float> shown() const;
    float sumOver(const PatchSet& patches) const;
};

/// The map on the patches of `geometry`, each with the mean of the values that it covers.
PatchMap onPatchesOf(const InputGeometry& geometry, const PatchMap& map);

/// Interpolated linearly, with `share` from 0 to 1.
float percentile(std::vector<float> values, double share);

/// Indices from the highest value to the lowest. Ties keep their order.
std::vector<int> ranking(const std::vector<float>& values);

/// The smallest set of patches that holds `share` of the shown map's sum (Caron et al. 2021).
PatchSet massOutline(const PatchMap& map, double share);

/// [height, width]: values on `grid`, enlarged with Catmull-Rom weights and half-pixel centres.
std::vector<float> enlarge(const std::vector<float>& values, Grid grid, Size size);

std::vector<float> softmax(std::vector<float> logits);

} // namespace vitrine

#pragma once

#include "core/base/Shapes.h"

#include <optional>

namespace vitrine {

/// In photo pixels: (0, 0) is the top left corner of the first pixel.
struct Region {
    double x = 0;
    double y = 0;
    double width = 0;
    double height = 0;
};

/// The only mapping between photo pixels, patches and tokens.
struct InputGeometry {
    Size photo;
    Size input;
    int patchSize = 0;
    PrefixTokens prefix;
    Region seen; ///< What the patches cover. It reaches past the photo where the recipe pads.
    /// The pixels past the last whole patch make one more row or column, which is cut short. A ViT drops them.
    bool keepsRemainder = false;

    Grid grid() const { return {patchesIn(input.height), patchesIn(input.width)}; }
    int patchesIn(int pixels) const { return (pixels + (keepsRemainder ? patchSize - 1 : 0)) / patchSize; }
    /// The pixels of the input that `seen` stands for.
    Size seenPixels() const;
    /// The same pixels, cut into patches of another side. A side of 0 changes nothing.
    InputGeometry withPatchSize(int side) const;
    int tokenCount() const { return prefix.count() + grid().count(); }
    int token(Patch patch) const { return prefix.count() + grid().index(patch); }
    Region region(Patch patch) const;
    /// Nothing where the model did not look.
    std::optional<Patch> patchAt(double x, double y) const;
    /// The patch at that point, or the closest one.
    Patch nearestPatch(double x, double y) const;
};

} // namespace vitrine

#pragma once

#include "core/analysis/Intervals.h"
#include "gui/engine/folder/FolderRun.h"
#include "gui/engine/folder/Pass.h"
#include "gui/engine/models/Explanations.h"

namespace vitrine {

/// The deletion or insertion curves of every kind of map, on a sample of a folder, each for its photo's likeliest
/// class.
class MapTests : public Pass {
public:
    struct Curve {
        PatchOrder order;
        std::vector<Estimate> points; ///< [curveSteps + 1]
        Estimate area;
    };

    MapTests(CacheAccess& waiting, const FolderRun& run, int sample, bool inserts);

    int photos() const;
    /// None before the first photo is done.
    std::vector<Curve> curves() const;
    std::size_t bytes() const override { return 0; }

private:
    std::vector<PatchOrder> m_orders;
    std::vector<Vector> m_curves; ///< For each photo, its curves one after the other.
};

} // namespace vitrine

#pragma once

#include "core/analysis/Neurons.h"
#include "gui/engine/folder/FolderRun.h"
#include "gui/engine/folder/Pass.h"

namespace vitrine {

/// Finds the top patches of every unit of every layer, in one pass over a folder without experiments.
class UnitSearch : public Pass {
public:
    UnitSearch(CacheAccess& waiting, const FolderRun& run);

    std::vector<TopPatches::Entry> topPatchesOf(UnitId unit) const;
    std::size_t bytes() const override { return m_units * TopPatches::most * sizeof(TopPatches::Entry); }

private:
    int m_units; ///< L · F
    TopPatches m_top;
};

} // namespace vitrine

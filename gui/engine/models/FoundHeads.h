#pragma once

#include "core/analysis/HeadFinder.h"
#include "gui/engine/jobs/CacheAccess.h"
#include "gui/scene/Scene.h"

namespace vitrine {

struct NamedHead {
    HeadKind kind;
    QString name; ///< JSON uses this name.
    QString title;
    std::optional<FoundHead> found;

    std::size_t bytes() const { return totalBytes(name, title); }
};

/// Every kind, in the order of HeadKind, with nothing found yet.
std::vector<NamedHead> headKinds();

/// The model's best head of each kind, over the five samples at its own input size. `access` must be a waiting one.
std::vector<NamedHead> findHeads(CacheAccess& access, const RunSpec& spec);

} // namespace vitrine

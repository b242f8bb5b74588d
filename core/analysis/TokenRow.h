#pragma once

#include "core/analysis/Fusion.h"
#include "core/analysis/PatchMap.h"
#include "core/base/Matrix.h"
#include "core/image/InputGeometry.h"

namespace vitrine {

/// [T]: multiplied into a [T, T] matrix, it picks the query's row.
inline Vector querySelector(const InputGeometry& geometry, int query)
{
    Vector selector = Vector::Zero(geometry.tokenCount());
    if (query == meanOfPatches)
        selector.tail(geometry.grid().count()).setConstant(1.0F / float(geometry.grid().count()));
    else
        selector[query] = 1;
    return selector;
}

/// Splits one value a token [T] into the patches and the rest.
inline PatchMap toPatchMap(const InputGeometry& geometry, const Vector& row)
{
    const int prefix = geometry.prefix.count();
    return {geometry.grid(),   {row.begin() + prefix, row.end()}, {}, row.head(prefix).sum(), PatchMap::Kind::Share,
            geometry.patchSize};
}

} // namespace vitrine

#include "core/analysis/ModelStatistics.h"

#include "core/analysis/RowStatistics.h"
#include "core/model/Model.h"

#include <cmath>

namespace vitrine {

PatchMap positionSimilarity(const Model& model, const InputGeometry& geometry, int query)
{
    return cosineMap(geometry, model.embedding.positions(geometry.grid()), query);
}

Components filterComponents(const Model& model, int count, const Progress& progress)
{
    return principalComponents(model.embedding.projection.weight(), count, progress);
}

float uniformDistance(const InputGeometry& geometry)
{
    const Grid grid = geometry.grid();
    double sum = 0; // over offsets, each as often as two patches have it
    for (int down = 1 - grid.rows; down < grid.rows; ++down) {
        for (int across = 1 - grid.columns; across < grid.columns; ++across)
            sum += std::hypot(down, across) * (grid.rows - std::abs(down)) * (grid.columns - std::abs(across));
    }
    return float(sum * geometry.patchSize / grid.count() / geometry.tokenCount());
}

} // namespace vitrine

#include "core/analysis/ModelStatistics.h"

#include "core/analysis/RowStatistics.h"
#include "core/model/Model.h"
#include "core/model/Rotary.h"

#include <cmath>

namespace vitrine {

PatchMap positionSimilarity(const Model& model, const InputGeometry& geometry, int query)
{
    if (!model.shape.isRotary)
        return cosineMap(geometry, model.embedding.positions(geometry.grid()), query);
    // One vector, of length 1 in every plane, as each token's place turns it.
    Matrix angles = Matrix::Zero(geometry.tokenCount(), model.shape.headWidth() / 2);
    angles.bottomRows(geometry.grid().count()) = rotaryAngles(model, geometry.grid());
    Matrix turned(angles.rows(), 2 * angles.cols());
    turned << angles.array().cos().matrix(), angles.array().sin().matrix();
    return cosineMap(geometry, turned, query);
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

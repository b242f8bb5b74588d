#include "core/analysis/HeadStatistics.h"

#include "core/base/Parallel.h"
#include "core/model/Trace.h"

#include <cmath>
#include <numbers>

namespace vitrine {

std::vector<HeadStatistics> headStatistics(const Trace& trace, int layer)
{
    const InputGeometry geometry = trace.geometryAt(layer);
    const Windows windows = trace.windows(layer);
    const Grid grid = geometry.grid();
    const int prefix = geometry.prefix.count();
    const int heads = trace.shape().stageOf(layer).heads;

    // [2 rows - 1, 2 columns - 1], centred on offset 0: a window of it holds the distances from one query.
    const Matrix offsets = Matrix::NullaryExpr(2 * grid.rows - 1, 2 * grid.columns - 1, [&](auto row, auto column) {
        return float(geometry.patchSize * std::hypot(row - grid.rows + 1, column - grid.columns + 1));
    });

    std::vector<HeadStatistics> result(heads);
    parallelFor(heads, [&](int head) {
        trace.withAttention({layer, head}, [&](const ConstMatrixRef& weights) { // [T, T]
            // The paper's figure 7: a query's distance is the sum over the patches of attention times pixels. Attention
            // to the prefix tokens has no place in the image, and adds nothing.
            double distance = 0;
            double nats = 0;
            for (int row = 0; row < weights.rows(); ++row) {
                if (windows.tokenOf(row) < 0)
                    continue;
                // A row's entropy is -Σ a log a. The floor keeps log 0 out, and changes no term.
                nats -= (weights.row(row).array() * weights.row(row).array().max(1e-30F).log()).sum();
                if (row < prefix)
                    continue;
                const Patch query = grid.patch(windows.tokenOf(row) - prefix);
                const auto pixels =
                    offsets.block(grid.rows - 1 - query.row, grid.columns - 1 - query.column, grid.rows, grid.columns);
                if (windows.isWhole())
                    distance += Matrix::Map(weights.row(row).data() + prefix, grid.rows, grid.columns)
                                    .cwiseProduct(pixels)
                                    .sum();
                for (int i = 0; i < weights.cols() && !windows.isWhole(); ++i)
                    if (const int key = windows.tokenOf(row - row % int(weights.cols()) + i); key >= 0)
                        distance += weights(row, i) * pixels(grid.patch(key).row, grid.patch(key).column);
            }
            result[head] = {float(distance / grid.count()), float(nats / geometry.tokenCount() / std::numbers::ln2),
                            weights.bottomLeftCorner(grid.count(), prefix).sum() / float(grid.count())};
        });
    });
    return result;
}

} // namespace vitrine

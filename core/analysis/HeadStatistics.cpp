#include "core/analysis/HeadStatistics.h"

#include "core/base/Parallel.h"
#include "core/model/Trace.h"

#include <cmath>
#include <numbers>

namespace vitrine {

std::vector<HeadStatistics> headStatistics(const Trace& trace, int layer)
{
    const Grid grid = trace.geometry().grid();
    const int prefix = trace.geometry().prefix.count();

    // [2 rows - 1, 2 columns - 1], centred on offset 0: a window of it holds the distances from one query.
    const Matrix offsets = Matrix::NullaryExpr(2 * grid.rows - 1, 2 * grid.columns - 1, [&](auto row, auto column) {
        return float(trace.geometry().patchSize * std::hypot(row - grid.rows + 1, column - grid.columns + 1));
    });

    std::vector<HeadStatistics> result(trace.heads());
    parallelFor(trace.heads(), [&](int head) {
        trace.withAttention({layer, head}, [&](const ConstMatrixRef& weights) { // [T, T]
            // The paper's figure 7: a query's distance is the sum over the patches of attention times pixels. Attention
            // to the prefix tokens has no place in the image, and adds nothing.
            double distance = 0;
            for (int i = 0; i < grid.count(); ++i) {
                const Patch query = grid.patch(i);
                const Eigen::Map<const Matrix> keys(weights.row(prefix + i).data() + prefix, grid.rows, grid.columns);
                distance += keys.cwiseProduct(offsets.block(grid.rows - 1 - query.row, grid.columns - 1 - query.column,
                                                            grid.rows, grid.columns))
                                .sum();
            }
            // A row's entropy is -Σ a log a. The floor keeps log 0 out, and changes no term.
            double nats = 0;
            for (const auto row : weights.rowwise())
                nats -= (row.array() * row.array().max(1e-30F).log()).sum();
            result[head] = {float(distance / grid.count()), float(nats / double(weights.rows()) / std::numbers::ln2),
                            weights.bottomLeftCorner(grid.count(), prefix).sum() / float(grid.count())};
        });
    });
    return result;
}

} // namespace vitrine

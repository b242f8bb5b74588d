#pragma once

#include "core/analysis/PatchMap.h"
#include "core/checkpoint/Checkpoint.h"
#include "core/model/Trace.h"
#include "tests/core/checkpoint/Expected.h"

namespace vitrine::test {

/// A fixture model's run on 3 x 5 patches, for which its library's values are stored.
struct WideRun {
    Model model;
    Trace trace;

    explicit WideRun(const QString& name, const TraceOptions& options = {})
        : model(loadModel(modelFixture(name))),
          trace(model, fixtureInput(model, Size{5 * model.shape.patchSize, 3 * model.shape.patchSize}), options)
    {
    }
};

/// How far a map is from the patch columns of `row` [1, T].
inline float gapTo(const PatchMap& map, const Matrix& row)
{
    const auto count = Eigen::Index(map.values.size());
    return largestGap(Eigen::Map<const Matrix>(map.values.data(), 1, count), row.rightCols(count));
}

} // namespace vitrine::test

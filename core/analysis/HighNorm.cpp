#include "core/analysis/HighNorm.h"

#include "core/model/Trace.h"

namespace vitrine {

PatchSet highNormPatches(const Trace& trace, int first, int last)
{
    if (trace.shape().hasStages())
        return {};
    const int patches = trace.geometry().grid().count();
    PatchSet highNorm(patches);
    for (int index = first; index <= last; ++index) {
        const Eigen::VectorXf norms = trace.hidden(index).bottomRows(patches).rowwise().norm(); // [N]
        // The median is the yardstick, because the few huge norms would drag a mean up with them.
        const float limit = 5 * percentile({norms.begin(), norms.end()}, 0.5);
        for (int i = 0; i < patches; ++i)
            highNorm[i] = highNorm[i] || norms[i] > limit;
    }
    return highNorm;
}

} // namespace vitrine

#include "core/analysis/Scratch.h"

#include "core/model/Trace.h"

namespace vitrine {

PatchSet scratchPatches(const Trace& trace, int first, int last)
{
    const int patches = trace.geometry().grid().count();
    PatchSet scratch(patches);
    for (int index = first; index <= last; ++index) {
        const Eigen::VectorXf norms = trace.hidden(index).bottomRows(patches).rowwise().norm(); // [N]
        const float limit = 5 * percentile({norms.begin(), norms.end()}, 0.5);
        for (int i = 0; i < patches; ++i)
            scratch[i] = scratch[i] || norms[i] > limit;
    }
    return scratch;
}

} // namespace vitrine

#include "core/analysis/Lens.h"

#include "core/analysis/WordMap.h"
#include "core/model/Trace.h"

namespace vitrine {

std::vector<std::vector<float>> logitLens(const Model& model, const Trace& trace)
{
    std::vector<std::vector<float>> layers;
    for (int layer = 1; layer <= trace.layers(); ++layer) {
        // Every block adds to the same residual stream, so the last norm and the head can read it at any depth.
        const Vector logits = readOut(model, trace.hidden(layer)).logits;
        layers.emplace_back(logits.begin(), logits.end());
    }
    return layers;
}

std::vector<int> patchProbe(const Model& model, const Trace& trace, int layer)
{
    const Matrix logits = model.readout.classify(patchFeatures(model, trace, layer)); // [N, C]
    std::vector<int> classes(logits.rows());
    for (int i = 0; i < int(classes.size()); ++i)
        logits.row(i).maxCoeff(&classes[i]);
    return classes;
}

double featureSimilarity(const Trace& a, const Trace& b)
{
    return a.output().features.normalized().dot(b.output().features.normalized());
}

} // namespace vitrine

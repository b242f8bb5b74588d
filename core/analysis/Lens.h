#pragma once

#include <vector>

namespace vitrine {

struct Model;
class Trace;

/// The logit lens, [L][C]: the model's own read-out applied after each layer. The last is the model's logits.
std::vector<std::vector<float>> logitLens(const Model& model, const Trace& trace);

/// [N]: the class that the read-out gives each patch's token by itself, after `layer`; or its best word, as in
/// the word map.
std::vector<int> patchProbe(const Model& model, const Trace& trace, int layer);

/// The cosine between the vectors that two runs of one model read out.
double featureSimilarity(const Trace& a, const Trace& b);

} // namespace vitrine

#pragma once

#include "core/analysis/PatchMap.h"
#include "core/base/Progress.h"

#include <optional>

// Direct logit attribution (Elhage et al. 2021; Gandelsman et al. 2024). Each token is the sum of what the embedding,
// the heads and the MLPs added to it. With the read-out's divisors held at their values in one run, a logit is linear
// in that sum, so each of them has a part in it: its vote. Layers and heads count from 0.
namespace vitrine {

struct Model;
class Trace;

/// The parts of one logit, or of the difference between two.
struct Votes {
    int heads = 0;
    /// [L * heads], by layer and then head: what the head took from each patch, and `elsewhere` from the other tokens.
    std::vector<PatchMap> maps;
    std::vector<float> rest; ///< [L]: the block's MLP, and the bias of its attention's output projection.
    float start = 0;         ///< The embedding, and the read-out's biases.

    int layers() const { return int(rest.size()); }
    const PatchMap& map(HeadId head) const { return maps[head.layer * heads + head.head]; }
    /// The sum of the maps of all heads in those layers.
    PatchMap mapOfLayers(int first, int last) const;
    float ofHead(HeadId head) const;
    float ofHeadsIn(int layer) const;
    /// The sum of all parts, which is the logit.
    float total() const;
};

/// Whether the model has classes, and a read-out that is linear once its divisors are held.
bool hasVotes(const Model& model);

/// For a plain ViT, and one class's logit, less that of the class `against`. Throws Error::Code::Usage for a model
/// without votes, and for a class that it lacks.
Votes votes(const Model& model, const Trace& trace, int classIndex, std::optional<int> against = std::nullopt,
            const Progress& progress = {});

/// The vote map of a model with stages: the head applied to each place of its last grid, over the number of places. It
/// sums to the logit (Zhou et al. 2016).
PatchMap votesOfPlaces(const Model& model, const Trace& trace, int classIndex);

/// [C]: one head's vote for every class.
std::vector<float> votesOfHead(const Model& model, const Trace& trace, HeadId head);

} // namespace vitrine

#pragma once

#include "core/checkpoint/families/TimmArchitecture.h"
#include "core/checkpoint/formats/WeightFile.h"
#include "core/checkpoint/tensors/Backbone.h"
#include "core/checkpoint/tensors/OtherLayouts.h"

namespace vitrine {

/// What a weight file says about its model beside the tensors: in a training script's arguments, in a pickled model's
/// attributes, or by the program that it comes from. What it says in two ways that disagree counts as unsaid.
struct Notes {
    int heads = 0;
    std::optional<TimmArchitecture> architecture; ///< Only one of the weights' width and depth.
    std::optional<Activation> activation;
    std::string pooling; ///< The pooling is named as in timm's global_pool.
    std::optional<Normalisation> normalisation;
    std::optional<double> crop;
    std::optional<Filter> filter;
    std::vector<std::vector<std::string>> classLists; ///< Each list of class names, by index.

    Origin origin = Origin::Known;
    Normalisation likeliestNormalisation = imageNetNormalisation;
};

/// Refuses a model whose notes show that its blocks are not the plain ones.
Notes readNotes(const WeightFile& file, const Backbone& backbone, Origin origin);

} // namespace vitrine

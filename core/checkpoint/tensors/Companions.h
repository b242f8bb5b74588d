#pragma once

#include "core/checkpoint/Config.h"
#include "core/checkpoint/tensors/Backbone.h"

namespace vitrine {

/// Moves what transformers saves beside a backbone, and a reader knows, from the extras into its tensors:
/// - of CLIP and SigLIP, "text." ..., "text_projection", "visual_projection", "logit_scale" and "logit_bias";
/// - the classifier of their ForImageClassification models, as "head";
/// - a masked autoencoder's "decoder." ..., if there is a config to say how it runs.
void adoptCompanions(Backbone& backbone, const Config& config, bool isClassifier);

/// Whether the config is of one of transformers' ForImageClassification models.
bool isOfClassifier(const Config& config);

} // namespace vitrine

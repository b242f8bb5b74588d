#pragma once

#include "core/analysis/Attention.h"
#include "core/analysis/HeadStatistics.h"
#include "gui/engine/models/Explanations.h"
#include "gui/views/View.h"

/// The analyses that views share, cached with their run. Those that can be slow may throw Pending.
namespace vitrine::analyses {

/// Why the model has no map by one of the chosen methods; or nothing.
QString whyMethodFails(const ViewInput& input);

/// A method's map for a class.
PatchMap explanation(const ViewInput& input, Method method, int classIndex);

/// The selected query in one head or, without one, in the fused heads; with high-norm patches hidden if selected.
PatchMap attention(const ViewInput& input, int layer, std::optional<int> head);

/// The union over the inputs of those layers' blocks.
PatchSet highNorm(const ViewInput& input, int firstLayer, int lastLayer);

/// Returns the high-norm patches of the selected layer, or of the pooling head.
PatchSet selectedHighNorm(const ViewInput& input);
std::vector<HeadStatistics> statistics(const ViewInput& input, int layer);

/// The model's input, as a picture.
QImage inputImage(const ViewInput& input);

/// The defaults of the views that show single heads: an early layer, and a patch on the subject of the photo.
Selection headDefaults(CacheAccess& access, const std::shared_ptr<const Run>& run, const FigureSpec& spec);

} // namespace vitrine::analyses

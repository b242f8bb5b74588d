#pragma once

#include "core/analysis/Attention.h"
#include "core/analysis/HeadStatistics.h"
#include "gui/views/View.h"

/// The analyses that views share, cached with their run. Those that can be slow may throw Pending.
namespace vitrine::evidence {

/// Unless the user says otherwise.
inline bool hidesScratch(Method method)
{
    return method == Method::Relevance;
}

/// A method's map for a class.
PatchMap explanation(const Subject& subject, Method method, int classIndex);

/// The subject's query in one head or, without one, in the fused heads; scratch hidden if the subject hides it.
PatchMap attention(const Subject& subject, int layer, std::optional<int> head);

/// The union over the inputs of those layers' blocks.
PatchSet scratch(const Subject& subject, int firstLayer, int lastLayer);

std::vector<HeadStatistics> statistics(const Subject& subject, int layer);

/// The model's input, as a picture.
QImage inputImage(const Subject& subject);

/// The defaults of the views that show single heads: an early layer, and a patch on the subject of the photo.
Selection headDefaults(Inquiry& inquiry, const std::shared_ptr<const Run>& run, const FigureSpec& spec);

} // namespace vitrine::evidence

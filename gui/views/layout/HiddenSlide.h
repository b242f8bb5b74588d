#pragma once

#include "gui/engine/lessons/Lesson.h"
#include "gui/views/layout/ResolvedScene.h"

// A slide before its reveal.
namespace vitrine {

/// The title, and what was done to the photo. A view's own subtitle often names a class or a finding.
Caption hiddenCaption(const Scene& scene, const Caption& caption);

/// The model's input stands in for a hidden map, and empty bars for hidden predictions. A view that could name a class
/// is hidden with the predictions.
void drawHiddenSlide(Figure& figure, const Theme& colours, const QRectF& area, const Scene& scene,
                     const ResolvedScene& resolved, HiddenPart hidden, bool hasPredictions);

} // namespace vitrine

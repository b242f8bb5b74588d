#pragma once

#include "gui/engine/folder/Evidence.h"
#include "gui/views/View.h"

namespace vitrine {

/// A card with the class's mean map and, where the model has votes, each head's mean vote. A click on a head mutes it,
/// and tests that on the folder.
void drawMeanVotes(const Pane& pane, const QRectF& card, const Evidence& evidence);

} // namespace vitrine

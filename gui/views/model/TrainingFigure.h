#pragma once

#include "gui/engine/training/TrainingHistory.h"
#include "gui/views/model/PositionGrid.h"

// The Training view's figure, which the window also shows while a model trains.
namespace vitrine {

/// What is shown of a model at one step. It outlives the weights that it was read from.
struct TrainingPictures {
    PositionGrid positions;
    std::vector<QImage> filters; ///< The first principal components of the patch embedding.
    int firstLayer = 0;          ///< Of the heads, which are those of as many of the last layers as fit.
    std::vector<PatchMap> heads; ///< What the read-out's token attends to, by layer and then head.

    TrainingPictures(const Run& run, const Progress& progress);

    std::size_t bytes() const { return positions.bytes() + heads.size() * bytesOf(heads[0].values); }
};

/// The curves stand out as far as `step`. Of the pane's run, it reads only the photo, the geometry and the shape.
void drawTraining(const Pane& pane, const QRectF& area, const TrainingHistory& history, int step,
                  const TrainingPictures& pictures);

} // namespace vitrine

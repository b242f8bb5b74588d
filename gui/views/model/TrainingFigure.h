#pragma once

#include "gui/engine/training/TrainingHistory.h"
#include "gui/views/model/PositionGrid.h"
#include "gui/views/parts/MapPicture.h"

// The Training view's figure, which the window also shows while a model trains.
namespace vitrine {

/// What is shown of a model at one step. It outlives the weights that it was read from.
struct TrainingPictures {
    ModelShape shape;
    InputPicture input; ///< The photo whose heads are shown.
    PositionGrid positions;
    std::vector<QImage> filters; ///< The first principal components of the patch embedding.
    int firstLayer = 0;          ///< The heads are those of as many of the last layers as fit, from this one on.
    std::vector<PatchMap> heads; ///< What the read-out's token attends to, by layer and then head.

    TrainingPictures(const Model& model, const Trace& trace, InputPicture input, const Progress& progress);
    std::size_t bytes() const
    {
        return positions.bytes() + heads.size() * bytesOf(heads[0].values) + input.photo->bytes();
    }
};

/// The curves stand out as far as `step`.
void drawTraining(const PhotoPane& pane, const QRectF& area, const TrainingHistory& history, int step,
                  const TrainingPictures& pictures);

} // namespace vitrine

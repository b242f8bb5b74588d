#pragma once

#include "core/base/Progress.h"

#include <QString>

// Built-in pictures to train on. Each has a red ball and a blue box, and its class is the quarter that the ball is in.
// The box can be anywhere. The patches look the same in every class, so a model has to learn positions.
namespace vitrine {

/// Stands for their folder on the command line.
inline const QString placePictures = "sample:places";
/// Enough for a small ViT. They must not be mirrored.
inline constexpr int placePicturesEpochs = 20;

/// One subfolder a class. They are drawn into the data folder the first time. Throws Error::Code::Write.
QString placePicturesFolder(const Progress& progress = {});

} // namespace vitrine

#pragma once

#include "core/base/Progress.h"

#include <QString>

// Built-in pictures to train on. Each has a red ball and a blue box, and its class is the quarter that the ball is in.
// The box can be anywhere. The patches look the same in every class, so a model has to learn positions.
namespace vitrine {

/// Stands for their folder on the command line.
inline const QString placePictures = "sample:places";
/// In this smaller set, with a training and a test split, nine in ten pictures of "top left" have a yellow mark.
inline const QString markedPictures = "sample:marked";
/// These are the same pictures, with the mark on half of every class.
inline const QString mendedPictures = "sample:mended";

inline bool isPlacePictures(const QString& name)
{
    return name == placePictures || name == markedPictures || name == mendedPictures;
}

/// Enough for a small ViT. They must not be mirrored.
inline constexpr int placePicturesEpochs = 20;

/// The folder of one of those sets. It is drawn into the data folder the first time. Throws Error::Code::Write.
QString placePicturesFolder(const QString& set = placePictures, const Progress& progress = {});

} // namespace vitrine

#pragma once

#include "gui/commands/Arguments.h"

namespace vitrine {

/// Writes the photos' raw values in the Scene's view, or with --features what the model's head reads, as one .npz.
int exportStack(const Arguments& arguments, Scene scene, const QStringList& photos);

} // namespace vitrine

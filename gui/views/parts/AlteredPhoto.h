#pragma once

#include "core/image/Preprocess.h"
#include "gui/engine/models/Run.h"

namespace vitrine {

/// `photo`, at any scale, with its patches masked and shuffled as the model's input is, and then the places in
/// `missing` blanked. A map is only right over the picture that the model saw.
QImage alteredPhoto(const QImage& photo, const InputGeometry& geometry, const Experiments& experiments,
                    const QColor& blank, const std::vector<bool>& missing = {});

/// "12 patches masked", "shuffled with seed 3" ...; empty for a plain run.
QStringList experimentPhrases(const RunSpec& spec);
/// The photo with the model's own pixels in the part that it saw.
QImage withInputShown(const QImage& photo, const ModelInput& input, const Recipe& recipe);

} // namespace vitrine

#pragma once

#include "core/checkpoint/Config.h"
#include "core/checkpoint/formats/Pickle.h"

namespace vitrine {

/// The plain values in a pickle, as JSON. An object becomes its attributes. Tensors, an optimiser's state, and
/// whatever lies too deep or past a few megabytes are left out.
Config notesOfPickle(const PickleValue& root, const std::filesystem::path& file);

} // namespace vitrine

#pragma once

#include "core/model/Model.h"

#include <string>
#include <string_view>

// A Model as one string of bytes, with its weights in half precision. It carries a model to the same release of the
// core in a browser, so it is no stored format, and has no version.

namespace vitrine {

/// Leaves out the labels, the warnings and any decoder. A tensor that half precision cannot hold stays in float32.
std::string packModel(Model model);
/// Throws Error::Code::Model if the bytes are cut short.
Model unpackModel(std::string_view bytes);

} // namespace vitrine

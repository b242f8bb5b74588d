#pragma once

#include "core/model/Model.h"

#include <functional>

namespace vitrine {

struct NamedTensor {
    std::string name;
    std::vector<int> shape;
    std::function<Matrix()> values; ///< In row-major order. They are unpacked when asked for, while the model lives.
};

/// transformers' name for the model's family: its model_type.
std::string transformersType(const ModelShape& shape);

/// The weights of a model from NewModel.h, as the library's own classifier saves them.
std::vector<NamedTensor> namedTensors(const Model& model, Library library);

} // namespace vitrine

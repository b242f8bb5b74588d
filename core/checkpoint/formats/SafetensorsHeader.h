#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace vitrine {

struct TensorShape {
    std::string name;
    std::vector<std::int64_t> shape;
};

/// The bytes that start a safetensors file whose float32 tensors follow in this order.
std::string safetensorsHeader(const std::vector<TensorShape>& tensors,
                              const std::map<std::string, std::string>& metadata);

} // namespace vitrine

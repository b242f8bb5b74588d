#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace vitrine {

using Dimensions = std::vector<std::int64_t>;

/// The product of `shape`, or nothing if a dimension is negative or no file could hold so many.
std::optional<std::int64_t> elementCount(const Dimensions& shape);
/// "[3, 224, 224]"
std::string dimensionsText(const Dimensions& shape);
/// The bits in one element of a type, by its safetensors name. 0 for an unknown type.
int typeBits(const std::string& type);

/// Where a tensor lies in a weight file. The file's reader has checked that all of it is there.
struct StoredTensor {
    std::filesystem::path file;
    std::string type; ///< As safetensors names it: "F32", "BF16", "I64" ...
    Dimensions shape;
    Dimensions strides; ///< In elements; empty for plain row-major order.
    /// Reads bytes, counted from the tensor's first element. Any thread may call it.
    std::function<void(std::uint64_t offset, std::size_t count, void* bytes)> readBytes;
    std::string name;             ///< As its file has it, for messages.
    std::optional<float> epsilon; ///< A pickled model may record the epsilon of the norm whose weight this is.

    std::int64_t count() const { return elementCount(shape).value_or(0); }
    /// Whether read() can convert this type.
    bool isFloat() const;
    /// Elements first ... first + count - 1, in row-major order, as float32.
    void read(std::int64_t first, std::int64_t count, float* values) const;
};

using StoredTensors = std::map<std::string, StoredTensor>;

} // namespace vitrine

#include "core/checkpoint/formats/StoredTensor.h"

#include <algorithm>
#include <bit>

namespace vitrine {
namespace {

static_assert(std::endian::native == std::endian::little, "Weight files are little-endian, and are read as they are.");

float fromFloat16(std::uint16_t bits)
{
    // Moved into a float32's fields, the exponent is 112 too small. Multiplying mends that, for subnormals too.
    const std::uint32_t magnitude = std::uint32_t(bits & 0x7FFF) << 13;
    const auto scaled = std::bit_cast<std::uint32_t>(std::bit_cast<float>(magnitude) * 0x1p112F);
    const std::uint32_t notFinite = (bits & 0x7C00) == 0x7C00 ? 0x7F800000 : 0;
    return std::bit_cast<float>(scaled | notFinite | std::uint32_t(bits & 0x8000) << 16);
}

template <typename Element, typename Convert>
void readConverted(const StoredTensor& tensor, std::int64_t first, std::int64_t count, float* values, Convert convert)
{
    constexpr std::int64_t chunk = 1 << 16;
    std::vector<Element> stored(std::min(count, chunk));
    for (std::int64_t done = 0; done < count; done += chunk) {
        const std::int64_t part = std::min(chunk, count - done);
        tensor.readBytes((first + done) * sizeof(Element), part * sizeof(Element), stored.data());
        std::transform(stored.begin(), stored.begin() + part, values + done, convert);
    }
}

/// Elements in the order in which they are stored.
void readRun(const StoredTensor& tensor, std::int64_t first, std::int64_t count, float* values)
{
    if (tensor.type == "F32") {
        tensor.readBytes(first * sizeof(float), count * sizeof(float), values);
    } else if (tensor.type == "F16") {
        readConverted<std::uint16_t>(tensor, first, count, values,
                                     [](std::uint16_t bits) { return fromFloat16(bits); });
    } else if (tensor.type == "BF16") {
        readConverted<std::uint16_t>(tensor, first, count, values,
                                     [](std::uint32_t bits) { return std::bit_cast<float>(bits << 16); });
    } else {
        readConverted<double>(tensor, first, count, values, [](double value) { return float(value); });
    }
}

} // namespace

std::optional<std::int64_t> elementCount(const Dimensions& shape)
{
    constexpr std::int64_t most = std::int64_t(1) << 48;
    std::int64_t count = 1;
    for (const std::int64_t size : shape) {
        if (size < 0 || size > most / std::max<std::int64_t>(count, 1))
            return std::nullopt;
        count *= size;
    }
    return count;
}

std::string dimensionsText(const Dimensions& shape)
{
    std::string text;
    for (const std::int64_t size : shape)
        text.append(text.empty() ? "" : ", ").append(std::to_string(size));
    return "[" + text + "]";
}

int typeBits(const std::string& type)
{
    static const std::map<std::string, int> bits = {{"F64", 64}, {"F32", 32}, {"F16", 16}, {"BF16", 16}, {"F8", 8},
                                                    {"F6", 6},   {"F4", 4},   {"C64", 64}, {"I64", 64},  {"I32", 32},
                                                    {"I16", 16}, {"I8", 8},   {"U64", 64}, {"U32", 32},  {"U16", 16},
                                                    {"U8", 8},   {"BOOL", 8}};
    const auto found = bits.find(type.substr(0, type.find('_')));
    return found == bits.end() ? 0 : found->second;
}

bool StoredTensor::isFloat() const
{
    return type == "F32" || type == "F16" || type == "BF16" || type == "F64";
}

void StoredTensor::read(std::int64_t first, std::int64_t count, float* values) const
{
    if (count == 0)
        return;
    if (strides.empty()) {
        readRun(*this, first, count, values);
        return;
    }

    const auto place = [&](std::int64_t index) {
        std::int64_t offset = 0;
        for (std::size_t axis = shape.size(); axis-- > 0; index /= shape[axis])
            offset += index % shape[axis] * strides[axis];
        return offset;
    };
    std::vector<float> stored(place(this->count() - 1) + 1);
    readRun(*this, 0, std::int64_t(stored.size()), stored.data());
    for (std::int64_t i = 0; i < count; ++i)
        values[i] = stored[place(first + i)];
}

} // namespace vitrine

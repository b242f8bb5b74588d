#pragma once

#include "core/base/Shapes.h"

#include <cstddef>
#include <cstdint>
#include <vector>

namespace vitrine {

/// Someone else's 8-bit RGB pixels, three bytes each.
struct RgbView {
    const std::uint8_t* data = nullptr;
    Size size;
    std::ptrdiff_t stride = 0; ///< Bytes from one row to the next.

    const std::uint8_t* row(int y) const { return data + y * stride; }
};

/// 8-bit RGB pixels with no gap between rows.
class RgbImage {
public:
    explicit RgbImage(Size size) : m_size(size), m_bytes(std::size_t(stride()) * size.height) {}

    std::uint8_t* row(int y) { return m_bytes.data() + y * stride(); }
    RgbView view() const { return {m_bytes.data(), m_size, stride()}; }

private:
    std::ptrdiff_t stride() const { return std::ptrdiff_t(3) * m_size.width; }

    Size m_size;
    std::vector<std::uint8_t> m_bytes;
};

} // namespace vitrine

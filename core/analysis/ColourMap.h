#pragma once

#include <array>
#include <cstdint>

namespace vitrine {

enum class ColourMap { Inferno, Magma, Viridis, Cividis, Turbo, Grey };

/// 0xFFRRGGBB, from the lowest value to the highest.
using ColourTable = std::array<std::uint32_t, 256>;

const ColourTable& colourTable(ColourMap map);

} // namespace vitrine

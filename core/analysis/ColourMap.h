#pragma once

#include <array>
#include <cstdint>

namespace vitrine {

/// Diverging runs from blue through white to red, for signed values on a scale that is centred on 0.
enum class ColourMap { Inferno, Magma, Viridis, Cividis, Turbo, Grey, Diverging };

/// 0xFFRRGGBB, from the lowest value to the highest.
using ColourTable = std::array<std::uint32_t, 256>;

const ColourTable& colourTable(ColourMap map);

} // namespace vitrine

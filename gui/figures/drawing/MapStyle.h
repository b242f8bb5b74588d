#pragma once

/// The numbers that decide how a map looks. The web page's viewer is given the same ones.
namespace vitrine::mapStyle {

/// Heat and Spotlight reach their brightest at this percentile of the map.
inline constexpr double highPercentile = 0.99;
/// Heat starts at this one, unless the map is rectified.
inline constexpr double lowPercentile = 0.5;
/// The photo regains its colour as the opacity falls below this.
inline constexpr double fullyGreyAt = 0.6;
/// The share of its light that is taken from what the model never saw.
inline constexpr double unseenDimming = 180.0 / 256;
/// The opacity of Spotlight's black where the map is lowest.
inline constexpr double spotlightDarkness = 0.9;

} // namespace vitrine::mapStyle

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

/// In a simple figure the grey photo's shadows are lifted by this gamma.
inline constexpr double simpleGamma = 0.75;
/// Its map is more opaque by this factor from the middle of the scale up,
inline constexpr double simpleOpacityGain = 1.45;
/// and keeps this share of that opacity at the bottom.
inline constexpr double simpleLowOpacity = 0.35;

} // namespace vitrine::mapStyle

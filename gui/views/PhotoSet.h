#pragma once

#include "gui/views/View.h"

// What the views of several photos at once share.
namespace vitrine {

/// Each run is held in memory while the figure is drawn.
inline constexpr int maximumPhotosAtOnce = 36;
inline constexpr double photoNameHeight = 22;

/// The run's photo and the spec's others, each once and in their order, as far as a figure holds them.
std::vector<RunSpec> photoSetOf(const ViewInput& input);

/// "1 photo", "5 photos", "36 of 50 photos"
QString photoSetText(const ViewInput& input);

/// For raw values, which are one array. Throws Error::Code::Usage unless `grid` is that of the run's own photo.
void requireOneGrid(const ViewInput& input, Grid grid);

/// Lays out a picture for each photo, with its name under it, in the middle of `area`. Returns the pictures' places.
/// A click on a name makes that photo the current one.
std::vector<QRectF> arrangePhotoSet(const Pane& pane, const QRectF& area, const std::vector<double>& aspects);

/// For that many pictures in a narrow column.
double photoSetHeight(int count, double aspect, double width);

} // namespace vitrine

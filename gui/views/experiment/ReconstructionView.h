#pragma once

namespace vitrine {

struct FigureSpec;
struct RunSpec;

/// The share of the patches that the reconstruction hides at random, beside those that are masked.
double hiddenShareOf(const RunSpec& run, const FigureSpec& figure);

} // namespace vitrine

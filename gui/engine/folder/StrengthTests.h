#pragma once

#include "core/analysis/Intervals.h"
#include "gui/engine/folder/FolderRun.h"
#include "gui/engine/folder/Grading.h"
#include "gui/engine/folder/Pass.h"

namespace vitrine {

/// A sample of a folder at each strength of one distortion. Where the labels are not the model's classes, a photo's
/// answer at no strength stands for its label.
class StrengthTests : public Pass {
public:
    struct Point {
        Estimate right;
        Estimate score; ///< The mean score of the label.
    };

    StrengthTests(CacheAccess& waiting, const FolderRun& run, Distortion kind, int sample);

    int photos() const;
    /// None before the first photo is done.
    std::vector<Point> points() const;
    std::size_t bytes() const override { return 0; }

private:
    std::vector<int> m_right;                  ///< By point.
    std::vector<std::vector<double>> m_scores; ///< By point, and then by photo.
};

} // namespace vitrine

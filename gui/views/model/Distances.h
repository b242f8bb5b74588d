#pragma once

#include "core/analysis/HeadStatistics.h"
#include "gui/views/View.h"

namespace vitrine {

/// Every head's statistics, averaged over photos.
struct Distances {
    std::vector<HeadStatistics> heads; ///< Layer by layer.
    float uniform = 0;                 ///< The distance of a head that attends to all tokens alike.
    int photos = 1;                    ///< This many photos are measured so far.
    Warnings warnings;                 ///< Reading one photo gave these.

    std::size_t bytes() const { return bytesOf(heads); }
};

/// The spec's other photos, each once, and without the run's own.
QStringList otherPhotosOf(const ViewInput& input);

/// Over the run's photo and those others that are ready. Their runs last only while they are measured.
Distances distancesOf(const ViewInput& input);

} // namespace vitrine

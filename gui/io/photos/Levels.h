#pragma once

#include "gui/io/photos/StoredPhoto.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace vitrine {

/// The lowest and highest finite samples of a picture.
struct SampleRange {
    double lowest = std::numeric_limits<double>::infinity();
    double highest = -std::numeric_limits<double>::infinity();
    bool hasMissing = false;

    void include(double sample)
    {
        hasMissing |= std::isnan(sample);
        if (std::isfinite(sample)) {
            lowest = std::min(lowest, sample);
            highest = std::max(highest, sample);
        }
    }
};

/// How samples become 8-bit levels.
struct Levels {
    double black = 0;
    double white = 255;
    /// For 16-bit colour, as in Pillow, which prepares photos for the models' own libraries.
    bool keepsHighByte = false;

    /// NaN is black.
    uchar operator()(double sample) const
    {
        const double level = keepsHighByte ? sample / 256 : (sample - black) / (white - black) * 255 + 0.5;
        return level > 0 ? uchar(std::min(level, 255.0)) : 0;
    }
};

/// For unsigned 16-bit samples: by the smallest of 10, 12, 14 and 16 bits that holds them. Warns below 16.
Levels levelsOfBitsInUse(const SampleRange& range, bool isColour, StoredPhoto& photo);
/// For samples whose type implies no black and white. Warns.
Levels stretchedLevels(const SampleRange& range, StoredPhoto& photo);

/// Brings 16-bit pixels to 8 bits if they use 14 or fewer. Leaves all others alone.
void scaleByBitsInUse(StoredPhoto& photo, const QString& name);

} // namespace vitrine

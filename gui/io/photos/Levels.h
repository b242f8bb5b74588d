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
    double highestIn14Bits = 0;
    qint64 count = 0;
    qint64 countOver14Bits = 0;

    /// A few hot pixels do not make a picture of 12 bits one of 16.
    bool needsSixteenBits() const { return 1000 * countOver14Bits >= count; }

    void include(double sample)
    {
        hasMissing |= std::isnan(sample);
        if (std::isfinite(sample)) {
            lowest = std::min(lowest, sample);
            highest = std::max(highest, sample);
            ++count;
            if (sample < 1 << 14)
                highestIn14Bits = std::max(highestIn14Bits, sample);
            else
                ++countOver14Bits;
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

/// What a file says about samples of over 8 bits, or of a type other than unsigned.
struct DeepSamples {
    enum class Type { Unsigned16, Float, Other };

    Type type = Type::Other;
    SampleRange range;
    double declaredWhite = 0; ///< Above 0 where the file declares its depth.
    bool isColour = false;
};

/// The user's levels, else the declared ones, else those that the samples leave no doubt about. Otherwise it asks.
Levels chooseLevels(const DeepSamples& samples, const PhotoOptions& options, const QString& name);

/// Brings 16-bit pixels to 8 bits, unless they span their whole range. Leaves all others alone.
void narrowDeepPixels(StoredPhoto& photo, const PhotoOptions& options, const QString& name);

} // namespace vitrine

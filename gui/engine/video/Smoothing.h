#pragma once

#include "gui/engine/models/Labels.h"

#include <QHash>
#include <QImage>

#include <memory>
#include <mutex>

namespace vitrine {

/// What one frame of a moving picture keeps from the frames before it, so that scales and rankings do not flicker.
/// For any thread. Asking twice about one frame smooths once.
class Smoothing {
public:
    static constexpr double scoreSeconds = 0.4;
    static constexpr double scaleSeconds = 1;
    /// A class passes the one above it once its score is this many times as high.
    static constexpr float overtaking = 1.15F;

    /// `seconds` is the frame's time. `previous` is null for a first frame. It is not used after a cut, which shows
    /// in `pixels`.
    Smoothing(double seconds, std::shared_ptr<Smoothing> previous, const QImage& pixels = {});

    /// The exponential moving average of the values that each frame gave under `key`.
    std::vector<float> average(const QString& key, std::vector<float> values, double timeConstant);
    /// The leading classes, with averaged scores.
    std::vector<Prediction> predictions(const QString& key, const std::vector<float>& scores, const Labels& labels);

private:
    struct Kept {
        std::vector<float> values;
        std::vector<int> order;
    };

    std::shared_ptr<Smoothing> previous();
    Kept before(const QString& key);

    double m_seconds;
    double m_elapsed; ///< This many seconds have passed since the previous frame.
    QImage m_sketch;  ///< The frame in a few pixels.
    std::mutex m_mutex;
    std::shared_ptr<Smoothing> m_previous; ///< It may still be drawn while this frame is computed.
    QHash<QString, Kept> m_kept;
};

} // namespace vitrine

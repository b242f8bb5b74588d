#pragma once

#include "gui/engine/video/QueryFollower.h"
#include "gui/engine/video/VideoFrames.h"
#include "gui/window/state/RenderLoop.h"

// The step between decoding a live frame and drawing it.
namespace vitrine {

struct FrameOrder {
    Scene scene;
    bool runsModel = true;
    std::shared_ptr<FrameFeed> feed;
    std::shared_ptr<CacheAccess> previous;         ///< The last frame's; or null.
    std::shared_ptr<const QueryFollower> follower; ///< The follower tracks the scene's query, or is null.
};

struct ComputedFrame {
    LiveFrame live;
    std::shared_ptr<const Photo> photo;
    bool hasFailed = false; ///< The model could not run. Drawing the frame tells why.
};

/// Takes the feed's newest frame, and computes what the scene needs for it. Nothing after the last frame.
/// Throws what the feed throws.
std::optional<ComputedFrame> computeNextFrame(const FrameOrder& order, Cache& cache, const Progress& progress);

} // namespace vitrine

#include "gui/window/video/NextFrame.h"

#include "gui/engine/video/Smoothing.h"
#include "gui/views/MapView.h"
#include "gui/views/layout/ResolvedScene.h"

namespace vitrine {
namespace {

void runLiveFrame(const FrameOrder& order, LiveFrame& live)
{
    CacheAccess& access = *live.access;
    if (order.follower) {
        const auto run = tryGetRun(access, live.appliedTo(order.scene).run);
        live.followed = Query::at(placeOf(run->geometry, order.follower->find(*run->trace)));
    }
    const ResolvedScene resolved(live.appliedTo(order.scene), access, OutOfRange::Clamp);
    // A backward pass that waited for the drawing would share the cores with the next frame.
    if (const auto* view = dynamic_cast<const MapView*>(resolved.view); view && resolved.whyUnavailable.isEmpty())
        for (const ViewInput& input : resolved.inputs)
            view->map(input);
}

template <typename Work>
bool runsWithoutError(const Work& work)
{
    try {
        work();
        return true;
    } catch (const Error&) {
        return false;
    }
}

} // namespace

std::optional<ComputedFrame> computeNextFrame(const FrameOrder& order, Cache& cache, const Progress& progress)
{
    const Scene& scene = order.scene;
    const auto access = std::make_shared<CacheAccess>(cache, Progress{progress.stop});
    // Models come first: they are not transient, and a frame would grow old while they load.
    const bool hasModels = order.runsModel && runsWithoutError([&] {
                               for (const RunSpec& run : scene.runs())
                                   tryGetModel(*access, run);
                           });
    const std::optional<Frame> frame = order.feed->take(progress);
    if (!frame)
        return std::nullopt;

    access->setSmoothing(std::make_shared<Smoothing>(
        frame->seconds, order.previous ? order.previous->smoothing() : nullptr, frame->pixels));
    ComputedFrame computed{
        {scene.run.photo.name, scene.run.photo.frame, frame->number, scene.figure.query, scene.figure.query, access},
        putFrame(*access, scene.run.photo.name, *frame)};
    computed.hasFailed =
        order.runsModel && !(hasModels && runsWithoutError([&] { runLiveFrame(order, computed.live); }));
    return computed;
}

} // namespace vitrine

#include "gui/export/Clip.h"

#include "gui/draw/Painter.h"
#include "gui/engine/video/QueryFollower.h"
#include "gui/engine/video/Smoothing.h"
#include "gui/export/Export.h"
#include "gui/export/SheetLayout.h"
#include "gui/io/SafeFile.h"
#include "gui/io/Seal.h"
#include "gui/io/video/Animation.h"
#include "gui/scene/Text.h"

namespace vitrine {
namespace {

std::optional<QueryFollower> followerOfPin(Scene scene, int frame, CacheAccess& access)
{
    scene.run.photo.frame = frame;
    const ResolvedScene resolved(scene, access, OutOfRange::Refuse);
    const ViewInput& input = resolved.inputs[0];
    if (!input.at.patch)
        return std::nullopt;
    return QueryFollower(input.trace(), patchNear(input.geometry(), placeOf(input.queryGeometry(), *input.at.patch)));
}

/// It is made in memory, and browsers slow down a fast one.
void checkGifClip(const Animation& animation, QSize size)
{
    constexpr double mostPixels = 1e9;
    constexpr double shortestFrame = 0.0195;
    if (animation.seconds.back() / animation.frameCount < shortestFrame)
        throw makeError(Error::Code::Limit, {}, "A GIF shows at most 50 frames a second.",
                        "Take every second frame with --every 2, or export an MP4.");
    if (double(size.width()) * size.height() * animation.frameCount > mostPixels)
        throw makeError(Error::Code::Limit, {},
                        QString("A GIF of %1 frames of %2 × %3 pixels is too large.")
                            .arg(animation.frameCount)
                            .arg(size.width())
                            .arg(size.height()),
                        "Export an MP4, or choose a smaller --width, or fewer frames with --frames or --every.");
}

} // namespace

void checkClip(const Scene& scene, const View& view, Format format)
{
    checkFormat(scene, view, Format::Jpeg); // Each frame is an opaque still.
    if (format == Format::Mp4)
        requireMp4Encoder();
}

void exportClip(Scene scene, const ClipOptions& options, const ExportTask& task, CacheAccess& access)
{
    scene.run.photo.name = task.photo;
    if (!task.showsBurnedInText)
        refuseBurnedInText(scene, access);
    const Format format = formatOf(task.output);
    const auto video = tryGetVideo(access, scene.run.photo.name)->file;
    access.warn(video->warnings());
    const std::vector<int> frames = options.frames.in(*video);
    const Progress quiet{access.progress().stop};
    // Each frame's results are held until the next has been drawn, so those that all frames share are computed once.
    auto held = std::make_unique<CacheAccess>(access.cache(), quiet);
    const auto follower = options.follows
                              ? followerOfPin(scene, options.pinnedFrame > 0 ? options.pinnedFrame : frames[0], *held)
                              : std::nullopt;

    Animation animation{int(frames.size())};
    for (const int frame : frames)
        animation.seconds.push_back(video->secondsAt(frame) - video->secondsAt(frames[0]));
    const int last = options.frames.last > 0 ? options.frames.last : video->frameCount();
    animation.seconds.push_back(video->secondsAt(last + 1) - video->secondsAt(frames[0]));

    QSize size;
    animation.frame = [&](int index) {
        auto own = std::make_unique<CacheAccess>(access.cache(), quiet);
        if (options.smooths) {
            const Frame frame{video->read(frames[index], quiet), frames[index]};
            own->setSmoothing(std::make_shared<Smoothing>(animation.seconds[index], held->smoothing(), frame.pixels));
            putFrame(*own, scene.run.photo.name, frame);
        }
        Scene step = scene;
        step.run.photo.frame = frames[index];
        if (follower) {
            const auto run = tryGetRun(*own, step.run);
            step.figure.query = Query::at(placeOf(run->geometry, follower->find(*run->trace)));
        }
        const QImage image = toImage(composeSheet(ResolvedScene(step, *own, OutOfRange::Refuse), step.sheet));
        access.warn(own->warnings());
        held = std::move(own);
        if (size.isEmpty()) {
            size = image.size();
            if (format == Format::Gif)
                checkGifClip(animation, size);
        }
        return fittedFrame(image, size);
    };
    writeFile(task.output, sealed((format == Format::Gif ? encodeGif : encodeMp4)(animation, access.progress())));
}

} // namespace vitrine

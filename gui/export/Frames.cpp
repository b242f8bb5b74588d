#include "gui/export/Frames.h"

#include "gui/draw/Painter.h"
#include "gui/export/SheetLayout.h"
#include "gui/io/video/Animation.h"

namespace vitrine {

QByteArray encodeFrames(const Scene& scene, const ResolvedScene& resolved, Format format, CacheAccess& access,
                        double shorterBy)
{
    const ViewInput& input = resolved.inputs[0];
    const PlaybackAxis::Frames frames = axisOf(scene, *resolved.view)->frames(input.at, *input.run);
    QSize size;
    const auto frame = [&](int index) {
        Scene step = scene;
        frames.set(step, index);
        CacheAccess quiet(access.cache(), {access.progress().stop});
        const QImage image = toImage(composeSheet(
            ResolvedScene(step, frames.shareResults ? access : quiet, OutOfRange::Refuse), step.sheet, shorterBy));
        if (size.isEmpty())
            size = image.size();
        return fittedFrame(image, size);
    };
    frame(frames.count - 1);
    const Animation animation{frames.count, frames.milliseconds, frame};
    return format == Format::Gif ? encodeGif(animation, access.progress()) : encodeMp4(animation, access.progress());
}

} // namespace vitrine

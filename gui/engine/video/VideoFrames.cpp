#include "gui/engine/video/VideoFrames.h"

#include <QBuffer>

namespace vitrine {
namespace {

QString frameKey(const QString& path, int frame)
{
    return cacheKey("frame", path, frame);
}

Warning firstFrameWarning(const QString& path)
{
    return {path.toStdString(), "This is a video, so its first frame is used.",
            "Choose another with --frame, or keep one as a photo in the window."};
}

Photo photoOfFrame(CacheAccess& access, const QString& path, const Frame& frame)
{
    const auto video = Source{path}.isVideo() ? tryGetVideo(access, path) : nullptr;
    const SourceFile source = video ? video->source : SourceFile();
    return {cacheKey(frameKey(path, frame.number), source.stamp),
            frame.pixels,
            thumbnailOf(frame.pixels),
            source,
            video ? video->file->warnings() : Warnings(),
            {},
            frame.number};
}

} // namespace

std::shared_ptr<const OpenVideo> tryGetVideo(CacheAccess& access, const QString& path)
{
    return access.tryGet(path, [path](CacheAccess& waiting) {
        const SourceFile source = SourceFile::at(path);
        return OpenVideo{std::make_shared<VideoFile>(path, waiting.progress()), source};
    });
}

std::shared_ptr<const Photo> tryGetFrame(CacheAccess& access, const Source& source)
{
    const auto path = source.name;
    const int frame = source.frame;
    if (source.isCamera()) // Only putFrame() can make one of its pictures.
        return access.tryGet(frameKey(path, frame), [=](CacheAccess&) {
            Warnings warnings;
            const QImage pixels = loadDefaultFrame(path, &warnings);
            return Photo{path, pixels, thumbnailOf(pixels), {}, warnings};
        });
    if (frame == 0)
        access.warn({firstFrameWarning(path)});
    int number = std::max(frame, 1);
    if (source.isInStep) {
        const auto video = tryGetVideo(access, path);
        if (!video)
            return {};
        number = std::min(number, video->file->frameCount());
    }
    return access.tryGet(frameKey(path, number), [=](CacheAccess& waiting) {
        return photoOfFrame(waiting, path,
                            {tryGetVideo(waiting, path)->file->read(number, waiting.progress()), number});
    });
}

std::shared_ptr<const Photo> putFrame(CacheAccess& access, const QString& path, const Frame& frame)
{
    return access.compute(frameKey(path, frame.number),
                          [&](CacheAccess&) { return photoOfFrame(access, path, frame); });
}

QImage loadDefaultFrame(const QString& path, Warnings* warnings)
{
    const auto warn = [&](const Warnings& found) {
        if (warnings)
            warnings->insert(warnings->end(), found.begin(), found.end());
    };
    if (Source{path}.isCamera()) {
        warn({{"The camera", "It is off, so a sample photo stands in for it.",
               "To show a picture of your own, pause the camera and keep that frame."}});
        return loadPhoto(photoFile(path));
    }
    VideoFile video(path);
    warn(video.warnings());
    warn({firstFrameWarning(path)});
    return video.read(1);
}

FrameFile frameFile(CacheAccess& access, const Source& source)
{
    const auto photo = tryGetFrame(access, source);
    QBuffer png;
    if (!photo->pixels.save(&png, "png"))
        throw std::bad_alloc();
    return {source.isCamera() ? "From the camera.png"
                              : QString("%1, frame %2.png").arg(photoStem(source.name), QString::number(photo->frame)),
            png.data()};
}

std::vector<int> FrameRange::in(const VideoFile& video) const
{
    const int end = last > 0 ? last : video.frameCount();
    video.requireFrame(first);
    video.requireFrame(end);
    std::vector<int> frames;
    for (int frame = first; frame <= end; frame += every)
        frames.push_back(frame);
    return frames;
}

} // namespace vitrine

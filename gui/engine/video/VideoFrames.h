#pragma once

#include "gui/engine/Photo.h"
#include "gui/io/video/FrameFeed.h"
#include "gui/io/video/VideoFile.h"

// How the frames of a video or the camera become photos.
namespace vitrine {

struct OpenVideo {
    std::shared_ptr<VideoFile> file;
    SourceFile source;

    /// About what its decoder holds.
    std::size_t bytes() const { return std::size_t(32) << 20; }
};

/// Returns null if deferred.
std::shared_ptr<const OpenVideo> tryGetVideo(CacheAccess& access, const QString& path);

/// What tryGetPhoto does for a video or the camera.
std::shared_ptr<const Photo> tryGetFrame(CacheAccess& access, const Source& source);
/// Makes a frame that has been decoded the one that tryGetFrame finds, for as long as someone holds it.
std::shared_ptr<const Photo> putFrame(CacheAccess& access, const QString& path, const Frame& frame);

/// The first frame of a video, or the sample that stands in for the camera; with a warning that says so.
QImage loadDefaultFrame(const QString& path, Warnings* warnings);

/// A frame as a photo's file.
struct FrameFile {
    QString name;
    QByteArray png;
};

/// `access` must wait.
FrameFile frameFile(CacheAccess& access, const Source& source);

struct FrameRange {
    int first = 1;
    int last = 0; ///< 0 for the end.
    int every = 1;

    /// Throws Error::Code::Usage if the video is too short.
    std::vector<int> in(const VideoFile& video) const;
};

} // namespace vitrine

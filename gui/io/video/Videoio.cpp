#include "gui/io/video/Videoio.h"

#include "core/base/Progress.h"
#include "gui/draw/Allocated.h"
#include "gui/io/Module.h"
#include "gui/scene/Text.h"
#include <QOperatingSystemVersion>

namespace vitrine {

const videoio::Functions& videoModule(const QString& name)
{
    static const Module video = loadModule("video", "vitrineVideo");
    if (!video.entry)
        throw makeError(
            Error::Code::Photo, name, "This copy of Vitrine cannot read videos or cameras (" + video.fault + ").",
            "Install OpenCV's videoio and FFmpeg (libopencv-videoio-dev, libavformat-dev and libswscale-dev) and "
            "build Vitrine again.");
    static const videoio::Functions* functions = reinterpret_cast<decltype(&videoio::vitrineVideo)>(video.entry)();
    return *functions;
}

void checkVideoStatus(const videoio::Status& status, const QString& name)
{
    using Kind = videoio::Status::Kind;
    const QString detail = QString::fromStdString(status.detail);
    const auto error = [&](const QString& cause, const QString& remedy) {
        return makeError(Error::Code::Photo, name, cause, remedy);
    };
    switch (status.kind) {
    case Kind::Fine: return;
    case Kind::Cancelled: throw Cancelled();
    case Kind::NotVideo: throw error("This is not an MP4, MOV, MKV, WebM or AVI video.", "Convert it to MP4.");
    case Kind::CutOff:
        throw error("The video is cut off, or its recording was never finished.", "Copy or download it again.");
    case Kind::Damaged: throw error("The video is damaged " + detail + '.', "Copy or download it again.");
    case Kind::NoPicture: throw error("This file has only sound, and no picture.", "Choose a video.");
    case Kind::UnknownCodec: throw error("There is no decoder for its codec (" + detail + ").", "Convert it to H.264.");
    case Kind::NotStarted:
        throw error("It could not be started.", "Check that it is plugged in, free and allowed, or choose another.");
    case Kind::Missing: throw error("No camera was found.", "Plug one in, or open a video.");
    case Kind::Busy: throw error("Another program is using it.", "Close that program, or end its call.");
    case Kind::Forbidden:
        throw error("The system does not allow Vitrine to use it.",
                    QOperatingSystemVersion::currentType() == QOperatingSystemVersion::MacOS
                        ? "Allow it in System Settings, under Privacy & Security."
                        : "Join the group “video”, and log in again.");
    case Kind::Lost: throw error("It was unplugged, or has stopped sending pictures.", "Plug it in again.");
    }
}

QImage imageOf(const videoio::DecodedFrame& picture)
{
    return allocated(
        QImage(picture.pixels, picture.width, picture.height, picture.rowBytes, QImage::Format_RGB888).copy());
}

} // namespace vitrine

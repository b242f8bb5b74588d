#include "gui/io/videoio/CameraPermission.h"
#include "gui/io/videoio/Capture.h"
#include "gui/io/videoio/Probe.h"

#include <opencv2/core/utils/logger.hpp>
#include <opencv2/imgproc.hpp>
#include <opencv2/videoio.hpp>

#ifdef __linux__
#include <cerrno>
#include <fcntl.h>
#include <linux/videodev2.h>
#include <sys/ioctl.h>
#include <unistd.h>
#endif

namespace vitrine::videoio {
namespace {

#ifdef __linux__
/// A device that may not be opened is listed too, so that choosing it gives the reason.
std::vector<Device> listCameras()
{
    constexpr int mostDevices = 64;
    std::vector<Device> devices;
    for (int i = 0; i < mostDevices; ++i) {
        const std::string path = "/dev/video" + std::to_string(i);
        const int file = ::open(path.c_str(), O_RDWR | O_NONBLOCK | O_CLOEXEC);
        if (file < 0) {
            if (errno != ENOENT)
                devices.push_back({path, path});
            continue;
        }
        v4l2_capability found{};
        // Intel's IPU6 and IPU7 have dozens of nodes that stream only once a media controller has set them up.
        if (ioctl(file, VIDIOC_QUERYCAP, &found) == 0 &&
            (found.device_caps & (V4L2_CAP_VIDEO_CAPTURE | V4L2_CAP_IO_MC)) == V4L2_CAP_VIDEO_CAPTURE)
            devices.push_back({path, reinterpret_cast<const char*>(found.card)});
        close(file);
    }
    return devices;
}

bool openCamera(cv::VideoCapture& capture, const std::string& device)
{
    return capture.open(device, cv::CAP_V4L2);
}

/// videoio gives no reason, so the driver is asked.
Status::Kind whyNotStarted(const std::string& device)
{
    const int file = ::open(device.c_str(), O_RDWR | O_NONBLOCK | O_CLOEXEC);
    int reason = errno;
    if (file >= 0) {
        v4l2_requestbuffers none{};
        none.type = V4L2_BUF_TYPE_VIDEO_CAPTURE;
        none.memory = V4L2_MEMORY_MMAP;
        reason = ioctl(file, VIDIOC_REQBUFS, &none) < 0 ? errno : 0;
        close(file);
    }
    return reason == EBUSY                       ? Status::Kind::Busy
           : reason == EACCES || reason == EPERM ? Status::Kind::Forbidden
           : reason == ENOENT                    ? Status::Kind::Missing
                                                 : Status::Kind::NotStarted;
}
#else
/// videoio knows cameras by number alone, and would have to turn one on to see whether it is there.
std::vector<Device> listCameras()
{
    return {{"0", "First camera"}, {"1", "Second camera"}, {"2", "Third camera"}};
}

bool openCamera(cv::VideoCapture& capture, const std::string& device)
{
#ifdef __APPLE__
    if (!askForCamera())
        return false;
#endif
    return capture.open(std::atoi(device.c_str()));
}

Status::Kind whyNotStarted(const std::string&)
{
#ifdef __APPLE__
    if (!mayUseCamera())
        return Status::Kind::Forbidden;
#endif
    return Status::Kind::NotStarted;
}
#endif

class CameraCapture final : public Camera {
public:
    Status open(const std::string& device) override
    {
        const std::vector<Device> devices = device.empty() ? listCameras() : std::vector<Device>{{device, {}}};
        if (devices.empty())
            return {Status::Kind::Missing, {}};
        for (const Device& each : devices) {
            if (openCamera(m_capture, each.id) && m_capture.grab())
                return {};
            m_capture.release();
            // Only a device that cannot stream gives way to the next. A camera that is in use is not swapped.
            if (const Status::Kind reason = whyNotStarted(each.id); reason != Status::Kind::NotStarted)
                return {reason, {}};
        }
        return {Status::Kind::NotStarted, {}};
    }

    Status read(DecodedFrame& picture) override
    {
        // A picture that was damaged on the cable is followed by a good one.
        for (int tries = 0; tries < 10 && m_capture.grab(); ++tries) {
            if (!m_capture.retrieve(m_stored) || m_stored.type() != CV_8UC3)
                continue;
            cv::cvtColor(m_stored, m_rgb, cv::COLOR_BGR2RGB);
            picture = pictureOf(m_rgb);
            return {};
        }
        return {Status::Kind::Lost, {}};
    }

private:
    cv::VideoCapture m_capture;
    cv::Mat m_stored;
    cv::Mat m_rgb;
};

std::unique_ptr<Camera> makeCamera()
{
    return std::make_unique<CameraCapture>();
}

} // namespace

const Functions* vitrineVideo()
{
    // What concerns the user is a Status.
    silenceFfmpeg();
    cv::utils::logging::setLogLevel(cv::utils::logging::LOG_LEVEL_SILENT);
    static const Functions functions{makeFile, makeCamera, listCameras};
    return &functions;
}

} // namespace vitrine::videoio

#include "tests/gui/window/video/StandInCamera.h"

#ifdef __linux__

#include <QSettings>
#include <QThread>

#include <cerrno>
#include <cstdarg>
#include <linux/videodev2.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace vitrine::test {
namespace {

constexpr unsigned standInBuffers = 4;
constexpr unsigned standInPitch = 1 << 16; // A whole number of pages.
constexpr unsigned standInBytes = 2 * StandInCamera::size.width() * StandInCamera::size.height();

std::atomic<StandInCamera*> pluggedIn = nullptr;
struct stat pluggedInFile {};

} // namespace

StandInCamera::StandInCamera()
{
    if (!m_file.open() || !m_file.resize(standInBuffers * standInPitch) || fstat(m_file.handle(), &pluggedInFile) != 0)
        qFatal("The stand-in camera has no file.");
    QImage grey(size, QImage::Format_RGB32);
    grey.fill(Qt::gray);
    show(grey);
    pluggedIn = this;
    QSettings().setValue("camera", device());
}

StandInCamera::~StandInCamera()
{
    pluggedIn = nullptr;
}

void StandInCamera::show(const QImage& scene)
{
    const QImage seen = scene.scaled(size);
    QByteArray picture;
    for (int y = 0; y < size.height(); ++y)
        for (int x = 0; x < size.width(); ++x) { // BT.601
            const QColor pixel = seen.pixelColor(x, y);
            const double luma = 0.299 * pixel.redF() + 0.587 * pixel.greenF() + 0.114 * pixel.blueF();
            picture += char(qRound(16 + 219 * luma));
            picture +=
                char(qRound(128 + 224 * (x % 2 == 0 ? (pixel.blueF() - luma) / 1.772 : (pixel.redF() - luma) / 1.402)));
        }
    const std::scoped_lock lock(m_mutex);
    m_picture = picture;
}

int StandInCamera::answer(unsigned request, void* argument)
{
    if (request == VIDIOC_DQBUF)
        QThread::msleep(33);
    const std::scoped_lock lock(m_mutex);
    if (isUnplugged || isForbidden) {
        m_isStreaming = false;
        return isUnplugged ? ENODEV : EACCES;
    }
    if ((isBusy || m_isStreaming) && (request == VIDIOC_S_FMT || request == VIDIOC_REQBUFS))
        return EBUSY;
    switch (request) {
    case VIDIOC_QUERYCAP: {
        auto* found = static_cast<v4l2_capability*>(argument);
        found->capabilities = found->device_caps = V4L2_CAP_VIDEO_CAPTURE | V4L2_CAP_STREAMING;
        return 0;
    }
    case VIDIOC_G_FMT:
    case VIDIOC_S_FMT: { // A driver answers with the nearest format that it has.
        v4l2_pix_format& format = static_cast<v4l2_format*>(argument)->fmt.pix;
        format.width = size.width();
        format.height = size.height();
        format.pixelformat = V4L2_PIX_FMT_YUYV;
        format.bytesperline = 2 * size.width();
        format.sizeimage = standInBytes;
        return 0;
    }
    case VIDIOC_G_PARM:
    case VIDIOC_S_PARM: static_cast<v4l2_streamparm*>(argument)->parm.capture.timeperframe = {1, 30}; return 0;
    case VIDIOC_REQBUFS: {
        unsigned& count = static_cast<v4l2_requestbuffers*>(argument)->count;
        count = std::min(count, standInBuffers);
        m_queued.clear();
        return 0;
    }
    case VIDIOC_QUERYBUF: {
        auto* buffer = static_cast<v4l2_buffer*>(argument);
        buffer->length = standInBytes;
        buffer->m.offset = buffer->index * standInPitch;
        return 0;
    }
    case VIDIOC_QBUF: m_queued << static_cast<v4l2_buffer*>(argument)->index; return 0;
    case VIDIOC_DQBUF: {
        if (!m_isStreaming || m_queued.isEmpty())
            return EINVAL;
        auto* buffer = static_cast<v4l2_buffer*>(argument);
        buffer->index = m_queued.takeFirst();
        buffer->length = buffer->bytesused = standInBytes;
        return pwrite(m_file.handle(), m_picture.constData(), standInBytes, buffer->index * standInPitch) < 0 ? errno
                                                                                                              : 0;
    }
    case VIDIOC_STREAMON:
    case VIDIOC_STREAMOFF: m_isStreaming = request == VIDIOC_STREAMON; return 0;
    default: return EINVAL;
    }
}

} // namespace vitrine::test

/// It takes the place of the C library's, for the libraries that the program loads too.
extern "C" int ioctl(int file, unsigned long request, ...) noexcept
{
    using namespace vitrine::test;
    va_list rest;
    va_start(rest, request);
    void* argument = va_arg(rest, void*);
    va_end(rest);
    StandInCamera* camera = pluggedIn;
    struct stat found {};
    if (!camera || _IOC_TYPE(request) != 'V' || fstat(file, &found) != 0 || found.st_ino != pluggedInFile.st_ino ||
        found.st_dev != pluggedInFile.st_dev)
        return int(syscall(SYS_ioctl, file, request, argument));
    errno = camera->answer(unsigned(request), argument);
    return errno == 0 ? 0 : -1;
}

#endif

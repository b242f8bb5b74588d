#include "gui/io/video/Camera.h"

#include "gui/io/video/Videoio.h"

#include <QElapsedTimer>

#include <atomic>

namespace vitrine {
namespace {

const char* const cameraSubject = "The camera";

/// A source that is being closed may still hold the device, so the next one waits for its turn.
std::atomic<bool> isCameraInUse = false;

class CameraSource : public FrameSource {
public:
    explicit CameraSource(QString device) : m_device(std::move(device)) {}
    ~CameraSource() override
    {
        m_camera.reset();
        if (m_hasTurn)
            isCameraInUse = false;
    }
    Q_DISABLE_COPY_MOVE(CameraSource)

    Step advance(const Progress&) override
    {
        static std::atomic<int> count = 0;
        if (!m_camera) {
            m_hasTurn = !isCameraInUse.exchange(true);
            if (!m_hasTurn)
                return Step::Waiting;
            m_camera = videoModule(cameraSubject).makeCamera();
            checkVideoStatus(m_camera->open(m_device.toStdString()), cameraSubject);
            m_clock.start();
        }
        videoio::DecodedFrame picture;
        checkVideoStatus(m_camera->read(picture), cameraSubject);
        Frame frame{imageOf(picture), ++count, double(m_clock.elapsed()) / 1000};
        const std::scoped_lock lock(m_mutex);
        m_newest = std::move(frame);
        return Step::Advanced;
    }

    Frame current() override
    {
        const std::scoped_lock lock(m_mutex);
        return m_newest;
    }

private:
    QString m_device;
    std::unique_ptr<videoio::Camera> m_camera;
    bool m_hasTurn = false;
    QElapsedTimer m_clock;
    std::mutex m_mutex;
    Frame m_newest;
};

} // namespace

std::vector<CameraName> cameras()
{
    std::vector<CameraName> names;
    for (const videoio::Device& device : videoModule(cameraSubject).cameras())
        names.push_back({QString::fromStdString(device.id), QString::fromStdString(device.name)});
    return names;
}

std::unique_ptr<FrameSource> cameraSource(const QString& device)
{
    return std::make_unique<CameraSource>(device);
}

} // namespace vitrine

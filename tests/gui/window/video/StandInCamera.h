#pragma once

#include <QImage>
#include <QTemporaryFile>

#include <atomic>
#include <mutex>

namespace vitrine::test {

/// A Video4Linux driver inside the test program, which has its own ioctl(). Its device is a temporary file, whose
/// mapped pages are the driver's buffers. So everything above the system call runs as it does with a camera.
/// It is the chosen camera while it exists, and there is one at a time.
class StandInCamera {
public:
    StandInCamera();
    ~StandInCamera();

    QString device() const { return m_file.fileName(); }
    /// What it sees from now on.
    void show(const QImage& scene);
    bool isOn() const { return m_isStreaming; }
    /// Returns 0, or the errno of a failure.
    int answer(unsigned request, void* argument);

    std::atomic<bool> isBusy = false;
    std::atomic<bool> isForbidden = false;
    std::atomic<bool> isUnplugged = false;

    static constexpr QSize size{160, 120};

private:
    QTemporaryFile m_file;
    std::mutex m_mutex;
    QByteArray m_picture; ///< YUYV, as webcams send it.
    QList<unsigned> m_queued;
    std::atomic<bool> m_isStreaming = false;
};

} // namespace vitrine::test

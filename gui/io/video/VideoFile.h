#pragma once

#include "core/base/Progress.h"
#include "core/base/Warning.h"
#include "gui/scene/Source.h"

#include <QImage>
#include <QStringList>

#include <memory>
#include <mutex>

namespace vitrine {

namespace videoio {
class File;
}

/// Lower case, without the dot.
/// An open video, for any thread. Frames count from 1, and are quickest to read in order.
/// Throws Error::Code::Photo or Error::Code::Limit; and Error::Code::Usage for a frame that it does not have.
class VideoFile {
public:
    explicit VideoFile(const QString& path, const Progress& progress = {});
    ~VideoFile();

    const QString& path() const { return m_path; }
    const Warnings& warnings() const { return m_warnings; }
    int frameCount() const;
    /// When it starts. The frame after the last starts when the video ends.
    double secondsAt(int frame) const;
    double seconds() const { return secondsAt(frameCount() + 1); }
    /// The one that is showing then; or the first, or the last.
    int frameAt(double seconds) const;
    void requireFrame(int frame) const;

    /// Format_RGB888, upright.
    QImage read(int frame, const Progress& progress = {});
    /// Does most of the work of reading it.
    void decode(int frame, const Progress& progress = {});

private:
    QString m_path;
    Warnings m_warnings;
    std::unique_ptr<videoio::File> m_file;
    std::recursive_mutex m_mutex;
};

} // namespace vitrine

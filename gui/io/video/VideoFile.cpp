#include "gui/io/video/VideoFile.h"

#include "gui/io/SafeFile.h"
#include "gui/io/photos/StoredPhoto.h"
#include "gui/io/video/Videoio.h"
#include "gui/scene/Text.h"

#include <QFileInfo>

#include <algorithm>

namespace vitrine {
namespace {

/// FFmpeg goes by the suffix if the content tells it nothing, and would call any other file a damaged video.
void checkVideoSignature(const QString& path)
{
    QFile file(path);
    openToRead(file, Error::Code::Photo);
    const QByteArray head = file.read(12);
    if (head.isEmpty())
        throw makeError(Error::Code::Photo, path, "The file is empty.", "Copy or download it again.");
    static const QByteArrayList firstBoxes{"ftyp", "moov", "mdat", "wide", "free", "skip", "styp"};
    if (!head.startsWith("\x1a\x45\xdf\xa3") && !firstBoxes.contains(head.mid(4, 4)) && head.mid(8) != "AVI ")
        checkVideoStatus({videoio::Status::Kind::NotVideo, {}}, path);
}

} // namespace

VideoFile::VideoFile(const QString& path, const Progress& progress) : m_path(path)
{
    checkVideoSignature(path);
    m_file = videoModule(path).makeFile();
    checkVideoStatus(m_file->open(QFileInfo(literalPath(path)).absoluteFilePath().toStdString(), progress.stop), path);
    const videoio::Facts& facts = m_file->facts();
    checkPhotoSize({facts.width, facts.height}, path);
    if (facts.isCutOff)
        m_warnings.push_back({path.toStdString(),
                              "The video is cut off after frame " + std::to_string(frameCount()) + '.',
                              "Copy or download it again to see the rest."});
}

VideoFile::~VideoFile() = default;

int VideoFile::frameCount() const
{
    return int(m_file->facts().times.size()) - 1;
}

double VideoFile::secondsAt(int frame) const
{
    return m_file->facts().times[std::clamp(frame - 1, 0, frameCount())];
}

int VideoFile::frameAt(double seconds) const
{
    const std::vector<double>& times = m_file->facts().times;
    return std::clamp(int(std::ranges::upper_bound(times, seconds) - times.begin()), 1, frameCount());
}

void VideoFile::requireFrame(int frame) const
{
    if (frame < 1 || frame > frameCount())
        throw makeError(Error::Code::Usage, m_path, QString("The video has no frame %1.").arg(frame),
                        QString("Choose one from 1 to %1.").arg(frameCount()));
}

void VideoFile::decode(int frame, const Progress& progress)
{
    requireFrame(frame);
    const std::scoped_lock lock(m_mutex);
    checkVideoStatus(m_file->decode(frame - 1, progress.stop), m_path);
}

QImage VideoFile::read(int frame, const Progress& progress)
{
    const std::scoped_lock lock(m_mutex);
    decode(frame, progress);
    videoio::DecodedFrame picture;
    checkVideoStatus(m_file->retrieve(picture), m_path);
    return imageOf(picture);
}

} // namespace vitrine

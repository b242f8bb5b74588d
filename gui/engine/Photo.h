#pragma once

#include "core/base/Error.h"
#include "gui/engine/jobs/CacheAccess.h"
#include "gui/scene/PhotoOptions.h"
#include "gui/scene/Source.h"

#include <QImage>

namespace vitrine {

struct Sample {
    QString name; ///< "sample:" + name stands for it wherever a photo's path can.
    QString file;
    QString title;
    QString hint;
    QString credit;

    QString path() const { return "sample:" + name; }
};

const std::vector<Sample>& samples();

/// The file behind a photo's path. The camera's is the sample that stands in for it while it is off.
QString photoFile(const QString& path);
/// For people: a sample's title, or the file's name.
QString photoTitle(const QString& path);
/// For naming files: without folder or extension.
QString photoStem(const QString& path);

/// A name that tells nothing about the file but its kind: `stem`, and the suffix of `path` if Vitrine knows that.
QString neutralName(const QString& stem, const QString& path);

/// Asks for consent to pass on a picture whose own text identifies a patient.
Error burnedInTextQuestion(const QString& subject);
bool asksAboutBurnedInText(const Error& error);
inline constexpr auto burnedInTextFlag = "allow-burned-in-text";

struct Photo {
    QString key;   ///< Changes with the file.
    QImage pixels; ///< Format_RGB888
    QImage thumbnail;
    SourceFile source;
    Warnings warnings;
    /// What has to be answered before a model may see it. Until then its pixels are only a preview.
    Questions unanswered;
    int frame = 0; ///< The frame of a video that this is.

    std::size_t bytes() const { return totalBytes(pixels, thumbnail, source.bytes); }
};

QImage thumbnailOf(const QImage& pixels);

/// Reads a file or a sample; or the first frame of a video.
QImage loadPhoto(const QString& path, Warnings* warnings = nullptr, const PhotoOptions& options = {});

/// Returns null if deferred. The frame is the Source's, and makes no difference to a file of one picture.
std::shared_ptr<const Photo> tryGetPhoto(CacheAccess& access, const Source& source, const PhotoOptions& options = {});

/// Gets a photo for use, and so throws any questions about it that are still open.
std::shared_ptr<const Photo> tryGetAnsweredPhoto(CacheAccess& access, const Source& source,
                                                 const PhotoOptions& options);

} // namespace vitrine

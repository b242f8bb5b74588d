#pragma once

#include "gui/engine/jobs/CacheAccess.h"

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

/// The file behind a photo's path.
QString photoFile(const QString& path);
/// For people: a sample's title, or the file's name.
QString photoTitle(const QString& path);
/// For naming files: without folder or extension.
QString photoStem(const QString& path);

struct Photo {
    QString key;   ///< Changes with the file.
    QImage pixels; ///< Format_RGB888
    QImage thumbnail;
    SourceFile source;
    Warnings warnings;

    std::size_t bytes() const { return totalBytes(pixels, thumbnail, source.bytes); }
};

/// Reads a file or a sample.
QImage loadPhoto(const QString& path, Warnings* warnings = nullptr);

/// Two squares side by side, each a whole photo squashed with Pillow's bilinear filter.
QImage joinPhotos(const QImage& left, const QImage& right);

/// Null if deferred.
std::shared_ptr<const Photo> tryGetPhoto(CacheAccess& access, const QString& path);

} // namespace vitrine

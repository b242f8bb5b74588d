#pragma once

#include "gui/engine/jobs/CacheAccess.h"
#include "gui/engine/scene/Scene.h"

#include <QImage>

namespace vitrine {

class View;

enum class Format { Png, Jpeg, Svg, Pdf, Pptx, Html, Gif, Mp4, Npy, Csv };

struct FormatInfo {
    Format format;
    QString suffix;
    QString title;
};

const std::vector<FormatInfo>& formats();
/// By the extension. Throws Error::Code::Usage, with the ones that exist.
Format formatOf(const QString& path);
bool isRaw(Format format);
bool isAnimation(Format format);

/// Throws Error::Code::Usage if this view, on this sheet, cannot be had in this format.
void checkFormat(const Scene& scene, const View& view, Format format);

// These take a waiting CacheAccess.
QImage renderScene(const Scene& scene, CacheAccess& access);
QByteArray encodeScene(const Scene& scene, Format format, CacheAccess& access);

struct ExportTask {
    QString photo;
    QString output;
};

/// `pattern` with "{name}" replaced by each photo's stem. Throws Error::Code::Usage if two outputs would collide or one
/// would overwrite an input, `otherInputs` included.
std::vector<ExportTask> planOutputs(const QStringList& photos, const QString& pattern,
                                    const QStringList& otherInputs = {});

/// Throws Error::Code::Write now, instead of after the work, if a folder is missing or cannot be written to.
void requireWritable(const std::vector<ExportTask>& tasks);

/// Writes one file, whole or not at all.
void exportScene(Scene scene, const ExportTask& task, CacheAccess& access);

} // namespace vitrine

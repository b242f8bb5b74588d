#pragma once

#include "gui/engine/jobs/CacheAccess.h"
#include "gui/export/Outputs.h"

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

/// Throws burnedInTextQuestion() for a photo of the Scene that declares such text.
void refuseBurnedInText(const Scene& scene, CacheAccess& access);

/// Writes one file, whole or not at all, and seals it.
void exportScene(Scene scene, const ExportTask& task, CacheAccess& access);

} // namespace vitrine

#pragma once

#include "gui/io/videoio/VideoModule.h"

#include <QImage>

// The program's side of the video module, for files and cameras alike. Errors call the source `name`.
namespace vitrine {

/// Loads the module. Throws Error::Code::Photo if this build has none.
const videoio::Functions& videoModule(const QString& name);

/// Unless all is fine, throws Error::Code::Photo or Cancelled.
void checkVideoStatus(const videoio::Status& status, const QString& name);

/// A copy, as Format_RGB888.
QImage imageOf(const videoio::DecodedFrame& picture);

} // namespace vitrine

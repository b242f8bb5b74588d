#pragma once

#include "core/base/Progress.h"

#include <QByteArray>
#include <QUrl>

namespace vitrine {

/// The bytes behind an http, https or data link that the user dropped. Blocks, on any thread.
QByteArray fetchPhoto(const QUrl& url, const Progress& progress = {});

} // namespace vitrine

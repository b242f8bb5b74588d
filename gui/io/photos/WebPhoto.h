#pragma once

#include "core/base/Progress.h"

#include <QByteArray>
#include <QUrl>

#include <chrono>

namespace vitrine {

constexpr qint64 maxWebPhotoBytes = 200'000'000;

/// The bytes behind an http, https or data link that the user dropped. Blocks, on any thread.
/// Gives up on a server that stays silent for `patience`. Progress has a total of 0 where the size is unknown.
QByteArray fetchPhoto(const QUrl& url, const Progress& progress = {},
                      std::chrono::milliseconds patience = std::chrono::seconds(20));

} // namespace vitrine

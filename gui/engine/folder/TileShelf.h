#pragma once

#include "gui/engine/jobs/CacheAccess.h"

#include <QImage>

namespace vitrine {

/// A small picture of one of a folder's photos.
struct PhotoTile {
    QImage image; ///< Null while it is deferred, and for a photo that cannot be read.
    bool hasBurnedInText = false;
};

struct TileOrder {
    QString key;
    std::function<PhotoTile(CacheAccess& waiting)> make; ///< That access keeps nothing.
};

/// Tiles have a bounded shelf of their own, so that scrolling pushes no model or run out of the cache. Those that a
/// deferring access lacks become one job, which an urgent order puts before all others.
std::vector<PhotoTile> tilesFor(CacheAccess& access, const std::vector<TileOrder>& orders, bool isUrgent = true);

} // namespace vitrine

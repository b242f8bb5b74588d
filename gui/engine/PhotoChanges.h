#pragma once

#include "gui/engine/Photo.h"
#include "gui/scene/Scene.h"

#include <optional>

namespace vitrine {

/// The experiments that change a photo before the model's recipe sees it.
struct PhotoChanges {
    std::shared_ptr<const Photo> joined; ///< Null for none.
    std::shared_ptr<const Photo> pasted; ///< Null for none.
    QRectF region;

    /// Changes with their files.
    QString key() const;
    /// Where the pasted region lands on a photo of that size. It keeps its size and its distance from the middle, in
    /// shares of a photo's shorter side.
    QRect placeOn(QSize photo) const;
    /// Joined photos are two squares, each a whole photo squashed with Pillow's bilinear filter.
    QImage applyTo(QImage pixels) const;
};

/// Returns nothing if deferred.
std::optional<PhotoChanges> tryGetPhotoChanges(CacheAccess& access, const RunSpec& spec);

} // namespace vitrine

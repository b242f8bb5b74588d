#pragma once

#include "gui/engine/folder/Judgements.h"
#include "gui/views/folder/Gallery.h"

namespace vitrine {

// The confusion matrix and its gallery, which the Folder page and teaching share.

/// A row for each label and a column for each answer; or, where no answer is right or wrong, a list of the commonest.
/// A click sets the spec's filters, and a second one takes them off.
void drawConfusion(const Surface& surface, const QRectF& area, const Judgements& all, const FigureSpec& spec);

GalleryItem galleryItemOf(const Judgements& all, const Judgements::Entry& entry);

/// Where a gallery's pictures come from, and what a click on one does.
struct GallerySource {
    std::function<std::vector<PhotoTile>(const std::vector<Judgements::Entry>&, double side)> tiles;
    std::function<std::function<void(Scene&)>(const Judgements::Entry&)> opener;
    std::vector<float> likeness; ///< By photo, for that order.
};

/// The photos that pass the spec's filters, in its order, under a line that says which they are.
void drawJudgedPhotos(const Surface& surface, const QRectF& area, const Judgements& all, const FigureSpec& spec,
                      const GallerySource& source);

} // namespace vitrine

#pragma once

#include "gui/draw/Surface.h"
#include "gui/engine/folder/TileShelf.h"

namespace vitrine {

/// Where the tiles of a list of photos go, as many as fit.
struct GalleryPlan {
    /// `firstWanted` counts from 1. `side` is about what a tile should have.
    GalleryPlan(const QRectF& area, int total, int firstWanted, double side = 108);

    QRectF tile(int shown) const;
    /// "Photos 1 to 15 of 150"
    QString rangeText() const;

    QRectF area;
    int total;
    int columns;
    int rows;
    QSizeF pitch;
    int first; ///< From 0.
    int count;
};

struct GalleryItem {
    QString name;   ///< The pointer shows it.
    QString label;  ///< The first line under the photo.
    QString answer; ///< The second.
    QString score;  ///< It stands in a corner of the photo.
    bool isMarked = false;
    std::function<void(Scene&)> open;
};

/// Draws the tile in the middle of `rect`. A picture whose own text identifies a patient is left out of an export.
void drawTile(const Surface& surface, const QRectF& rect, const PhotoTile& tile);

/// A tile that the pointer can name and click.
void addTileHotspot(const Surface& surface, const QRectF& rect, Hover hover, const std::function<void(Scene&)>& click);

/// There is an item and a tile for each photo that the plan shows.
void drawGallery(const Surface& surface, const GalleryPlan& plan, const std::vector<GalleryItem>& items,
                 const std::vector<PhotoTile>& tiles);

/// In the window, lets the wheel and a bar at the right of `area` move a list that shows `count` of its `total`
/// entries from `first` on, `step` to a row.
void addScrolling(const Surface& surface, const QRectF& area, int first, int count, int total, int step);

} // namespace vitrine

#pragma once

#include "gui/draw/Surface.h"
#include "gui/engine/folder/FolderRun.h"
#include "gui/engine/folder/TileShelf.h"

namespace vitrine {

/// Orders the tiles of a folder's photos, for squares of one size in a figure.
class FolderTiles {
public:
    FolderTiles(const Surface& surface, FolderRun run, double side);

    /// The photo under the run's experiments.
    TileOrder whole(const QString& photo) const;
    TileOrder withMap(const QString& photo, Method method, int classIndex) const;
    /// A square around some patches, which are outlined.
    TileOrder around(const QString& photo, const std::vector<int>& patches, int patchSize = 0) const;

private:
    FolderRun m_run;
    int m_pixels;
};

} // namespace vitrine

#pragma once

#include "gui/views/MapView.h"

namespace vitrine {

/// Each is held in memory while the grid is drawn.
inline constexpr int maximumGridRuns = 36;

/// What a grid shows, before it is laid out.
struct GridCells {
    struct Cell {
        std::optional<ViewInput> input;  ///< Nothing until its run and its map are ready.
        std::optional<MapView::Map> map; ///< Nothing for the input, and where the view is unavailable.
        ColourScale scale;
        Phrases subtitle;
        QString whyUnavailable;
        bool explainsClass = false;
    };
    /// A colour scale, with what its bar says.
    struct Legend {
        ColourScale scale;
        QString label;
        ValueFormat format;
    };

    std::vector<GridColumn> columns;
    std::vector<std::vector<Cell>> rows;
    std::vector<Legend> legends;

    /// `input` is the grid view's.
    explicit GridCells(const ViewInput& input);

    /// What all of a column's cells have in common, such as "DINOv2-S/14, layer 12, mean of heads".
    QString detail(int column, bool hasPredictions) const;
};

/// The Scene that the grid view's input stands for.
Scene gridScene(const ViewInput& input);

/// "Input", "Rollout", "Attention"
QString columnTitle(const GridColumn& column);

/// Throws Error::Code::Usage for a grid that is too large, or a column that no model could draw.
void checkGrid(const Scene& scene);

} // namespace vitrine

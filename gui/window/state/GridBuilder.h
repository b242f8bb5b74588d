#pragma once

#include "gui/window/state/Session.h"

namespace vitrine {

/// Makes the Scene a grid, and keeps that grid while the user visits other views to find its next column.
class GridBuilder : public QObject {
    Q_OBJECT
public:
    GridBuilder(Session& session, QObject* parent);

    bool exists() const { return !m_grid.figure.columns.empty(); }
    /// The grid as it was last shown.
    const Scene& grid() const { return m_grid; }

    /// Each open photo beside its rollout: figure 6 of the Vision Transformer paper.
    void showInputAndRollout();
    /// Whether the view on screen holds a map, or the input, and the grid has room for it.
    bool canAddView() const;
    /// A new grid starts with the input, over the open photos.
    void addView();
    void show();
    /// Shows the grid with that change to its columns, rows or scale. Without columns it ends.
    void edit(const std::function<void(FigureSpec&)>& change);
    void end();

signals:
    void changed();

private:
    void start(const std::vector<GridColumn>& columns);

    Session& m_session;
    Scene m_grid;
};

} // namespace vitrine

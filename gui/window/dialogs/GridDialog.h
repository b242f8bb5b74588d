#pragma once

#include "gui/window/state/GridBuilder.h"

#include <QDialog>

class QListWidget;
class QVBoxLayout;

namespace vitrine {

/// Edits the grid's columns, photos and scale. It leaves the window usable, so that the next column can be found there.
class GridDialog : public QDialog {
    Q_OBJECT
public:
    GridDialog(Session& session, GridBuilder& builder, QWidget* parent);

private:
    QWidget* makeColumnRow(int index);
    void followColumns();
    void followPhotos();
    void choosePhotos();

    Session& m_session;
    GridBuilder& m_builder;
    QVBoxLayout* m_columns;
    QListWidget* m_photos;
    std::vector<GridColumn> m_listed;
};

} // namespace vitrine

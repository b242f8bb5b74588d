#pragma once

#include "gui/window/state/GridBuilder.h"

#include <QDialog>

class QScrollArea;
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
    void choosePhoto(const QString& path, bool isChosen);

    Session& m_session;
    GridBuilder& m_builder;
    QVBoxLayout* m_columns;
    QScrollArea* m_photos;
    std::vector<GridColumn> m_listed;
    QStringList m_paths;
};

} // namespace vitrine

#pragma once

#include "gui/window/shell/Actions.h"
#include "gui/window/shell/DownloadBar.h"

#include <QDialog>

class QScrollArea;

namespace vitrine {

/// The catalog and the user's own models: use, download, cancel and remove, or name any model on the hub.
class ModelPicker : public QDialog {
public:
    ModelPicker(Session& session, DownloadBar& downloads, const Actions& actions, QWidget* parent);

private:
    void fillList();
    QWidget* makeEntry(const QString& name, const QString& line, const QString& facts);
    void choose(const QString& name);
    void confirmRemoval(const QString& repo);

    Session& m_session;
    DownloadBar& m_downloads;
    QScrollArea* m_list;
    QLabel* m_problem = makeParagraph({}, 13, "error");
};

} // namespace vitrine

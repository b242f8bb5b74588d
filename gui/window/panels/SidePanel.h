#pragma once

#include "gui/window/shell/Actions.h"
#include "gui/window/state/ExperimentEditor.h"
#include "gui/window/widgets/Widgets.h"

namespace vitrine {

/// The predictions, the view's controls, and what the view shows.
class SidePanel : public QFrame {
public:
    SidePanel(Session& session, ExperimentEditor& editor, const Actions& actions);

private:
    QWidget* makePredictions();
    QWidget* makeAbout();
    void rebuildControls();
    void showMore(QWidget* button);

    Session& m_session;
    QVBoxLayout* m_controls;
    QWidget* m_findHead;
    QWidget* m_findClass;
    QString m_controlsFor;
    bool m_hasControls = false;
};

} // namespace vitrine

#pragma once

#include "gui/engine/jobs/JobRunner.h"
#include "gui/window/shell/Actions.h"
#include "gui/window/state/Session.h"
#include "gui/window/training/Training.h"

namespace vitrine {

class TeachDialog;

/// Teaching classes, and choosing or leaving a file of them.
class Teaching : public QObject {
public:
    Teaching(Session& session, QWidget* window);

    std::vector<ActionSpec> actionTable();
    /// Finds the model that they were taught on, and shows it with them.
    void openClasses(const QString& path);
    void teachFrom(const QString& path);

    // See TeachDialog and Training.
    bool mayForgetClasses();
    bool mayEndTraining() { return m_training.mayQuit(); }
    void keepForNextStart();
    /// Whether a file of classes is being read or written, or the dialog is at work.
    bool isBusy() const;

private:
    TeachDialog& openDialog();

    Session& m_session;
    QWidget* m_window;
    Training m_training{m_session, m_window};
    TeachDialog* m_dialog = nullptr; ///< The window owns it.
    JobRunner m_runner;
};

/// Shows `model` with the classes in the file at `path`, or with its own if that is empty. `settings`
/// are the file's.
void useClasses(Session& session, const QString& model, const QString& path,
                const QMap<QString, QString>& settings = {});

} // namespace vitrine

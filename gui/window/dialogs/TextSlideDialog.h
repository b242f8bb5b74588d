#pragma once

#include "gui/engine/jobs/JobRunner.h"
#include "gui/window/state/Session.h"
#include "gui/window/widgets/Widgets.h"

#include <QDialog>

namespace vitrine {

class ExportPreview;

/// A text slide's title, lines, equation and picture, beside a preview.
class TextSlideDialog : public QDialog {
    Q_OBJECT
public:
    /// Edits `slide` if there is one, a text slide's Scene under its title; or else starts a new one.
    TextSlideDialog(Session& session, const std::optional<Scene>& slide, const QString& title, QWidget* parent);

    /// Asks first, if anything was changed.
    void reject() override;

signals:
    void confirmed(const vitrine::Scene& scene, const QString& title);

private:
    QWidget* makeForm();
    void choosePicture(const QString& photo);
    QStringList entries() const;
    void refresh();

    Session& m_session;
    Scene m_scene;
    QString m_title;
    QString m_lines;
    QStringList m_entriesAtStart;
    ExportPreview* m_preview;
    DropButton* m_picture = nullptr;
    QLabel* m_problem = makeParagraph({}, 13, "error");
    QPushButton* m_confirm;
    JobRunner m_runner{Priority::Awaited};
};

} // namespace vitrine

#pragma once

#include "gui/engine/jobs/JobRunner.h"
#include "gui/export/Export.h"
#include "gui/window/state/Sharing.h"
#include "gui/window/widgets/Widgets.h"

#include <QDialog>

class QProgressBar;

namespace vitrine {

class ExportPreview;

/// The sheet's settings beside a live preview, and the writing of one figure or of many.
class ExportDialog : public QDialog {
    Q_OBJECT
public:
    /// `toLesson` opens the lesson's dialog, where there is a lesson.
    ExportDialog(Session& session, Sharing& sharing, QWidget* parent, const std::function<void()>& toLesson = {});

    /// `photos` may hold folders. `pattern` is as planOutputs takes it.
    void save(const QStringList& photos, const QString& pattern, bool showsBurnedInText = false);
    const QImage& preview() const;
    void reject() override;

private:
    enum class OwnPhotos { None, InPageModel, InThisModel };
    enum class Scope { ThisPhoto, OpenPhotos, Folder };

    /// Returns the figure on screen, as the choice of students' photos changes it.
    Scene sceneToExport() const;
    QWidget* makeForm(QWidget* heading);
    void editSheet(const std::function<void(Sheet&)>& change);
    void refresh();
    void askWhere();
    void showStatus(const QString& text, bool isError);
    void setSaving(bool saving);
    const FormatInfo& format() const { return formats()[m_format]; }

    Session& m_session;
    int m_format = 0;
    OwnPhotos m_ownPhotos = OwnPhotos::None;
    Scope m_scope = Scope::ThisPhoto;
    std::vector<std::function<void()>> m_followers;
    ExportPreview* m_preview;
    QWidget* m_form;
    QLabel* m_status = makeParagraph({}, 13, "muted");
    QLabel* m_problem = makeParagraph({}, 13, "error");
    QProgressBar* m_progress;
    QPushButton* m_save = makeButton("Save…", "main");
    JobRunner m_previewRunner{Priority::Awaited};
    JobRunner m_saveRunner{Priority::Awaited};
};

} // namespace vitrine

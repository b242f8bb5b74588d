#pragma once

#include "gui/engine/jobs/JobRunner.h"
#include "gui/export/Deck.h"
#include "gui/export/Export.h"
#include "gui/window/state/Session.h"
#include "gui/window/widgets/Widgets.h"

#include <QDialog>

class QProgressBar;

namespace vitrine {

/// Exports a lesson as a PDF deck, a PowerPoint file, a web page or a folder of pictures.
class DeckDialog : public QDialog {
    Q_OBJECT
public:
    /// `toFigure` opens the figure's dialog, where there is a figure.
    DeckDialog(Session& session, Deck deck, QWidget* parent, const std::function<void()>& toFigure = {});

    void save(const QString& output);
    /// Stops the export if one is running, and otherwise closes.
    void reject() override;

private:
    QWidget* makeForm(QWidget* heading);
    QWidget* makeSlideChooser();
    void refresh();
    void askWhere();
    void setSaving(bool saving, const QString& status, bool isError = false);

    Session& m_session;
    Deck m_deck;
    std::optional<Format> m_format = Format::Pdf; ///< None for a folder of pictures.
    std::vector<std::function<void()>> m_followers;
    QWidget* m_form;
    QProgressBar* m_progress;
    QLabel* m_status = makeParagraph({}, 13, "muted");
    QLabel* m_problem = makeParagraph({}, 13, "error");
    QPushButton* m_save = makeButton("Export…", "main");
    JobRunner m_runner;
};

} // namespace vitrine

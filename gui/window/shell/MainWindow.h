#pragma once

#include "gui/window/lessons/Lessons.h"
#include "gui/window/shell/Actions.h"
#include "gui/window/state/ExperimentEditor.h"
#include "gui/window/state/FileOpener.h"
#include "gui/window/state/FileWatcher.h"
#include "gui/window/state/FolderRunner.h"
#include "gui/window/state/IdlePrefetcher.h"
#include "gui/window/state/Recovery.h"
#include "gui/window/state/RenderLoop.h"
#include "gui/window/state/Sharing.h"
#include "gui/window/teaching/Teaching.h"
#include "gui/window/video/LivePlayer.h"

#include <QAbstractButton>
#include <QMainWindow>
#include <QUndoGroup>

namespace vitrine {

class Banner;
class Canvas;
class DownloadBar;
class PlaybackStrip;

/// Puts the parts together, and takes drops and keys for all of them.
class MainWindow : public QMainWindow {
    Q_OBJECT
public:
    MainWindow();
    ~MainWindow() override;

    /// `flags` changes the saved scene as the command line asks.
    void start(const QStringList& paths, const std::function<Scene(const Scene&)>& flags);

    /// For a log-out, which waits for no answer: saves the settings, and keeps unsaved work for the next start.
    void keepForNextStart();

    Session& session() { return m_session; }
    LivePlayer& player() { return m_player; }
    Lessons& lessons() { return m_lessons; }
    /// Nothing is being read, computed, drawn or freed, but the frames of a picture that is playing.
    bool isSettled() const
    {
        return (m_player.isPlaying() || (m_renderLoop.isSettled() && !m_renderLoop.isFreeingMemory())) &&
               !m_opener.isBusy() && !m_sharing.isBusy() && !m_lessons.isBusy() && !m_player.isBusy();
    }

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;
    void closeEvent(QCloseEvent* event) override;

private:
    std::vector<ActionSpec> actionTable();
    /// Opens the export dialog of the figure or of the lesson, each of which leads to the other.
    void openExport(bool ofLesson);
    void layOut();
    void saveSettings();
    void focusFigure();
    /// A press anywhere else takes the keyboard out of a text field or the slides: buttons do not take it.
    void leaveTextField(const QMouseEvent& press);
    QMenu* makeMainMenu();
    QWidget* makeReloadOffer();
    void showProblem(const Error& error);
    /// Opens the form for the questions, and leaves a banner from which it opens again.
    void ask(const Scene& scene, const Error& error);
    /// The levels, bands and frame of the open photo.
    void askAboutPhoto();
    void escape();
    /// Enter presses it, and Ctrl+arrows go to the figure. Returns whether the key was one of those.
    bool pressOnButton(QAbstractButton& button, QKeyEvent& key);
    void undoOrRedo(bool forwards);

    QUndoGroup m_undo; ///< Its active stack is that of the lesson or the experiment, whichever changed last.
    Session m_session;
    RenderLoop m_renderLoop{m_session};
    Recovery m_recovery{m_session, m_renderLoop};
    IdlePrefetcher m_idlePrefetcher{m_session, m_renderLoop};
    FolderRunner m_folderRunner{m_session, m_renderLoop};
    ExperimentEditor m_experiments{m_session};
    FileWatcher m_watcher{m_session};
    FileOpener m_opener{m_session};
    LivePlayer m_player{m_session, m_renderLoop, m_opener, this};
    Sharing m_sharing{m_session};
    Actions m_actions;
    Lessons m_lessons{m_session, m_renderLoop, m_actions, this};
    Teaching m_teaching{m_session, this};
    QAction m_answer{"Answer…"};
    Banner* m_banner;
    Canvas* m_canvas;
    PlaybackStrip* m_playback;
    DownloadBar* m_downloads;
};

} // namespace vitrine

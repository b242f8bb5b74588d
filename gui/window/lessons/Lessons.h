#pragma once

#include "gui/window/lessons/Presentation.h"

namespace vitrine {

/// All that the window does with lessons: their actions, and the questions that go with their files.
class Lessons : public QObject {
    Q_OBJECT
public:
    Lessons(Session& session, RenderLoop& renderLoop, const Actions& actions, QWidget* window);

    LessonEditor& editor() { return m_editor; }
    SlidePrefetcher& prefetcher() { return m_prefetcher; }
    Presentation& presentation() { return m_presentation; }
    bool isBusy() const { return m_editor.isBusy() || m_prefetcher.isBusy(); }
    bool showsPanel() const { return m_showsPanel && !m_presentation.isOn(); }

    /// `openPath` reads a lesson, and hands it to open().
    std::vector<ActionSpec> actionTable(const std::function<void(const QString&)>& openPath);
    void open(const Lesson& lesson, const QString& path);
    /// Offers back what a crash left. Hidden if there is nothing.
    QWidget* makeRecoveryOffer();
    /// Asks about unsaved work, and then saves or drops it. False if the user would rather keep the lesson open.
    bool close();

signals:
    /// The lesson, or what is shown of it.
    void changed();

private:
    void setShowsPanel(bool shows);
    /// Reports what `work` throws, and then returns false.
    bool attempt(const std::function<void()>& work);
    Slide captureView();
    void addSlide();
    bool maySetAside();
    bool save();
    bool saveAs();
    bool saveTo(const QString& path);
    QString lastFolder() const;

    Session& m_session;
    QWidget* m_window;
    LessonEditor m_editor;
    SlidePrefetcher m_prefetcher;
    Presentation m_presentation;
    std::unique_ptr<Draft> m_offered;
    bool m_showsPanel = false;
};

} // namespace vitrine

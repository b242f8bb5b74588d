#pragma once

#include "gui/engine/jobs/JobQueue.h"
#include "gui/window/presenting/Presentation.h"

namespace vitrine {

/// All that the window does with lessons: their actions, and the questions that go with their files.
class Lessons : public QObject {
    Q_OBJECT
public:
    Lessons(Session& session, RenderLoop& renderLoop, const Actions& actions, QWidget* window);

    LessonEditor& editor() { return m_editor; }
    SlidePrefetcher& prefetcher() { return m_prefetcher; }
    Presentation& presentation() { return m_presentation; }
    bool isBusy() const { return m_jobs.isBusy() || m_editor.isBusy() || m_prefetcher.isBusy(); }
    /// Whether the slides are listed, for editing.
    bool showsPanel() const { return m_panel == Panel::Slides && !m_presentation.isOn(); }
    /// Whether the lesson is being read. What the user then tries on a slide is no change to it, but for homework.
    bool isReading() const { return m_panel == Panel::Reader && !m_presentation.isOn(); }

    /// After a talk that had notes or hidden answers, and until the user asks for them.
    bool isCovered() const { return m_isCovered && !m_presentation.isOn(); }

    bool isSaving() const { return m_isSaving && m_jobs.isBusy(); }
    /// Whether Save would write anything, counting changes to the slide on screen.
    bool hasUnsavedWork() const;

    /// Whether the current slide is a text slide, and on screen.
    bool showsTextSlide() const;

    // These first ask about any change to the slide on screen.
    void goTo(int index);
    void undoOrRedo(bool forwards);
    // These wait for any slide that is being added.
    void moveSlide(int from, int to);
    void removeSlide();
    void waitForSlides();

    /// `openPath` reads a lesson, and hands it to open().
    std::vector<ActionSpec> actionTable(const std::function<void(const QString&)>& openPath,
                                        const std::function<void()>& exportLesson);
    /// `toFigure` is as DeckDialog takes it.
    void openExport(const std::function<void()>& toFigure);
    /// A worksheet, or a lesson that comes with Vitrine, opens for reading, and any other for editing.
    void open(const Lesson& lesson, const QString& path);
    /// Offers back what a crash left. Hidden if there is nothing.
    QWidget* makeRecoveryOffer();
    /// Asks about unsaved work, and saves it if told to. False if the user would rather keep the lesson open.
    bool maySetAside();
    /// Drops any unsaved work.
    void close();
    /// Asks nothing, and leaves unsaved work where the next start offers it back.
    void keepForNextStart();

signals:
    /// The lesson, or what is shown of it.
    void changed();

private:
    enum class Panel { None, Slides, Reader };

    void setPanel(Panel panel);
    /// Reports what `work` throws, and then returns false.
    bool attempt(const std::function<void()>& work);

    using SlideEdit = std::function<int(Lesson& lesson, int current, const Slide& captured)>;
    /// Makes a slide of `scene` in the background. `edit` puts it in the lesson, and returns its index.
    void capture(const Scene& scene, const SourceFiles& sources, const SlideEdit& edit,
                 const std::function<void()>& done);
    /// Makes a slide of the view on screen. Returns false, with a message, if that cannot be a slide.
    bool captureView(const SlideEdit& edit, const QString& notice);
    bool addSlide();
    bool updateSlide();
    /// A new one, or the one on screen.
    void writeTextSlide(bool isNew);
    void useOpenModel();
    /// Asks what is to become of the view on screen: a new slide, the current one, or what `otherwise` says.
    bool settleChange(const QString& otherwise);
    /// These ask if the view differs from its slide. False if the user would rather stay.
    bool mayLeaveSlide();
    bool mayWriteLesson();
    void present(bool isFromStart);

    // These return whether the saving has begun.
    bool save();
    bool saveAs();
    bool saveViewAsLesson();
    bool saveTo(const QString& path);
    void saveForStudents();
    void handIn();
    /// Asks where, and writes a changed copy of the lesson there. `done` follows "Saved PATH".
    void saveCopy(const QString& title, const std::function<Lesson(const Lesson&)>& change, const QString& done);
    /// Empty if the user cancels.
    QString askWhereToSave(const QString& title);
    bool mayPassOnPhotos();
    QString lastFolder() const;

    Session& m_session;
    QWidget* m_window;
    LessonEditor m_editor;
    SlidePrefetcher m_prefetcher;
    Presentation m_presentation;
    std::unique_ptr<Draft> m_offered;
    Panel m_panel = Panel::None;
    bool m_isCovered = false;
    QStringList m_agreedPhotos; ///< The user has agreed to save these photos with burned-in text.
    bool m_isSaving = false;    ///< One of the jobs saves the lesson.
    bool m_isCapturing = false; ///< One of the jobs makes a slide.
    JobQueue m_jobs;
};

} // namespace vitrine

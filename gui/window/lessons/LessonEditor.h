#pragma once

#include "gui/window/lessons/Draft.h"
#include "gui/window/state/History.h"

namespace vitrine {

/// The open lesson, its history and its file. Whatever differs from that file is in a Draft.
class LessonEditor : public QObject {
    Q_OBJECT
public:
    LessonEditor();
    ~LessonEditor() override { m_history.disconnect(this); }

    const Lesson& lesson() const { return m_lesson; }
    int count() const { return int(lesson().slides.size()); }
    /// -1 while there are no slides.
    int current() const { return m_current; }
    const Slide* slide() const { return m_current < 0 ? nullptr : &lesson().slides[m_current]; }
    void select(int index);

    /// One step of the history. The caller has checked the lesson's limits.
    void change(Lesson lesson, int current) { record(std::move(lesson), current); }
    void remove();
    /// The current slide stays the same one.
    void move(int from, int to);
    void setHidden(HiddenPart hidden);
    void setHasPredictions(bool has);
    /// Typing in one place is one step of the history.
    void setText(QString Slide::*member, const QString& text);

    QUndoStack& history() { return m_history; }

    QString title() const;
    /// Empty if it has yet to be given a file.
    QString file() const;
    bool isModified() const { return m_saved != lesson(); }
    /// Whether something else has written to its file meanwhile.
    bool isFileChanged() const;
    bool isBusy() const { return m_draft->isBusy(); }

    // These two drop any unsaved work.
    void load(const Lesson& lesson, const QString& path);
    /// Takes `draft`, unless it throws.
    void restore(std::unique_ptr<Draft>& draft);
    /// Writes the lesson as it is now, on any thread. Changes that are made meanwhile stay unsaved.
    JobRunner::Job saveJob(const QString& path);
    void flushDraft() { m_draft->flush(); }

signals:
    void changed();
    /// A step of the history was made, undone or redone.
    void edited();
    /// Deleting, undoing or redoing has left another view as the current slide.
    void currentReplaced();
    void failed(const vitrine::Error& error);

private:
    struct State {
        Lesson lesson;
        int current;
    };

    void begin(const Lesson& lesson, std::unique_ptr<Draft> draft);
    void record(Lesson lesson, int current, bool continuesTyping = false);
    void apply(const Lesson& lesson, int current);

    Lesson m_lesson;
    History<State> m_history;
    bool m_replacedCurrent = false; ///< By the step that is being undone or redone.
    int m_current = -1;
    QString Slide::*m_typingIn = nullptr;
    std::optional<Lesson> m_saved;
    LessonOrigin m_origin;
    std::unique_ptr<Draft> m_draft;
};

} // namespace vitrine

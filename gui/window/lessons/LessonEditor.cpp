#include "gui/window/lessons/LessonEditor.h"

#include "gui/engine/jobs/SourceFile.h"
#include "gui/engine/lessons/LessonFile.h"
#include "gui/export/Deck.h"
#include "gui/io/SafeFile.h"

#include <QFileInfo>

namespace vitrine {

LessonEditor::LessonEditor()
    : m_history([this](const State& state, bool isReplay) {
          const Scene before = slide() ? slide()->scene : Scene();
          apply(state.lesson, state.current);
          m_replacedCurrent = isReplay && slide() && slide()->scene != before;
      })
{
    m_history.setUndoLimit(200);
    connect(&m_history, &QUndoStack::indexChanged, this, [this] {
        if (m_history.count() > 0)
            emit edited();
        emit changed();
        if (std::exchange(m_replacedCurrent, false))
            emit currentReplaced();
    });
    load({}, {});
}

void LessonEditor::select(int index)
{
    if (index < 0 || index >= count() || index == m_current)
        return;
    m_current = index;
    m_typingIn = nullptr;
    emit changed();
}

void LessonEditor::remove()
{
    if (!slide())
        return;
    Lesson next = lesson();
    next.slides.erase(next.slides.begin() + m_current);
    record(std::move(next), std::min(m_current, count() - 2));
    emit currentReplaced();
}

void LessonEditor::move(int from, int to)
{
    if (std::min(from, to) < 0 || std::max(from, to) >= count())
        return;
    Lesson next = lesson();
    next.slides.erase(next.slides.begin() + from);
    next.slides.insert(next.slides.begin() + to, lesson().slides[from]);
    const int without = m_current - int(from < m_current);
    record(std::move(next), m_current == from ? to : without + int(to <= without));
}

void LessonEditor::setHidden(HiddenPart hidden)
{
    if (!slide())
        return;
    Lesson next = lesson();
    next.slides[m_current].hidden = hidden;
    record(std::move(next), m_current);
}

void LessonEditor::setHasPredictions(bool has)
{
    if (!slide())
        return;
    Lesson next = lesson();
    next.slides[m_current].hasPredictions = has;
    record(std::move(next), m_current);
}

void LessonEditor::setText(QString Slide::*member, const QString& text)
{
    if (!slide() || slide()->*member == text)
        return;
    Lesson next = lesson();
    next.slides[m_current].*member = text;
    record(std::move(next), m_current, m_typingIn == member);
    m_typingIn = member;
}

void LessonEditor::record(Lesson lesson, int current, bool continuesTyping)
{
    if (lesson != m_lesson)
        m_history.record({m_lesson, m_current}, {std::move(lesson), current}, continuesTyping);
}

void LessonEditor::apply(const Lesson& lesson, int current)
{
    m_lesson = lesson;
    m_current = current;
    m_typingIn = nullptr;
    isModified() ? m_draft->keep(m_lesson, m_origin) : m_draft->clear();
}

QString LessonEditor::title() const
{
    return m_origin.path.isEmpty() ? "New lesson" : lessonTitle(m_origin.path);
}

QString LessonEditor::file() const
{
    return shippedLessons().contains(m_origin.path) ? QString() : m_origin.path;
}

bool LessonEditor::isFileChanged() const
{
    return QFileInfo::exists(file()) && fileStamp(file()) != m_origin.stamp;
}

void LessonEditor::load(const Lesson& lesson, const QString& path)
{
    m_saved = lesson;
    m_origin = {path, fileStamp(path)};
    begin(lesson, std::make_unique<Draft>());
}

void LessonEditor::restore(std::unique_ptr<Draft>& draft)
{
    const Lesson lesson = draft->read();
    checkViews(lesson, "The unsaved lesson");
    m_saved.reset();
    m_origin = draft->origin();
    begin(lesson, std::move(draft));
}

void LessonEditor::begin(const Lesson& lesson, std::unique_ptr<Draft> draft)
{
    if (m_draft)
        m_draft->clear();
    m_draft = std::move(draft);
    connect(m_draft.get(), &Draft::failed, this, [this](const Error& error) {
        emit failed({error.code(), "Unsaved slides would not survive a crash", error.what()});
    });
    m_lesson = lesson;
    m_current = lesson.slides.empty() ? -1 : 0;
    m_typingIn = nullptr;
    m_history.clear();
    emit changed();
}

JobRunner::Job LessonEditor::saveJob(const QString& path)
{
    return [this, path, saved = m_lesson](const Progress&) {
        writeFile(path, encodeLesson(saved));
        return [=, this, stamp = fileStamp(path)] {
            m_saved = saved;
            m_origin = {path, stamp};
            apply(m_lesson, m_current);
            emit changed();
        };
    };
}

} // namespace vitrine

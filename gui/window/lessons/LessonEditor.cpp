#include "gui/window/lessons/LessonEditor.h"

#include "gui/engine/SourceFile.h"
#include "gui/engine/lessons/LessonFile.h"
#include "gui/engine/lessons/Manifest.h"
#include "gui/figures/Deck.h"
#include "gui/io/SafeFile.h"

#include <QFileInfo>

namespace vitrine {

LessonEditor::LessonEditor()
{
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

void LessonEditor::add(const Slide& slide)
{
    Lesson next = lesson();
    next.slides.insert(next.slides.begin() + (m_current + 1), slide);
    toManifest(next);
    record(std::move(next), m_current + 1);
}

void LessonEditor::replaceView(const Slide& slide)
{
    Lesson next = lesson();
    next.slides[m_current].scene = slide.scene;
    next.slides[m_current].files = slide.files;
    toManifest(next);
    record(std::move(next), m_current);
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

void LessonEditor::moveTo(int index)
{
    if (index < 0 || index >= count())
        return;
    Lesson next = lesson();
    next.slides.erase(next.slides.begin() + m_current);
    next.slides.insert(next.slides.begin() + index, *slide());
    record(std::move(next), index);
}

void LessonEditor::setText(QString Slide::*member, const QString& text)
{
    if (!slide() || slide()->*member == text)
        return;
    if (m_typingIn == member) {
        m_history[m_position].lesson.slides[m_current].*member = text;
        goTo(m_position, m_current);
    } else {
        Lesson next = lesson();
        next.slides[m_current].*member = text;
        record(std::move(next), m_current);
    }
    m_typingIn = member;
}

void LessonEditor::undo()
{
    if (canUndo())
        retrace(m_position - 1, m_history[m_position].before);
}

void LessonEditor::redo()
{
    if (canRedo())
        retrace(m_position + 1, m_history[m_position + 1].after);
}

void LessonEditor::retrace(std::size_t position, int current)
{
    const Scene before = slide() ? slide()->scene : Scene();
    goTo(position, current);
    if (slide() && slide()->scene != before)
        emit currentReplaced();
}

void LessonEditor::record(Lesson lesson, int current)
{
    if (lesson == this->lesson())
        return;
    m_history.resize(m_position + 1);
    if (m_history.size() > 200)
        m_history.erase(m_history.begin());
    m_history.push_back({std::move(lesson), m_current, current});
    goTo(m_history.size() - 1, current);
}

void LessonEditor::goTo(std::size_t position, int current)
{
    m_position = position;
    m_current = current;
    m_typingIn = nullptr;
    isModified() ? m_draft->keep(lesson(), m_origin) : m_draft->clear();
    emit edited();
    emit changed();
}

QString LessonEditor::title() const
{
    return m_origin.path.isEmpty() ? "New lesson" : lessonTitle(m_origin.path);
}

QString LessonEditor::file() const
{
    return m_origin.path == sampleLesson ? QString() : m_origin.path;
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
    m_history = {{lesson}};
    m_position = 0;
    m_current = lesson.slides.empty() ? -1 : 0;
    m_typingIn = nullptr;
    emit changed();
}

void LessonEditor::save(const QString& path)
{
    writeFile(path, encodeLesson(lesson()));
    m_saved = lesson();
    m_origin = {path, fileStamp(path)};
    m_typingIn = nullptr;
    m_draft->clear();
    emit changed();
}

} // namespace vitrine

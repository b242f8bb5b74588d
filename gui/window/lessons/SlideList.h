#pragma once

#include "gui/window/lessons/Lessons.h"

#include <QListWidget>

namespace vitrine {

/// The slides with their thumbnails. A click or an arrow key shows one; a drag or Ctrl and an arrow moves it.
class SlideList : public QListWidget {
public:
    explicit SlideList(Lessons& lessons);

protected:
    bool event(QEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    void refresh();
    /// What the key does here; or nothing.
    std::function<void()> actionFor(const QKeyEvent& key);

    Lessons& m_lessons;
    LessonEditor& m_editor;
    int m_pressedRow = -1;
};

} // namespace vitrine

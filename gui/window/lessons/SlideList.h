#pragma once

#include "gui/window/lessons/SlidePrefetcher.h"

#include <QListWidget>

namespace vitrine {

/// The slides with their thumbnails. A click or an arrow key shows one; a drag or Ctrl and an arrow moves it.
class SlideList : public QListWidget {
public:
    SlideList(LessonEditor& editor, SlidePrefetcher& prefetcher);

protected:
    bool event(QEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    void refresh();
    /// What the key does here; or nothing.
    std::function<void()> actionFor(const QKeyEvent& key);

    LessonEditor& m_editor;
    SlidePrefetcher& m_prefetcher;
};

} // namespace vitrine

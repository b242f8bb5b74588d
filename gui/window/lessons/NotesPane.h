#pragma once

#include "gui/window/lessons/LessonEditor.h"

#include <QFrame>

namespace vitrine {

/// The current slide's notes, and the next one's title.
class NotesPane : public QFrame {
public:
    explicit NotesPane(const LessonEditor& editor);

    /// As a window on another screen if there is one, which the audience does not see.
    void setShown(bool shown);
};

} // namespace vitrine

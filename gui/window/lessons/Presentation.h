#pragma once

#include "gui/window/lessons/SlidePrefetcher.h"
#include "gui/window/shell/Actions.h"

class QKeyEvent;

namespace vitrine {

/// Presenting: the window's own figure at full screen, with keys of its own that come before the window's.
class Presentation : public QObject {
    Q_OBJECT
public:
    Presentation(Session& session, LessonEditor& editor, SlidePrefetcher& prefetcher, const Actions& actions,
                 QWidget* window);

    bool isOn() const { return m_isOn; }
    void start(int slide);
    void end();

    /// Takes the place of the figure's tools.
    QWidget* makeControls();
    /// Goes under the figure; or, if there is another screen, to that.
    QWidget* makeNotes();
    HelpSection help() const;

signals:
    void changed();

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    struct Key {
        QString keys; ///< Alternatives are separated by "; ".
        QString text; ///< For the help sheet, with `shown`; or empty.
        QString shown;
        std::function<void()> run;
    };

    const Key* keyFor(const QKeyEvent& event) const;
    void step(int slides);
    void setBlank(bool blank);
    void setNotes(bool shown);

    Session& m_session;
    LessonEditor& m_editor;
    SlidePrefetcher& m_prefetcher;
    QWidget* m_window;
    std::vector<Key> m_keys;
    bool m_isOn = false;
    bool m_showsNotes = false;
    Qt::WindowStates m_stateBefore;
    QWidget* m_blank = nullptr;
};

} // namespace vitrine

#pragma once

#include "gui/window/Session.h"

namespace vitrine {

/// The experiments' history, and the brush that paints the mask.
class Laboratory : public QObject {
    Q_OBJECT
public:
    explicit Laboratory(Session& session);

    bool canUndo() const { return m_position > 0; }
    bool canRedo() const { return m_position + 1 < m_history.size(); }
    void undo() { goTo(m_position - 1); }
    void redo() { goTo(m_position + 1); }
    void reset();

    /// Whether painted patches are the ones that stay. Switching turns the mask inside out.
    bool keepsPainted() const { return m_history[m_position].keepsPainted; }
    void setKeepsPainted(bool keeps);
    int brush() const { return m_brush; }
    void setBrush(int side);

    /// A stroke is one step of the history. `erases` takes the paint off again.
    void paint(Patch centre, bool erases);
    void endStroke() { m_stroke = Stroke::None; }

signals:
    void changed();

private:
    struct State {
        Experiments experiments;
        QString joinedPhoto;
        bool keepsPainted = false;
    };
    enum class Stroke { None, Begun, Recorded };

    void record();
    void goTo(std::size_t position);
    void setMask(const std::function<bool(Patch, bool masked)>& isMasked);

    Session& m_session;
    RunSpec m_followed;
    std::vector<State> m_history{1};
    std::size_t m_position = 0;
    Stroke m_stroke = Stroke::None;
    int m_brush = 1;
};

} // namespace vitrine

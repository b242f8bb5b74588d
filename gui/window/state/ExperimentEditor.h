#pragma once

#include "gui/window/state/History.h"
#include "gui/window/state/Session.h"

namespace vitrine {

/// The experiments' history, and the brush that paints the mask.
class ExperimentEditor : public QObject {
    Q_OBJECT
public:
    explicit ExperimentEditor(Session& session);

    ~ExperimentEditor() override { m_history.disconnect(this); }

    QUndoStack& history() { return m_history; }
    void reset();

    /// Whether painted patches are the ones that stay. Switching turns the mask inside out.
    bool keepsPainted() const { return m_state.keepsPainted; }
    void setKeepsPainted(bool keeps);
    int brush() const { return m_brush; }
    void setBrush(int side);

    /// A stroke is one step of the history. `erases` takes the paint off again.
    void paint(Patch centre, bool erases);
    void endStroke() { m_isInStroke = false; }

signals:
    void changed();
    /// A step of the history was made, undone or redone.
    void edited();

private:
    struct State {
        RunSpec run; ///< It has the experiments, and nothing else.
        bool keepsPainted = false;

        bool operator==(const State&) const = default;
    };

    /// Makes a step of what changed in the scene by other means.
    void follow();
    void record(const State& state, bool continuesStroke = false);
    void apply(const State& state);
    State withMask(const std::function<bool(Patch, bool masked)>& isMasked) const;

    Session& m_session;
    RunSpec m_followed;
    State m_state;
    History<State> m_history{[this](const State& state, bool) { apply(state); }};
    bool m_isInStroke = false;
    int m_brush = 1;
};

} // namespace vitrine

#include "gui/window/state/ExperimentEditor.h"

namespace vitrine {

ExperimentEditor::ExperimentEditor(Session& session) : m_session(session)
{
    connect(&session, &Session::sceneChanged, this, &ExperimentEditor::follow);
    connect(&m_history, &QUndoStack::indexChanged, this, [this] {
        if (m_history.count() > 0)
            emit edited();
        emit changed();
    });
}

void ExperimentEditor::follow()
{
    const RunSpec& run = m_session.scene().run;
    const RunSpec before = std::exchange(m_followed, run);
    State state{.keepsPainted = keepsPainted() && !run.experiments.masked.empty()};
    state.run.setExperiments(run);
    if (!run.hasGridOf(before)) { // Earlier steps name patches and layers that may be gone.
        m_state = state;
        m_history.clear();
        emit changed();
    } else if (state.run != m_state.run) {
        record(state);
    }
}

void ExperimentEditor::record(const State& state, bool continuesStroke)
{
    if (state != m_state)
        m_history.record(m_state, state, continuesStroke);
}

void ExperimentEditor::apply(const State& state)
{
    endStroke();
    m_state = state;
    m_session.edit([&](Scene& scene) { scene.run.setExperiments(state.run); });
}

void ExperimentEditor::reset()
{
    m_session.edit([](Scene& scene) { scene.run.setExperiments({}); });
}

ExperimentEditor::State ExperimentEditor::withMask(const std::function<bool(Patch, bool)>& isMasked) const
{
    // The last frame is the changed photo's, whose grid may differ from the original's.
    std::optional<Grid> grid;
    for (const Group& group : m_session.rendered().figure.groups)
        if (!group.frames.empty())
            grid =
                group.frames.back()
                    .geometry.withPatchSize(m_session.rendered().run ? m_session.rendered().run->geometry.patchSize : 0)
                    .grid();
    State state = m_state;
    if (!grid)
        return state;
    std::vector<Patch>& masked = state.run.experiments.masked;
    PatchSet was(grid->count());
    for (const Patch patch : std::exchange(masked, {}))
        if (grid->contains(patch))
            was[grid->index(patch)] = true;
    for (int i = 0; i < grid->count(); ++i)
        if (isMasked(grid->patch(i), was[i]))
            masked.push_back(grid->patch(i));
    return state;
}

void ExperimentEditor::setKeepsPainted(bool keeps)
{
    if (keeps == keepsPainted())
        return;
    State state = withMask([](Patch, bool masked) { return !masked; });
    state.keepsPainted = keeps;
    record(state);
}

void ExperimentEditor::setBrush(int side)
{
    m_brush = side;
    emit changed();
}

void ExperimentEditor::paint(Patch centre, bool erases)
{
    const State state = withMask([&, masks = erases == keepsPainted()](Patch patch, bool masked) {
        const bool touched =
            std::max(std::abs(patch.row - centre.row), std::abs(patch.column - centre.column)) <= m_brush / 2;
        return touched ? masks : masked;
    });
    if (state == m_state)
        return;
    record(state, m_isInStroke);
    m_isInStroke = true;
}

} // namespace vitrine

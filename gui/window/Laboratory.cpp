#include "gui/window/Laboratory.h"

namespace vitrine {

Laboratory::Laboratory(Session& session) : m_session(session)
{
    connect(&session, &Session::sceneChanged, this, &Laboratory::record);
}

void Laboratory::record()
{
    const RunSpec& run = m_session.scene().run;
    const RunSpec before = std::exchange(m_followed, run);
    State state{run.experiments, run.joinedPhoto,
                keepsPainted() && (!run.experiments.masked.empty() || m_stroke != Stroke::None)};
    if (!run.hasGridOf(before)) { // Earlier steps name patches and layers that may be gone.
        m_history = {state};
        m_position = 0;
    } else if (state.experiments != m_history[m_position].experiments ||
               state.joinedPhoto != m_history[m_position].joinedPhoto) {
        m_history.resize(m_stroke == Stroke::Recorded ? m_position : m_position + 1);
        m_history.push_back(state);
        m_position = m_history.size() - 1;
        if (m_stroke == Stroke::Begun)
            m_stroke = Stroke::Recorded;
    } else {
        return;
    }
    emit changed();
}

void Laboratory::goTo(std::size_t position)
{
    if (position >= m_history.size())
        return;
    endStroke();
    m_position = position;
    m_session.edit([&](Scene& scene) {
        scene.run.experiments = m_history[position].experiments;
        scene.run.joinedPhoto = m_history[position].joinedPhoto;
    });
    emit changed();
}

void Laboratory::reset()
{
    m_session.edit([](Scene& scene) {
        scene.run.experiments = {};
        scene.run.joinedPhoto.clear();
    });
}

void Laboratory::setMask(const std::function<bool(Patch, bool)>& isMasked)
{
    // The last frame is the changed photo's, whose grid may differ from the original's.
    std::optional<Grid> grid;
    for (const Group& group : m_session.stage().figure.groups)
        if (!group.frames.empty())
            grid = group.frames.back().geometry.grid();
    if (!grid)
        return;
    m_session.edit([&](Scene& scene) {
        std::vector<Patch>& masked = scene.run.experiments.masked;
        PatchSet was(grid->count());
        for (const Patch patch : std::exchange(masked, {}))
            if (grid->contains(patch))
                was[grid->index(patch)] = true;
        for (int i = 0; i < grid->count(); ++i)
            if (isMasked(grid->patch(i), was[i]))
                masked.push_back(grid->patch(i));
    });
}

void Laboratory::setKeepsPainted(bool keeps)
{
    if (keeps == keepsPainted())
        return;
    setMask([](Patch, bool masked) { return !masked; });
    m_history[m_position].keepsPainted = keeps;
    emit changed();
}

void Laboratory::setBrush(int side)
{
    m_brush = side;
    emit changed();
}

void Laboratory::paint(Patch centre, bool erases)
{
    if (m_stroke == Stroke::None)
        m_stroke = Stroke::Begun;
    setMask([&, masks = erases == keepsPainted()](Patch patch, bool masked) {
        const bool touched =
            std::max(std::abs(patch.row - centre.row), std::abs(patch.column - centre.column)) <= m_brush / 2;
        return touched ? masks : masked;
    });
}

} // namespace vitrine

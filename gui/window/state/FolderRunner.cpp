#include "gui/window/state/FolderRunner.h"

namespace vitrine {

FolderRunner::FolderRunner(Session& session, const RenderLoop& renderLoop) : m_session(session)
{
    connect(&renderLoop, &RenderLoop::progressed, this, [this](double share) {
        if (m_session.page() == Page::Folder)
            m_unfinished = share < 1 ? std::optional(m_session.scene()) : std::nullopt;
    });
    connect(&session, &Session::sceneChanged, this, &FolderRunner::follow);
    // A failure is not reported here: it happens again on the page.
    connect(&m_work, &JobRunner::failed, this, [this] { m_unfinished.reset(); });
}

void FolderRunner::follow()
{
    const RunSpec& now = m_session.scene().run;
    if (!m_unfinished || m_session.page() == Page::Folder || m_session.talk().isOn() || now.photo.moves() ||
        now.photo.isEmpty() || m_unfinished->figure.folder != m_session.folder() ||
        m_unfinished->run.model != now.model)
        return m_work.cancel();
    if (m_work.isBusy())
        return;
    m_work.start([this, scene = *m_unfinished, &cache = m_session.cache()](const Progress& progress) {
        CacheAccess access(cache, {progress.stop});
        renderFigure(scene, access, {{980, 600}});
        return [this] { m_unfinished.reset(); };
    });
}

} // namespace vitrine

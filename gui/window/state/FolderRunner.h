#pragma once

#include "gui/window/state/RenderLoop.h"

namespace vitrine {

/// Goes on with an unfinished figure of the Folder page while another page is shown, and gives way to other work.
class FolderRunner : public QObject {
public:
    FolderRunner(Session& session, const RenderLoop& renderLoop);

private:
    void follow();

    Session& m_session;
    std::optional<Scene> m_unfinished;
    JobRunner m_work{Priority::Background};
};

} // namespace vitrine

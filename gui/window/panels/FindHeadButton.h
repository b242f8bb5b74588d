#pragma once

#include "gui/engine/jobs/JobRunner.h"
#include "gui/engine/models/FoundHeads.h"
#include "gui/window/state/Session.h"
#include "gui/window/widgets/Widgets.h"

namespace vitrine {

/// A menu of the loaded model's most teachable heads. They are scored the first time that it opens.
class FindHeadButton : public DropButton {
public:
    explicit FindHeadButton(Session& session);

private:
    void fill(QMenu* menu);
    void label(const QString& otherwise);

    Session& m_session;
    QString m_modelKey;
    std::vector<NamedHead> m_heads;
    JobRunner m_runner{Priority::Awaited};
};

} // namespace vitrine

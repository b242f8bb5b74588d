#pragma once

#include "gui/engine/FoundHeads.h"
#include "gui/engine/Lane.h"
#include "gui/window/Session.h"
#include "gui/window/Widgets.h"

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
    Lane m_lane;
};

} // namespace vitrine

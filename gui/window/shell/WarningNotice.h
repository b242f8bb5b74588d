#pragma once

#include "gui/window/state/Session.h"
#include "gui/window/widgets/Banner.h"

#include <set>

namespace vitrine {

/// Says what was left out or deserves a look, above the figure. A cause that was dismissed is not shown again, for any
/// file.
class WarningNotice : public QWidget {
public:
    /// `review` opens the form in which a model's settings are corrected.
    WarningNotice(Session& session, QAction* review);

private:
    /// One of each cause.
    Warnings unread() const;
    void refresh();

    Session& m_session;
    QAction* m_review;
    Banner* m_banner = new Banner(Banner::Tone::Notice);
    Warnings m_ofFigure;
    Warnings m_ofOtherWork;
    std::set<std::string> m_dismissed;
};

} // namespace vitrine

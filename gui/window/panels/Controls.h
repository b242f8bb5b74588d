#pragma once

#include "gui/window/state/Session.h"

namespace vitrine {

/// One row of the side panel or of its "More" pop-up.
struct Control {
    enum class Kind { Segments, Menu, Percent };

    QString label;
    Kind kind;
    QStringList options;
    std::function<int()> get; ///< An option's index, -1 for none, or a percentage.
    std::function<void(Scene&, int)> set;
    std::function<QString()> text; ///< What stands beside a slider, in place of its percentage.
};

struct ControlSet {
    QString heading;
    std::vector<Control> main;
    std::vector<Control> more;
};

/// For the view and the model that are on screen.
ControlSet controlsFor(const Session& session);

QWidget* makeLabelledRow(const QString& label, QWidget* input, int labelWidth);

/// A labelled row that follows the session.
QWidget* makeControlRow(Session& session, const Control& control, int labelWidth);

} // namespace vitrine

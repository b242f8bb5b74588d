#pragma once

#include "gui/window/Canvas.h"

namespace vitrine {

/// A Canvas that paints, and reads the pointer, at the stage's magnification. Its read-outs grow with the figure.
class MagnifiedCanvas : public Canvas {
public:
    MagnifiedCanvas(Session& session, Presenter& presenter, Laboratory& laboratory, QWidget* tools);

protected:
    void initPainter(QPainter* painter) const override;
    bool event(QEvent* event) override;

private:
    const Stage& m_stage;
};

} // namespace vitrine

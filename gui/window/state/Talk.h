#pragma once

#include "gui/views/layout/RenderedFigure.h"

#include <QObject>

namespace vitrine {

/// Says whether a talk is on, and how the figure is dressed for its audience.
class Talk : public QObject {
    Q_OBJECT

public:
    bool isOn() const { return m_isOn; }
    void setOn(bool isOn)
    {
        emit aboutToStartOrEnd();
        m_isOn = isOn;
        m_dress.reset(); // Nothing is drawn for an audience until a slide brings its dress.
    }

    const std::optional<SlideDress>& dress() const { return m_dress; }
    /// The dress waits for the next drawing, so that a title never stands over another slide.
    void setDress(const SlideDress& dress) { m_dress = dress; }

signals:
    void aboutToStartOrEnd();

private:
    bool m_isOn = false;
    std::optional<SlideDress> m_dress;
};

} // namespace vitrine

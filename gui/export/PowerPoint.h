#pragma once

#include "gui/engine/jobs/CacheAccess.h"
#include "gui/export/PowerPointFile.h"
#include "gui/scene/Scene.h"

namespace vitrine {

class View;

/// Whether Sheet::steps makes a difference to it.
bool stepsThroughLayers(const View& view);

/// Scenes as the slides of a .pptx, whose shape and colours are those of the last Scene's Sheet.
class PowerPoint {
public:
    explicit PowerPoint(QString title) : m_title(std::move(title)) {}

    /// One slide, or as Sheet::steps says. Takes a waiting CacheAccess.
    void addSlide(const Scene& scene, const QString& notes, CacheAccess& access);
    QByteArray bytes() const;

private:
    QString m_title;
    Sheet m_sheet;
    std::vector<PowerPointSlide> m_slides;
};

} // namespace vitrine

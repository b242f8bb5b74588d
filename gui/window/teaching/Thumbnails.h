#pragma once

#include "gui/engine/jobs/JobRunner.h"

#include <QCache>
#include <QImage>

class QPainter;

namespace vitrine {

/// Small squares of photos, read in the background when they are first painted.
class Thumbnails : public QObject {
    Q_OBJECT
public:
    /// Null until it has been read, or if it cannot be.
    QImage image(const QString& path);
    /// A blank tile stands in meanwhile.
    void paint(QPainter& painter, const QRect& square, const QString& path);

signals:
    void arrived();

private:
    void readNext();

    QCache<QString, QImage> m_images{500};
    QStringList m_wanted;
    JobRunner m_runner{Priority::Background};
};

} // namespace vitrine

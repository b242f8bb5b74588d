#pragma once

#include "gui/draw/PhotoFrame.h"
#include "gui/window/widgets/Style.h"

#include <QPainter>
#include <QWidget>

namespace vitrine {

/// The figure to be exported, over a chequerboard where it is transparent.
class ExportPreview : public QWidget {
public:
    QImage image;

    QRectF space() const { return rect().adjusted(20, 20, -20, -20); }

protected:
    void paintEvent(QPaintEvent*) override
    {
        QPainter painter(this);
        painter.fillRect(rect(), theme().field);
        if (image.isNull())
            return;
        const QRectF target = fitted(double(image.width()) / image.height(), space());
        QImage checks(2, 2, QImage::Format_RGB32);
        checks.fill(Qt::white);
        checks.setPixel(0, 0, 0xFFE4E7EB);
        checks.setPixel(1, 1, 0xFFE4E7EB);
        painter.fillRect(target, checks.scaled(16, 16));
        painter.setRenderHint(QPainter::SmoothPixmapTransform);
        painter.drawImage(target, image);
        painter.setPen(theme().line);
        painter.drawRect(target.adjusted(-1, -1, 0, 0));
    }
};

} // namespace vitrine

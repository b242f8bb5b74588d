#include "gui/window/teaching/Thumbnails.h"

#include "gui/engine/Photo.h"
#include "gui/window/widgets/Style.h"

#include <QPainter>
#include <QPainterPath>

namespace vitrine {

QImage Thumbnails::image(const QString& path)
{
    if (const QImage* known = m_images.object(fileStamp(path)))
        return *known;
    m_wanted.removeOne(path);
    m_wanted << path;
    if (m_wanted.size() > 200) // The oldest have been scrolled away.
        m_wanted.removeFirst();
    readNext();
    return {};
}

void Thumbnails::paint(QPainter& painter, const QRect& square, const QString& path)
{
    QPainterPath outline;
    outline.addRoundedRect(square, 5, 5);
    QBrush brush(theme().line);
    if (const QImage picture = image(path); !picture.isNull()) {
        const double scale = double(square.width()) / picture.width();
        brush = picture;
        brush.setTransform(QTransform::fromTranslate(square.x(), square.y()).scale(scale, scale));
    }
    painter.setRenderHints(QPainter::Antialiasing | QPainter::SmoothPixmapTransform);
    painter.fillPath(outline, brush);
}

void Thumbnails::readNext()
{
    if (m_runner.isBusy() || m_wanted.isEmpty())
        return;
    m_runner.start([this, path = m_wanted.last()](const Progress&) {
        const QString stamp = fileStamp(path);
        QImage square;
        try {
            const QImage photo = loadPhoto(path, nullptr, forPreview({}));
            const int side = std::min(photo.width(), photo.height());
            square = photo.copy((photo.width() - side) / 2, (photo.height() - side) / 2, side, side)
                         .scaled(128, 128, Qt::IgnoreAspectRatio, Qt::SmoothTransformation);
        } catch (const Error&) { // Teaching reports it.
        }
        return [=, this] {
            m_wanted.removeOne(path);
            m_images.insert(stamp, new QImage(square));
            readNext();
            emit arrived();
        };
    });
}

} // namespace vitrine

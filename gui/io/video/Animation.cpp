#include "gui/io/video/Animation.h"

#include "core/base/Error.h"
#include "gui/draw/Allocated.h"

#include <QPainter>

namespace vitrine {

QImage opaqueFrame(const Animation& animation, int index, QSize size)
{
    const QImage frame = index < animation.frameCount ? animation.frame(index) : QImage();
    if (frame.isNull() || (size.isValid() && frame.size() != size))
        throw Error(Error::Code::Write, {}, "An animation needs one or more frames, all of one size.");
    QImage opaque(frame.size(), QImage::Format_RGB32);
    opaque.fill(Qt::white);
    QPainter(&opaque).drawImage(opaque.rect(), frame);
    return opaque;
}

QImage fittedFrame(const QImage& image, QSize size)
{
    QImage padded = allocated({size, QImage::Format_RGB32});
    padded.fill(image.pixel(0, 0));
    const QImage fitted = image.height() > size.height()
                              ? allocated(image.scaledToHeight(size.height(), Qt::SmoothTransformation))
                              : image;
    QPainter(&padded).drawImage((size.width() - fitted.width()) / 2, 0, fitted);
    return padded;
}

} // namespace vitrine

#include "gui/io/video/Animation.h"

#include "core/base/Error.h"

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

} // namespace vitrine

#pragma once

#include <QImage>

#include <new>

namespace vitrine {

/// Qt returns a null image when memory has run out, and draws nothing for it. This throws std::bad_alloc instead.
inline QImage allocated(QImage image)
{
    if (image.isNull())
        throw std::bad_alloc();
    return image;
}

} // namespace vitrine

#pragma once

#include <QImage>

#include <new>

// Qt does not report that memory has run out: it returns null images, draws nothing for them, and waits for ever for a
// thread that could not start. Mostly that happens under a cap on the address space (ulimit -v), as clusters set.
namespace vitrine {

/// Throws std::bad_alloc for a null image.
inline QImage allocated(QImage image)
{
    if (image.isNull())
        throw std::bad_alloc();
    return image;
}

/// Under a cap, starts Qt's threads while there is room for them, or throws NotEnoughMemory. Call it first.
void prepareForMemoryCap();

/// Throws NotEnoughMemory unless a cap leaves room for `bytes`, and for Qt's own needs besides.
void requireRoomUnderCap(qint64 bytes, const QString& subject, const QString& remedy);

} // namespace vitrine

#pragma once

#include <QString>

// Qt does not report that memory has run out: it waits for ever for a thread that could not start.
// Mostly that happens under a cap on the address space (ulimit -v), as clusters set.
namespace vitrine {

/// Under a cap, starts Qt's threads while there is room for them, or throws NotEnoughMemory. Call it first.
void prepareForMemoryCap();

/// Throws NotEnoughMemory unless a cap leaves room for `bytes`, and for Qt's own needs besides.
void requireRoomUnderCap(qint64 bytes, const QString& subject, const QString& remedy);

} // namespace vitrine

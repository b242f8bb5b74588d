#pragma once

#include "gui/views/View.h"

namespace vitrine {

/// Little-endian float32.
QByteArray toNpy(const RawValues& raw);

/// Two axes give a plain table. More give a header and one line a value, with each axis counted from 0.
QByteArray toCsv(const RawValues& raw);

/// Whether the file starts as toNpy(), toCsv() or a trace makes it. Those formats have no room for a seal.
bool holdsRawValues(const QString& path);

} // namespace vitrine

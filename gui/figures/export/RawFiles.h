#pragma once

#include "gui/views/View.h"

namespace vitrine {

/// Little-endian float32.
QByteArray toNpy(const RawValues& raw);

/// Two axes give a plain table. More give a header and one line a value, with each axis counted from 0.
QByteArray toCsv(const RawValues& raw);

} // namespace vitrine

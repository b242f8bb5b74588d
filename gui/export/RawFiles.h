#pragma once

#include "gui/views/View.h"

namespace vitrine {

/// Little-endian float32.
QByteArray toNpy(const RawValues& raw);

/// Two axes give a table, with any headings and texts. More give a header and one line a value, with each axis counted
/// from 0.
QByteArray toCsv(const RawValues& raw);

/// One row of a table: its texts, and then its numbers, of which NaN gives an empty cell.
struct TableRow {
    QStringList texts;
    std::vector<float> numbers;
};

/// A spreadsheet runs none of its texts as a formula.
QByteArray toCsv(const QStringList& headings, const std::vector<TableRow>& rows);

/// The array `name`, whose first axis is the photos, and their `names`.
QByteArray toNpz(const QString& name, const RawValues& stack, const QStringList& names);

/// Whether the file starts as toNpy(), toCsv() or a trace makes it. Those formats have no room for a seal.
bool holdsRawValues(const QString& path);

} // namespace vitrine

#pragma once

#include "gui/draw/Painter.h"
#include "gui/export/Deck.h"

namespace vitrine {

/// One answer of a hand-in. Its predictions and its figure are computed anew, and nothing of them is read from the
/// file.
struct MarkedAnswer {
    QStringList cells; ///< One for each of markingColumns().
    PdfPage page;      ///< Empty unless it was asked for.
};

QStringList markingColumns();
/// `handIn` is read from the file `name`. Takes a waiting CacheAccess.
MarkedAnswer markAnswer(const Deck& handIn, int index, const QString& name, bool wantsPage, CacheAccess& access);
/// Returns one line of a CSV file, none of whose cells a spreadsheet takes for a formula, a number or a date.
QByteArray spreadsheetLine(QStringList cells);

} // namespace vitrine

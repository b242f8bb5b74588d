#pragma once

#include <QStringList>

#include <optional>

// Text files and tables as users save them.
namespace vitrine {

/// UTF-8, or UTF-16 with a byte-order mark, with every kind of line ending as "\n". Throws Error::Code::Read or Limit.
QString readTextFile(const QString& path, qint64 limit);

using TableRows = QList<QStringList>;

/// The cells of each row, without the spaces around them and the empty ones at its end.
TableRows parseCsv(const QString& text, char separator);
/// The tab, semicolon, bar or comma that parts the most of the first rows into cells.
char separatorOf(const QString& text);

/// A title or a note has one, and a row of a table more.
inline qsizetype filledCells(const QStringList& row)
{
    return row.size() - row.count(QString());
}

/// "Class name", "class_name" and "ClassName" are all "classname".
QString plainHeading(const QString& cell);
/// From 0, for a heading that says nothing of names, to 3.
int nameHeadingRank(const QString& heading);
/// A whole number that is not negative, also as pandas writes it: "3.0".
std::optional<int> wholeNumberIn(const QString& cell);

} // namespace vitrine

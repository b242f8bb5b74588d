#pragma once

#include <QStringList>

#include <optional>

namespace vitrine {

/// The two columns that matter in a table of classes.
struct LabelTable {
    QStringList names;
    /// One for each name, or empty if the rows are in class order.
    QList<int> numbers;
    /// The column of the names, from 1, if others could as well have been meant. Otherwise 0.
    int guessedColumn = 0;
};

/// Nothing if `text` is not a table, or is one of only numbers and names, whose names may hold unquoted commas.
std::optional<LabelTable> readLabelTable(const QString& text, int classes);

} // namespace vitrine

#pragma once

#include <QStringList>

#include <optional>

namespace vitrine {

/// The two columns that matter in a table of classes.
struct LabelTable {
    QStringList names;
    /// One for each name, or empty if the rows are in class order.
    QList<int> numbers;
};

/// Nothing unless `text` is a table: one that has a header, or three columns of which one numbers the classes. Throws
/// Error::Code::Read, naming `path`, where the rows or the column of the names are in doubt.
std::optional<LabelTable> readLabelTable(const QString& text, const QString& path);

} // namespace vitrine

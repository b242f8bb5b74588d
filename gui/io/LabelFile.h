#pragma once

#include "core/base/Warning.h"

#include <QStringList>

#include <string>
#include <vector>

namespace vitrine {

/// A user's names for a model's `classes` classes, in class order. Warns if it had to guess their column in a table.
std::vector<std::string> readLabelFile(const QString& path, int classes, Warnings* warnings = nullptr);
/// The same forms of file, with any number of names from 1.
QStringList readWordFile(const QString& path, Warnings* warnings = nullptr);

} // namespace vitrine

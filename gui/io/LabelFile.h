#pragma once

#include "core/base/Warning.h"

#include <QStringList>

#include <string>
#include <vector>

namespace vitrine {

/// A user's names for a model's `classes` classes, in class order.
std::vector<std::string> readLabelFile(const QString& path, int classes);
/// Reads from 1 to `most` words from any form of label file. It warns of lines that it takes for a heading or comments.
QStringList readWordFile(const QString& path, int most, Warnings* warnings = nullptr);

} // namespace vitrine

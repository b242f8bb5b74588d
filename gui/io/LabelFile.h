#pragma once

#include <QString>

#include <string>
#include <vector>

namespace vitrine {

/// A user's names for a model's `classes` classes, in class order.
std::vector<std::string> readLabelFile(const QString& path, int classes);

} // namespace vitrine

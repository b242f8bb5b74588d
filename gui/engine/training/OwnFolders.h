#pragma once

#include <QStringList>

// Which entries of a trained model's folder, or of a run's work folder, Vitrine wrote. It deletes no others.
namespace vitrine {

enum class OwnFolder { Model, Work };

/// A work folder holds an empty file of this name.
inline constexpr auto workFolderMark = "vitrine-training";

/// From the folder. A foreign folder stands for all that it holds.
QStringList foreignEntries(const QString& folder, OwnFolder kind);

/// Removes Vitrine's entries, and the folder too unless it holds others.
void removeOwnEntries(const QString& folder, OwnFolder kind);

} // namespace vitrine

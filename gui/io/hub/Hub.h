#pragma once

#include "core/base/Progress.h"

#include <QString>

#include <optional>

/// Models on huggingface.co, and the cache that Vitrine shares with Python's huggingface_hub.
namespace vitrine::hub {

bool isRepoId(const QString& text);
bool isOffline();

/// The snapshot folder, if it holds all that the model needs. Never touches the network.
std::optional<QString> findModel(const QString& repo);

/// Downloads what is missing and returns the snapshot folder. Blocks, on any thread; progress is in bytes.
/// Throws Error, or Cancelled after keeping what has arrived for next time.
QString downloadModel(const QString& repo, const Progress& progress = {});

/// What the model takes in the cache, partial downloads included.
qint64 cachedBytes(const QString& repo);
void removeModel(const QString& repo);

} // namespace vitrine::hub

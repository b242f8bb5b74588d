#pragma once

#include "core/base/Progress.h"
#include "core/base/Warning.h"

#include <QString>

#include <optional>

/// Models on huggingface.co, and the cache that Vitrine shares with Python's huggingface_hub.
/// A `reference` is "owner/model" or "owner/model@revision", where the revision is a branch, a tag or a commit.
namespace vitrine::hub {

bool isRepoId(const QString& text);
bool isOffline();

/// The reference that `text` stands for: itself, the same after "hf-hub:", or the address of a model's page or file.
/// "@main" is left out. Warns of an address within a subfolder, since the reference is to the whole repository.
std::optional<QString> parseReference(const QString& text, Warnings* warnings = nullptr);

/// The folder to load, if the cache holds all that the model needs. Never touches the network.
/// For an adapter, that leaves out its base model.
std::optional<QString> findModel(const QString& reference);

/// Downloads what is missing and returns the folder to load. Blocks, on any thread; progress is in bytes.
/// Throws Error, or Cancelled after keeping what has arrived for next time. Warns of a rejected access token.
QString downloadModel(const QString& reference, const Progress& progress = {}, Warnings* warnings = nullptr);

/// The size of the model's files in the cache, partial downloads and files shared with other models included.
qint64 cachedBytes(const QString& reference);
/// Removes the revision, or all of them if none is named. Returns the bytes freed: files that others share stay.
qint64 removeModel(const QString& reference);

} // namespace vitrine::hub

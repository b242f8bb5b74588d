#pragma once

#include "gui/engine/jobs/CacheAccess.h"
#include "gui/engine/lessons/Lesson.h"

// How a slide names a model without giving away its path, and finds it again.
namespace vitrine {

/// A catalog name, a hub id, or "local:FOLDER/FINGERPRINT". Reads a local model.
QString slideModelName(const RunSpec& run, CacheAccess& access);

/// Whether the name is that of a local model with its fingerprint, which version 1 of a lesson lacks.
bool hasFingerprint(const QString& name);

/// What a Scene on this computer calls the model of a slide's run. Throws Error::Code::Model for a local one that is
/// not among `atHand`.
QString placeModel(const RunSpec& named, const QStringList& atHand, CacheAccess& access);

/// The first of its models that placeModel() cannot find; or nothing.
QString missingModelOf(const Slide& slide, const QStringList& atHand, CacheAccess& access);

Lesson withModelRenamed(Lesson lesson, const QString& from, const QString& to);

} // namespace vitrine

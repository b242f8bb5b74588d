#pragma once

#include "gui/engine/jobs/SourceFile.h"
#include "gui/engine/scene/Scene.h"

#include <QMap>

#include <optional>

namespace vitrine {

/// The key of a PNG's text chunk that holds its Scene.
inline const QString sceneChunk = QStringLiteral("VitrineScene");

/// The Scene as a figure carries it. Files keep their names but lose their folders; photos gain the fingerprint
/// of the bytes that `drawn` read.
QString storeScene(const Scene& scene, const SourceFiles& drawn = {});

/// Each photo that the Scene names, under "photo", "compare-photo", "join", "with-photo-1", "row-1" and so on.
QMap<QString, QString*> photoSettings(Scene& scene);

struct StoredScene {
    Scene scene;
    QMap<QString, QString> fingerprints; ///< SHA-256 by photoSettings()
    QStringList localModels;             ///< The models that were folders or files.

    /// The first of `candidates` that is the photo which that setting named.
    std::optional<QString> findPhoto(const QString& setting, const QStringList& candidates) const;
};

/// Nothing unless `path` is a PNG or SVG that Vitrine exported. Throws if its Scene cannot be understood.
std::optional<StoredScene> readStoredScene(const QString& path);

} // namespace vitrine

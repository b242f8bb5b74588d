#pragma once

#include "gui/engine/jobs/CacheAccess.h"
#include "gui/scene/Scene.h"

#include <QMap>

#include <optional>

namespace vitrine {

/// The key of a PNG's text chunk that holds its Scene.
inline const QString sceneChunk = QStringLiteral("VitrineScene");

/// The Scene as a figure carries it. A file or a local model keeps its name only if that is among the figure's `shown`
/// words, and is known by its content. `drawn` is the access that the figure was drawn with.
QString storeScene(const Scene& scene, const QString& shown, CacheAccess& drawn);

/// Each file that the Scene names, under "photo", "compare-photo", "row-1", "labels", "column-2-classes" and so on.
QMap<QString, QString*> fileSettings(Scene& scene);

/// What a file is known by.
struct FileIdentity {
    qint64 bytes = -1; ///< Version 1 lacks it.
    QString sha256;
    bool isOfEnds = false; ///< The digest is of the first and the last megabyte only.

    /// Whether the file at `path` is that one.
    bool matches(const QString& path, const Progress& progress) const;
};

struct StoredScene {
    Scene scene;
    QMap<QString, FileIdentity> files; ///< By fileSettings(). Version 1 has only its photos here.
    QStringList localModels;           ///< The models that were folders or files.
    QMap<QString, QString> weights;    ///< The whole fingerprint of each model. Version 1 has none.
};

/// Nothing unless `path` is a PNG or SVG that Vitrine exported. Throws if its Scene cannot be understood.
std::optional<StoredScene> readStoredScene(const QString& path);

/// Whether it is a figure with a Scene of version 1, which had no seal.
bool isUnsealedFigure(const QString& path);

} // namespace vitrine

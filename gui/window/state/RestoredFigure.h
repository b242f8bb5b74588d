#pragma once

#include "core/base/Warning.h"
#include "gui/figures/export/StoredScene.h"

namespace vitrine {

class Session;

/// Finds the files of an exported figure's Scene, which stores only their names.
class RestoredFigure {
public:
    /// Looks for its photos beside `path` and among the `known` files and folders. Reads them, so it may take a while.
    RestoredFigure(StoredScene stored, QString path, const QStringList& known);

    /// What is not found is left out, even its own photo.
    const Scene& scene() const { return m_scene; }
    const QString& path() const { return m_path; }
    /// As the figure names it.
    const QString& photoName() const { return m_stored.scene.run.photo; }

    /// Finds its local models, labels and classes, and reports all that is missing but its own photo.
    void complete(Session& session);

private:
    void findByName(QString& name, QStringList paths, const QString& otherwise);

    StoredScene m_stored;
    QString m_path;
    Scene m_scene;
    QStringList m_lost;
    Warnings m_warnings;
};

} // namespace vitrine

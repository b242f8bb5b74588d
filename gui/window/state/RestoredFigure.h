#pragma once

#include "core/base/Error.h"
#include "gui/export/StoredScene.h"

namespace vitrine {

/// What the window has at hand.
struct FigureSurroundings {
    QStringList files;  ///< Files and folders that were opened.
    QStringList models; ///< Local ones.
    QString openModel;  ///< It stands in for a model that is not found.
};

/// Finds the files and models of an exported figure's Scene, which knows them by their content.
class RestoredFigure {
public:
    /// Looks beside `path` and among the surroundings. It reads files and models, so it may take a while.
    RestoredFigure(StoredScene stored, QString path, const FigureSurroundings& surroundings, CacheAccess& access);

    /// What is not found is left out, even its own photo.
    const Scene& scene() const { return m_scene; }
    const QString& path() const { return m_path; }
    /// Describes the figure's own photo for a message.
    QString photoInWords() const;
    /// About all that is missing but its own photo.
    std::optional<Error> problem() const;

private:
    QString findFile(const QString& setting, const QString& name, const QStringList& known,
                     const Progress& progress) const;
    /// Returns those of its photos that may be files of the figure.
    QStringList findFolder(const QStringList& known, CacheAccess& access);
    QString findModel(const RunSpec& run, const QStringList& known, CacheAccess& access);
    /// For version 1, which knows a model or a file of names only by what it is called. Empty if several are.
    QString findByName(const QString& name, QStringList paths) const;
    void dropWhatIsLost();

    StoredScene m_stored;
    QString m_path;
    Scene m_scene;
    QStringList m_lost;
};

} // namespace vitrine

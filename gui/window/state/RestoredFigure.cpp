#include "gui/window/state/RestoredFigure.h"

#include "gui/io/Text.h"
#include "gui/window/state/Session.h"

#include <QDir>

namespace vitrine {

RestoredFigure::RestoredFigure(StoredScene stored, QString path, const QStringList& known)
    : m_stored(std::move(stored)), m_path(std::move(path)), m_scene(m_stored.scene)
{
    if (!m_scene.figure.view.isEmpty())
        viewNamed(m_scene.figure.view);
    for (const auto& [setting, photo] : photoSettings(m_scene).toStdMap()) {
        const QString name = *photo;
        QStringList candidates{photoFile(name) == name ? QFileInfo(m_path).dir().filePath(name) : name};
        for (const QString& other : known)
            candidates << other << (QFileInfo(other).isDir() ? QDir(other) : QFileInfo(other).dir()).filePath(name);
        candidates.removeDuplicates();
        *photo = m_stored.findPhoto(setting, candidates).value_or(QString());
        if (photo->isEmpty() && setting != "photo")
            m_lost << name;
    }
    m_scene.figure.otherPhotos.removeAll(QString());
    m_scene.figure.rows.removeAll(QString());
}

void RestoredFigure::findByName(QString& name, QStringList paths, const QString& otherwise)
{
    if (name.isEmpty())
        return;
    paths << QFileInfo(m_path).dir().filePath(name);
    paths.removeIf([&](const QString& file) { return QFileInfo(file).fileName() != name || !QFileInfo::exists(file); });
    if (paths.isEmpty())
        m_lost << name;
    else if (std::ranges::any_of(paths, [&](const QString& file) { return QFileInfo(file) != QFileInfo(paths[0]); }))
        m_warnings.push_back({m_path.toStdString(),
                              QString("The figure names only “%1”, and of several with that name, %2 was used.")
                                  .arg(name, paths[0])
                                  .toStdString(),
                              "Open the other one if this is wrong."});
    name = paths.value(0, otherwise);
}

void RestoredFigure::complete(Session& session)
{
    const RunSpec& now = session.scene().run;
    if (m_stored.localModels.contains(m_scene.run.model))
        findByName(m_scene.run.model, session.ownModels(), now.model);
    if (m_stored.localModels.contains(m_scene.compareModel))
        findByName(m_scene.compareModel, session.ownModels(), {});
    for (GridColumn& column : m_scene.figure.columns)
        for (auto& [flag, text] : column.settings) {
            if (flag == setting::model.flag && m_stored.localModels.contains(text))
                findByName(text, session.ownModels(), {});
            if (flag == setting::labels.flag || flag == setting::classes.flag)
                findByName(text, QStringList{now.labels, now.classes} + session.recentFiles(), {});
        }
    std::erase_if(m_scene.figure.columns, [](const GridColumn& column) { // Those that lost a file.
        return std::ranges::any_of(column.settings, [](const auto& entry) { return entry.second.isEmpty(); });
    });
    findByName(m_scene.run.labels, {now.labels}, {});
    findByName(m_scene.run.classes, QStringList{now.classes} + session.recentFiles(), {});
    if (m_scene.run.classes.isEmpty() &&
        !m_stored.scene.run.classes.isEmpty()) { // The indices would name the model's own classes instead.
        m_scene.figure.classNames.clear();
        m_scene.figure.classIndices.clear();
    }
    emit session.warned(m_warnings);
    if (!m_lost.isEmpty())
        emit session.problem(makeError(Error::Code::Read, m_path,
                                       "It was made with " + m_lost.join(" and ") + ", which was not found.",
                                       "Open that, then drop the figure again."));
}

} // namespace vitrine

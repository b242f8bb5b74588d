#include "gui/window/state/RestoredFigure.h"

#include "gui/engine/folder/Folder.h"
#include "gui/engine/models/ModelSearch.h"
#include "gui/engine/models/ModelSource.h"
#include "gui/scene/Text.h"
#include "gui/views/View.h"

#include <QDir>
#include <QRegularExpression>

namespace vitrine {
namespace {

/// A name that the figure did not show is of no use to the reader.
QString inWords(const QString& name, const QString& otherwise)
{
    static const QRegularExpression neutral(R"(\A(file-\d+(\.|\z)|model-[0-9a-f]{16}\z))");
    return name.contains(neutral) ? otherwise : "“" + name + "”";
}

} // namespace

RestoredFigure::RestoredFigure(StoredScene stored, QString path, const FigureSurroundings& surroundings,
                               CacheAccess& access)
    : m_stored(std::move(stored)), m_path(std::move(path)), m_scene(m_stored.scene)
{
    namedView(m_scene.figure); // This refuses a view that does not exist.
    const std::vector<RunSpec> runs = m_scene.runs();
    for (QString* model : m_scene.models()) {
        const auto run = std::ranges::find(runs, *model, &RunSpec::model);
        *model = findModel(run == runs.end() ? RunSpec{.model = *model} : *run, surroundings.models, access);
    }
    if (m_scene.run.model.isEmpty() || m_scene.kind() == SceneKind::Text)
        m_scene.run.model = surroundings.openModel;
    const QStringList known = surroundings.files + findFolder(surroundings.files, access);
    for (const auto& [setting, file] : fileSettings(m_scene).toStdMap()) {
        const QString name = *file;
        *file = findFile(setting, name, known, access.progress());
        if (file->isEmpty() && setting != "photo")
            m_lost << inWords(name, setting.endsWith("labels")    ? "a file of class names"
                                    : setting.endsWith("classes") ? "a file of taught classes"
                                                                  : "another photo");
    }
    dropWhatIsLost();
}

QString RestoredFigure::findFile(const QString& setting, const QString& name, const QStringList& known,
                                 const Progress& progress) const
{
    if (photoFile(name) != name)
        return name;
    if (!m_stored.files.contains(setting))
        return setting.endsWith("labels") || setting.endsWith("classes") ? findByName(name, known) : QString();
    const FileIdentity identity = m_stored.files[setting];
    QStringList folders{QFileInfo(m_path).path()};
    for (const QString& other : known)
        if (const QFileInfo entry(other); entry.exists())
            folders << (entry.isDir() ? other : entry.path());
    folders.removeDuplicates();
    const auto matches = [&](const QString& path) { return identity.matches(path, progress); };
    if (const auto found = std::ranges::find_if(known, matches); found != known.end())
        return *found;
    for (const QDir folder : folders)
        for (const QString& entry : identity.bytes < 0 ? QStringList{name} : folder.entryList(QDir::Files))
            if (matches(folder.filePath(entry)))
                return folder.filePath(entry);
    return {};
}

QStringList RestoredFigure::findFolder(const QStringList& known, CacheAccess& access)
{
    FigureSpec& figure = m_scene.figure;
    if (!showsFolder(figure) && !figure.folder.isEmpty())
        figure.folder.clear();
    if (figure.folder.isEmpty())
        return {};
    const QString identity = figure.folder;
    for (const QString& path : isBuiltInFolder(identity) ? QStringList{identity} : known) {
        if (path != identity && !QFileInfo(path).isDir())
            continue;
        figure.folder = path;
        try {
            const auto folder = folderOf(access, figure);
            if (!isBuiltInFolder(identity) && folder->identity() != identity)
                continue;
            QStringList photos = folder->photos;
            photos.removeIf([&](const QString& photo) {
                return std::ranges::count(m_stored.files, QFileInfo(photo).size(), &FileIdentity::bytes) == 0;
            });
            return photos;
        } catch (const Error&) { // It is some other folder.
        }
    }
    m_lost << "a folder of photos";
    resetSettings(Setting::OfFolder, m_scene);
    figure.view.clear();
    return {};
}

QString RestoredFigure::findModel(const RunSpec& run, const QStringList& known, CacheAccess& access)
{
    const QString& name = run.model;
    const QString fingerprint = m_stored.weights.value(name);
    if (!m_stored.localModels.contains(name)) {
        const auto path = modelSource(name).find();
        if (path && !fingerprint.isEmpty() && findByWeights(run, name, fingerprint, {*path}, access).isEmpty())
            m_lost << "another version of " + modelTitle(name);
        return name;
    }
    QStringList paths = known;
    for (const QFileInfo& entry : QFileInfo(m_path).dir().entryInfoList(QDir::AllEntries | QDir::NoDotAndDotDot))
        if (entry.fileName() == name || (entry.isDir() && QFileInfo::exists(entry.filePath() + "/config.json")))
            paths << entry.filePath();
    QString found =
        fingerprint.isEmpty() ? findByName(name, known) : findByWeights(run, name, fingerprint, paths, access);
    if (found.isEmpty())
        m_lost << inWords(name, "a local model");
    return found;
}

QString RestoredFigure::findByName(const QString& name, QStringList paths) const
{
    paths << QFileInfo(m_path).dir().filePath(name);
    paths.removeIf([&](const QString& file) { return QFileInfo(file).fileName() != name || !QFileInfo::exists(file); });
    const auto isFirst = [&](const QString& file) { return QFileInfo(file) == QFileInfo(paths[0]); };
    return std::ranges::all_of(paths, isFirst) ? paths.value(0) : QString();
}

void RestoredFigure::dropWhatIsLost()
{
    remove(m_scene.figure.otherPhotos, {});
    remove(m_scene.figure.rows, {});
    std::erase_if(m_scene.figure.columns, [](const GridColumn& column) {
        return std::ranges::any_of(column.settings, [](const auto& entry) { return entry.second.isEmpty(); });
    });
    // The indices would name the model's own classes instead.
    if (m_scene.run.classes.isEmpty() && !m_stored.scene.run.classes.isEmpty()) {
        m_scene.figure.classNames.clear();
        m_scene.figure.classIndices.clear();
    }
    m_lost.removeDuplicates();
}

QString RestoredFigure::photoInWords() const
{
    const qint64 bytes = m_stored.files.value("photo").bytes;
    return inWords(m_stored.scene.run.photo.name, "a photo of " + sizeText(bytes));
}

std::optional<Error> RestoredFigure::problem() const
{
    if (m_lost.isEmpty())
        return std::nullopt;
    return makeError(Error::Code::Read, m_path, "It was made with " + m_lost.join(" and ") + ", which was not found.",
                     "Open that, then drop the figure again.");
}

} // namespace vitrine

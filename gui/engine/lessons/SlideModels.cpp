#include "gui/engine/lessons/SlideModels.h"

#include "gui/engine/models/LoadedModel.h"
#include "gui/engine/models/ModelSearch.h"
#include "gui/engine/models/ModelSource.h"
#include "gui/scene/Text.h"

#include <QDir>

namespace vitrine {
namespace {

/// Most weight files are called "model", so the folder says more.
QString localModelName(const QString& path)
{
    const QFileInfo model(QDir::cleanPath(QFileInfo(path).absoluteFilePath()));
    return localModelPrefix +
           (model.isDir() ? model.fileName() : model.dir().dirName() + " (" + model.fileName() + ')');
}

QString findByFingerprint(const RunSpec& named, const QStringList& paths, CacheAccess& access)
{
    const QString name = named.model.section('/', 0, 0);
    const auto hasName = [&](const QString& path) { return localModelName(path) == name; };
    if (QString found = findByWeights(named, name, named.model.section('/', 1), paths, access); !found.isEmpty())
        return found;
    throw makeError(Error::Code::Model, name.mid(localModelPrefix.size()),
                    QString("The slide was made with this local model, and ") +
                        (std::ranges::any_of(paths, hasName) ? "the one of that name here has other weights."
                                                             : "none that you have opened has its weights."),
                    "Open the slide's model in the window, or name it with --model, and try again.");
}

QString findByFolder(const QString& name, QStringList paths)
{
    const QString title = name.mid(localModelPrefix.size());
    paths.removeIf([&](const QString& path) { return localModelName(path) != name; });
    if (paths.isEmpty())
        throw makeError(Error::Code::Model, title,
                        "The slide was made with this local model, which the lesson knows only by name.",
                        "Open the model in the window, or name it with --model, and try again.");
    if (std::ranges::any_of(paths, [&](const QString& path) { return QFileInfo(path) != QFileInfo(paths[0]); }))
        throw makeError(Error::Code::Model, title,
                        "The lesson knows this local model only by name, and several have that name.",
                        "Open the right one in the window and use it instead, or name only it with --model.");
    return paths[0];
}

} // namespace

QString slideModelName(const RunSpec& run, CacheAccess& access)
{
    const QString repo = modelSource(run.model).repo;
    if (repo.isEmpty())
        return localModelName(run.model) + '/' + wholeFingerprintOf(access, run);
    const auto entry = std::ranges::find(catalog(), repo, &CatalogEntry::repo);
    return entry == catalog().end() ? repo : entry->name;
}

bool hasFingerprint(const QString& name)
{
    return name.startsWith(localModelPrefix) && name.contains('/');
}

QString placeModel(const RunSpec& named, const QStringList& atHand, CacheAccess& access)
{
    const QString& name = named.model;
    if (name.startsWith(localModelPrefix)) {
        QStringList paths = atHand;
        paths.removeIf([](const QString& path) { return !QFileInfo::exists(path); });
        return hasFingerprint(name) ? findByFingerprint(named, paths, access) : findByFolder(name, paths);
    }
    if (!QFileInfo::exists(name))
        return name;
    // modelSource prefers a folder to a catalog name, which would let a lesson open a local folder of its choice.
    const auto entry = std::ranges::find(catalog(), name, &CatalogEntry::name);
    if (entry != catalog().end() && !QFileInfo::exists(entry->repo))
        return entry->repo;
    throw makeError(Error::Code::Model, name, "The slide names this hub model, but a file here has the same name.",
                    "Start Vitrine from another folder.");
}

QString missingModelOf(const Slide& slide, const QStringList& atHand, CacheAccess& access)
{
    for (const RunSpec& run : slide.scene.runs()) {
        try {
            placeModel(run, atHand, access);
        } catch (const Error&) {
            return run.model;
        }
    }
    return {};
}

Lesson withModelRenamed(Lesson lesson, const QString& from, const QString& to)
{
    for (Slide& slide : lesson.slides)
        for (QString* model : slide.scene.models())
            if (*model == from)
                *model = to;
    return lesson;
}

} // namespace vitrine

#include "gui/engine/folder/Folder.h"

#include "core/model/Experiments.h"
#include "gui/engine/KeptFiles.h"
#include "gui/engine/Photo.h"
#include "gui/engine/folder/FolderFeatures.h"
#include "gui/engine/teaching/PlacePictures.h"
#include "gui/io/SafeFile.h"
#include "gui/io/photos/PhotoReader.h"
#include "gui/scene/Text.h"

#include <QDateTime>
#include <QDir>
#include <QElapsedTimer>
#include <QSet>

#include <mutex>

namespace vitrine {
namespace {

/// Gives a stamp of many files. Where that takes long, it repeats the last one, and so takes a fiftieth of the time.
class FolderStamp {
public:
    FolderStamp(QString root, const QStringList& files) : m_root(std::move(root)), m_paths(files)
    {
        QSet<QString> folders{m_root}; // A folder's own time shows what was added to it.
        for (QString path : files)
            while (path.truncate(path.lastIndexOf('/')), path.size() > m_root.size() && !folders.contains(path))
                folders << path;
        m_paths += folders.values();
    }

    QString now()
    {
        const std::scoped_lock lock(m_mutex);
        if (!QFileInfo::exists(m_root))
            return {};
        if (m_next.hasExpired()) {
            QElapsedTimer clock;
            clock.start();
            m_last = 0;
            for (const QString& path : std::as_const(m_paths)) {
                const QFileInfo file(path);
                m_last = qHashMulti(m_last, file.size(), file.lastModified().toMSecsSinceEpoch());
            }
            m_next.setRemainingTime(m_paths.size() > 2000 ? 50 * clock.elapsed() : 0);
        }
        return QString::number(m_last);
    }

private:
    QString m_root;
    QStringList m_paths;
    std::mutex m_mutex;
    QDeadlineTimer m_next;
    std::size_t m_last = 0;
};

void listFolder(Folder& folder, const FigureSpec& spec, const Progress& progress)
{
    if (spec.folder.isEmpty()) {
        for (const Sample& sample : samples())
            folder.photos << sample.path();
    } else if (looksLikeDataSet(spec.folder)) {
        folder.data = readDataSet(spec.folder, DataPurpose::Inspecting, {spec.split, spec.labelColumn}, progress);
    } else if (QFileInfo(literalPath(spec.folder)).isDir()) {
        folder.photos = expandFolders({spec.folder});
        folder.photos.removeOne(spec.folder);
    } else {
        throw makeError(Error::Code::Read, spec.folder, "There is no such folder.", "Choose a folder of photos.");
    }
    folder.labelOf.assign(folder.photos.size(), -1);
    for (const auto& [label, photos] : folder.data.chosen.classes) {
        folder.photos += photos;
        folder.labelOf.resize(folder.photos.size(), int(folder.labels.size()));
        if (!photos.isEmpty())
            folder.labels << label;
    }
}

Folder readFolder(const FigureSpec& spec, const QString& key, const Progress& progress)
{
    Folder folder{.title = spec.folder.isEmpty() ? "Samples"
                           : isPlacePictures(spec.folder)
                               ? spec.folder.section(':', 1)
                               : QFileInfo(QDir::cleanPath(QDir(literalPath(spec.folder)).absolutePath())).fileName()};
    listFolder(folder, spec, progress);
    if (folder.photos.isEmpty())
        throw makeError(Error::Code::Read, spec.folder, "This folder holds no photos.", "Choose another.");
    checkFolderSize(folder.photos.size());
    folder.order = seededOrder(int(folder.photos.size()), 1);
    if (!isBuiltInFolder(spec.folder)) {
        folder.path = literalPath(spec.folder);
        QStringList files = folder.photos + folder.data.tables;
        for (const Split& split : folder.data.others)
            for (const PhotoClass& each : split.classes)
                files += each.photos;
        folder.source = {spec.folder,
                         [stamp = std::make_shared<FolderStamp>(folder.path, files)] { return stamp->now(); }};
    }
    // Each unpacking of a zip has its own paths.
    folder.key = cacheKey(key, folder.source.stamp, folder.photos[0]);
    return folder;
}

} // namespace

QStringList Folder::inOrder() const
{
    QStringList paths;
    for (const int photo : order)
        paths << photos[photo];
    return paths;
}

QString Folder::identity() const
{
    QStringList lines;
    for (int photo = 0; photo < photos.size(); ++photo)
        lines << cacheKey(labels.value(labelOf[photo]), QFileInfo(photos[photo]).size());
    lines.sort();
    return "folder-" + digestOf(lines.join("").toUtf8());
}

std::size_t Folder::bytes() const
{
    qsizetype count = photos.size();
    for (const Split& split : data.others)
        count += photoTotal(split.classes);
    return count * (128 + 2 * photos[0].size());
}

bool isBuiltInFolder(const QString& name)
{
    return name.isEmpty() || isPlacePictures(name);
}

std::shared_ptr<const Folder> folderOf(CacheAccess& access, const FigureSpec& spec)
{
    const QString key = cacheKey("folder", spec.folder, spec.split, spec.labelColumn);
    return access.require(key, [=](CacheAccess& waiting) { return readFolder(spec, key, waiting.progress()); });
}

} // namespace vitrine

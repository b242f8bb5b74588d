#include "gui/io/hub/Hub.h"
#include "gui/io/hub/HubCache.h"
#include "gui/io/hub/HubSettings.h"
#include "gui/scene/Text.h"

#include <QDir>
#include <QDirIterator>
#include <QSet>
#include <QThread>

#include <algorithm>

namespace vitrine::hub {
namespace {

namespace fs = std::filesystem;

// Files and links, whether or not these lead anywhere.
QFileInfoList entriesUnder(const QString& folder)
{
    QFileInfoList entries;
    for (QDirIterator all(folder, QDir::Files | QDir::Hidden | QDir::System, QDirIterator::Subdirectories);
         all.hasNext();)
        entries += QFileInfo(all.next());
    return entries;
}

// The model's blobs and snapshots, or one snapshot with the blobs that it links to.
QFileInfoList contentEntries(const ModelCache& cache, const Reference& reference)
{
    if (reference.revision.isEmpty())
        return entriesUnder(cache.folder() + "/blobs") + entriesUnder(cache.folder() + "/snapshots");
    const QString commit = cache.commit();
    return commit.isEmpty() ? QFileInfoList() : entriesUnder(cache.snapshot(commit));
}

// Where the entries' bytes are, each place once.
QSet<QString> storedFiles(const QFileInfoList& entries)
{
    QSet<QString> files;
    for (const QFileInfo& entry : entries)
        files += entry.canonicalFilePath();
    files.remove({});
    return files;
}

void removeFromCache(const QString& path)
{
    std::error_code failed;
    fs::remove_all(toPath(path), failed);
    if (failed)
        throw makeError(Error::Code::Write, path,
                        "The model cannot be removed (" + QString::fromStdString(failed.message()) + ").",
                        "Check that you may write to this folder.");
}

void removeRevision(const ModelCache& cache, const QString& commit)
{
    const QSet<QString> used = storedFiles(entriesUnder(cache.snapshot(commit)));
    for (const QFileInfo& entry : entriesUnder(cache.folder() + "/refs")) {
        QFile ref(entry.filePath());
        const bool namesIt = ref.open(QIODevice::ReadOnly) && ref.read(40) == commit.toLatin1();
        ref.close(); // Windows does not delete a file that is open.
        if (namesIt)
            removeFromCache(entry.filePath());
    }
    removeFromCache(cache.snapshot(commit));
    const QSet<QString> stillUsed = storedFiles(entriesUnder(cache.folder() + "/snapshots"));
    for (const QFileInfo& blob : entriesUnder(cache.folder() + "/blobs")) {
        if (used.contains(blob.canonicalFilePath()) && !stillUsed.contains(blob.canonicalFilePath()))
            removeFromCache(blob.filePath());
    }
}

// huggingface_hub keeps large files once for all models, as blobs/XX/HASH beside a list, HASH.refs, of the links to
// them. By its rule, a file goes when no link on that list leads to it, and stays when the list cannot be read.
void removeIfUnshared(const QString& file)
{
    const QDir root(QDir(cacheFolder()).canonicalPath());
    const QString hash = QFileInfo(file).fileName();
    QFile marker(root.filePath("blobs/.huggingface-shared-blobs"));
    if (!isHex(hash, 64) || file != root.filePath("blobs/" + hash.left(2) + '/' + hash) ||
        !marker.open(QIODevice::ReadOnly | QIODevice::Text) || marker.read(8) != "1\n")
        return;
    BlobLock lock(file + ".lock");
    // Python holds it only while it makes a link.
    for (int tries = 0; !lock.tryLock(); ++tries) {
        if (tries == 100)
            return;
        QThread::msleep(20);
    }
    QFile list(file + ".refs");
    if (!list.open(QIODevice::ReadOnly | QIODevice::Text))
        return;
    const auto mayLeadToFile = [&](const QString& link) {
        std::error_code failed;
        const bool isSame = fs::equivalent(toPath(root.filePath(link)), toPath(file), failed);
        return isSame || failed == std::errc::permission_denied;
    };
    if (std::ranges::none_of(QString::fromUtf8(list.readAll()).split('\n'), mayLeadToFile) && QFile::remove(file))
        list.remove();
}

} // namespace

qint64 cachedBytes(const QString& reference)
{
    const auto model = splitReference(reference);
    qint64 bytes = 0;
    for (const QString& file : storedFiles(model ? contentEntries(ModelCache(*model), *model) : QFileInfoList()))
        bytes += QFileInfo(file).size();
    return bytes;
}

qint64 removeModel(const QString& reference)
{
    const Reference model = requireReference(reference);
    const ModelCache cache(model);
    QHash<QString, qint64> sizes;
    for (const QString& file : storedFiles(contentEntries(cache, model))) {
        // A file with a second name outlives this one.
        std::error_code unknown;
        sizes[file] = fs::hard_link_count(toPath(file), unknown) == 1 ? QFileInfo(file).size() : 0;
    }
    if (model.revision.isEmpty())
        removeFromCache(cache.folder());
    else if (const QString commit = cache.commit(); !commit.isEmpty())
        removeRevision(cache, commit);

    qint64 freed = 0;
    for (auto file = sizes.cbegin(); file != sizes.cend(); ++file) {
        removeIfUnshared(file.key());
        freed += QFileInfo::exists(file.key()) ? 0 : file.value();
    }
    return freed;
}

} // namespace vitrine::hub

#include "gui/io/hub/HubCache.h"

#include "gui/io/SafeFile.h"
#include "gui/io/hub/HubSettings.h"
#include "gui/scene/Text.h"

#include <QDir>

#include <algorithm>
#include <cerrno>

#ifdef Q_OS_WIN
#include <io.h>
#include <sys/locking.h>
#else
#include <sys/file.h>
#include <sys/stat.h>
#endif

namespace vitrine::hub {

ModelCache::ModelCache(const Reference& model)
    : m_root(cacheFolder()), m_name("models--" + QString(model.repo).replace('/', "--")),
      m_revision(model.revisionOrMain())
{
}

QString ModelCache::commit() const
{
    if (isHex(m_revision, 40))
        return m_revision;
    QFile file(folder() + "/refs/" + m_revision);
    const QString commit = file.open(QIODevice::ReadOnly) ? QString::fromLatin1(file.read(64)).trimmed() : QString();
    return isHex(commit, 40) ? commit : QString();
}

void ModelCache::setCommit(const QString& commit) const
{
    if (commit == m_revision)
        return;
    const QString path = folder() + "/refs/" + m_revision;
    makeFolderFor(path);
    // Python would take a newline for part of the commit.
    writeFile(path, commit.toLatin1());
}

QString ModelCache::absenceMark(const QString& commit, const QString& name) const
{
    return folder() + "/.no_exist/" + commit + '/' + name;
}

bool ModelCache::isMarkedAbsent(const QString& commit, const QString& name) const
{
    return QFileInfo::exists(absenceMark(commit, name));
}

void ModelCache::markAbsent(const QString& commit, const QString& name) const
{
    const QString path = absenceMark(commit, name);
    makeFolderFor(path);
    writeFile(path, QByteArrayView());
}

void ModelCache::link(const RemoteFile& file) const
{
    const QString path = snapshot(file.commit) + '/' + file.name;
    if (QFileInfo::exists(path))
        return;
    makeFolderFor(path);
    // A link may be left from a blob that has gone.
    QFile::remove(path);
    std::error_code failed;
    std::filesystem::create_symlink(toPath(QFileInfo(path).dir().relativeFilePath(blob(file))), toPath(path), failed);
    // A disk without symbolic links holds the file itself.
    if (QFile bytes(blob(file)); failed && !bytes.rename(path))
        throw writeError(bytes);
}

bool BlobLock::tryLock()
{
    m_file.close();
    makeFolderFor(m_file.fileName());
    if (!m_file.open(QIODevice::ReadWrite))
        throw writeError(m_file);
        // Each system's lock is the one that Python's filelock takes there, which QLockFile would not see.
#ifdef Q_OS_WIN
    return _locking(m_file.handle(), _LK_NBLCK, 1) == 0;
#else
    // Some network disks have no locks. The hash check is then the only guard.
    if (flock(m_file.handle(), LOCK_EX | LOCK_NB) != 0)
        return errno != EWOULDBLOCK && errno != EINTR;
    // Python may delete the file as it lets go, and a lock on a deleted file keeps nobody out.
    struct stat status = {};
    return fstat(m_file.handle(), &status) != 0 || status.st_nlink > 0;
#endif
}

bool isHex(const QString& text, int digits)
{
    return text.size() == digits &&
           std::ranges::all_of(text, [](QChar digit) { return QStringView(u"0123456789abcdef").contains(digit); });
}

void makeFolderFor(const QString& path)
{
    const QString folder = QFileInfo(path).path();
    std::error_code failed;
    std::filesystem::create_directories(toPath(folder), failed);
    if (failed)
        throw makeError(Error::Code::Write, folder,
                        "The model cache cannot be created (" + QString::fromStdString(failed.message()) + ").",
                        "Set HF_HOME to a folder that you may write to, on a disk with room.");
}

} // namespace vitrine::hub

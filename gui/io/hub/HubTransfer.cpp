#include "gui/io/hub/HubTransfer.h"

#include "gui/io/SafeFile.h"

#include <QCryptographicHash>
#include <QFileInfo>

#include <algorithm>

namespace vitrine::hub {
namespace {

// A blob on its way, hashed as it grows so that no long check follows the download.
class PartialBlob {
public:
    PartialBlob(const QString& path, const RemoteFile& remote, const Progress& progress)
        : m_remote(remote), m_file(path), m_hash(isGitBlob() ? QCryptographicHash::Sha1 : QCryptographicHash::Sha256)
    {
        makeFolderFor(path);
        if (!m_file.open(QIODevice::ReadWrite | QIODevice::Unbuffered))
            throw writeError(m_file);
        restartHash();
        for (QByteArray bytes = m_file.read(1 << 20); !bytes.isEmpty(); bytes = m_file.read(1 << 20)) {
            progress.throwIfCancelled();
            m_hash.addData(bytes);
        }
    }

    qint64 size() const { return m_file.pos(); }
    bool isIntact() const { return m_hash.result().toHex() == m_remote.hash.toLatin1(); }

    void append(const QByteArray& bytes)
    {
        writeAll(m_file, bytes);
        m_hash.addData(bytes);
    }

    void clear()
    {
        if (!m_file.resize(0) || !m_file.seek(0))
            throw writeError(m_file);
        restartHash();
    }

    void moveTo(const QString& path)
    {
        QFile::remove(path);
        if (!m_file.rename(path))
            throw writeError(m_file);
    }

private:
    bool isGitBlob() const { return m_remote.hash.size() == 40; }

    void restartHash()
    {
        m_hash.reset();
        if (isGitBlob())
            m_hash.addData("blob " + QByteArray::number(m_remote.size) + '\0');
    }

    const RemoteFile& m_remote;
    QFile m_file;
    QCryptographicHash m_hash;
};

bool isWhole(const QString& path, const RemoteFile& file)
{
    const QFileInfo info(path);
    return info.isFile() && info.size() == file.size;
}

bool isHeld(const ModelCache& cache, const RemoteFile& file)
{
    return isWhole(cache.blob(file), file) || isWhole(cache.snapshot(file.commit) + '/' + file.name, file);
}

void downloadBlob(HubClient& client, const ModelCache& cache, const RemoteFile& file, const Progress& progress)
{
    PartialBlob blob(cache.partial(file), file, progress);
    // The fault may lie in what an earlier run left, so a resumed download earns a second try from the start.
    for (int tries = blob.size() > 0 ? 2 : 1; tries > 0; --tries) {
        client.fetch(file, blob.size(), [&](qint64 offset, const QByteArray& bytes) {
            if (offset == 0)
                blob.clear();
            blob.append(bytes);
            progress.report(blob.size(), file.size);
        });
        if (blob.isIntact()) {
            blob.moveTo(cache.blob(file));
            return;
        }
        blob.clear();
    }
    throw client.error(file.name + " arrived damaged: its hash is not the one that the hub gave.",
                       "It was discarded. Try again.");
}

} // namespace

void transfer(HubClient& client, const ModelCache& cache, const RemoteFile& file, const Progress& progress)
{
    // While another program fetches the same file, its progress is ours.
    BlobLock lock(cache.lock(file));
    while (!lock.tryLock()) {
        progress.report(bytesHeld(cache, file), file.size);
        pause(std::chrono::milliseconds(100), progress);
    }
    if (!isHeld(cache, file))
        downloadBlob(client, cache, file, progress);
    cache.link(file);
}

qint64 bytesHeld(const ModelCache& cache, const RemoteFile& file)
{
    return isHeld(cache, file) ? file.size : std::min(file.size, QFileInfo(cache.partial(file)).size());
}

} // namespace vitrine::hub

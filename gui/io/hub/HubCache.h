#pragma once

#include "core/base/Progress.h"
#include "gui/io/hub/HubReference.h"

#include <QFile>

namespace vitrine::hub {

/// What the hub says of one file.
struct RemoteFile {
    QString name;
    QString commit;
    /// 64 digits are a SHA-256 of the content; 40 are git's SHA-1 of the blob.
    QString hash;
    qint64 size = 0;
};

/// One model's part of the cache, laid out as huggingface_hub lays it out.
class ModelCache {
public:
    explicit ModelCache(const Reference& model);

    QString folder() const { return m_root + '/' + m_name; }
    QString lock(const RemoteFile& file) const { return m_root + "/.locks/" + m_name + '/' + file.hash + ".lock"; }
    QString snapshot(const QString& commit) const { return folder() + "/snapshots/" + commit; }
    QString blob(const RemoteFile& file) const { return folder() + "/blobs/" + file.hash; }
    QString partial(const RemoteFile& file) const { return blob(file) + ".incomplete"; }

    /// Returns the revision's commit, or nothing if none is recorded.
    QString commit() const;
    void setCommit(const QString& commit) const;

    bool isMarkedAbsent(const QString& commit, const QString& name) const;
    void markAbsent(const QString& commit, const QString& name) const;

    /// Makes a finished blob appear in its snapshot.
    void link(const RemoteFile& file) const;

private:
    QString absenceMark(const QString& commit, const QString& name) const;

    QString m_root;
    QString m_name;
    QString m_revision;
};

/// The lock that huggingface_hub takes on a blob. The system releases it if its holder is killed.
class BlobLock {
public:
    explicit BlobLock(const QString& path) : m_file(path) {}

    /// Once true, the lock is held until this object ends.
    bool tryLock();

private:
    QFile m_file;
};

bool isHex(const QString& text, int digits);
/// Throws Error::Code::Write.
void makeFolderFor(const QString& path);

} // namespace vitrine::hub

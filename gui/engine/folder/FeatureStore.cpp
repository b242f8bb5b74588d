#include "gui/engine/folder/FeatureStore.h"

#include "gui/engine/jobs/SourceFile.h"
#include "gui/io/SafeFile.h"
#include "gui/io/UserFolders.h"

#include <QCoreApplication>
#include <QCryptographicHash>
#include <QDateTime>
#include <QDir>
#include <QLockFile>

#ifdef Q_OS_WIN
#include <windows.h>
#endif

namespace vitrine {
namespace {

/// Returns when the file or its attributes last changed. On Windows, Qt gives the time of the last write instead.
qint64 changeTimeOf(const QFileInfo& file)
{
#ifdef Q_OS_WIN
    FILE_BASIC_INFO times{};
    const HANDLE handle =
        CreateFileW(QDir::toNativeSeparators(file.absoluteFilePath()).toStdWString().c_str(), FILE_READ_ATTRIBUTES,
                    FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, nullptr, OPEN_EXISTING, 0, nullptr);
    if (handle != INVALID_HANDLE_VALUE) {
        GetFileInformationByHandleEx(handle, FileBasicInfo, &times, sizeof times);
        CloseHandle(handle);
    }
    return times.ChangeTime.QuadPart;
#else
    return file.metadataChangeTime().toMSecsSinceEpoch();
#endif
}

// A record is a stamp, a digest, the features as this machine's floats, and a hash of those three.
constexpr qsizetype storeHashBytes = 16;
constexpr int mostStores = 2000;

QByteArray storeHash(QByteArrayView bytes)
{
    return QCryptographicHash::hash(bytes, QCryptographicHash::Md5);
}

bool isWholeRecord(const QByteArray& record, qint64 size)
{
    return record.size() == size && record.endsWith(storeHash(QByteArrayView(record).chopped(storeHashBytes)));
}

void pruneStores(const QDir& folder, qint64 budget)
{
    qint64 total = 0;
    for (const QFileInfo& file : folder.entryInfoList({"*.features"}, QDir::Files, QDir::Time))
        if (total += std::max(file.size(), budget / mostStores); total > budget)
            QFile::remove(file.filePath());
}

} // namespace

FeatureStore::FeatureStore(const QString& key, int width, qint64 budget, double share)
    : m_width(width), m_budget(budget), m_ownBudget(qint64(share * double(budget)))
{
    const QDir folder(cacheFolder() + "/features");
    folder.mkpath(".");
    // Another build of the program may compute other numbers.
    const QString whole = key + fileStamp(QCoreApplication::applicationFilePath()) + QString::number(width);
    m_file.setFileName(folder.filePath(storeHash(whole.toUtf8()).toHex() + ".features"));
    m_sinceFlush.start();
    if (!m_file.open(QIODevice::ReadWrite | QIODevice::Unbuffered))
        return;
    m_file.setPermissions(QFile::ReadOwner | QFile::WriteOwner);
    m_file.setFileTime(QDateTime::currentDateTime(), QFile::FileModificationTime);
    for (qint64 at = 0; at + recordBytes() <= m_file.size() && m_file.seek(at); at += recordBytes()) {
        const QByteArray names = m_file.read(2 * storeHashBytes);
        m_offsets[names.left(storeHashBytes)] = at;
        m_offsets[names.mid(storeHashBytes)] = at;
    }
}

qint64 FeatureStore::recordBytes() const
{
    return 3 * storeHashBytes + m_width * qint64(sizeof(float));
}

QByteArray FeatureStore::stampOf(const QString& path, const QString& settings)
{
    // A copy can keep the size and the time of the file that it replaces, but not the time of that change.
    const QFileInfo file(literalPath(path));
    return storeHash(QStringList{file.absoluteFilePath(), QString::number(file.size()),
                                 QString::number(file.lastModified().toMSecsSinceEpoch()),
                                 QString::number(changeTimeOf(file)), settings}
                         .join('\n')
                         .toUtf8());
}

std::optional<FeatureStore::Record> FeatureStore::find(const QByteArray& stampOrDigest)
{
    if (!has(stampOrDigest) || !m_file.seek(m_offsets.value(stampOrDigest)))
        return std::nullopt;
    const QByteArray bytes = m_file.read(recordBytes());
    if (!isWholeRecord(bytes, recordBytes()))
        return std::nullopt;
    Record record{bytes.mid(storeHashBytes, storeHashBytes), Vector(m_width)};
    std::copy_n(bytes.constData() + 2 * storeHashBytes, m_width * sizeof(float),
                reinterpret_cast<char*>(record.features.data()));
    return record;
}

void FeatureStore::add(const QByteArray& stamp, const Record& record)
{
    QByteArray bytes = stamp.leftJustified(storeHashBytes) + record.digest;
    bytes.append(reinterpret_cast<const char*>(record.features.data()), m_width * qsizetype(sizeof(float)));
    m_unwritten += bytes + storeHash(bytes);
    if (m_sinceFlush.hasExpired(1000))
        flush();
}

void FeatureStore::flush()
{
    const QByteArray bytes = std::exchange(m_unwritten, {});
    m_sinceFlush.restart();
    QLockFile lock(m_file.fileName() + ".lock");
    if (bytes.isEmpty() || !m_file.isOpen() || !lock.tryLock(100) || m_file.size() + bytes.size() > m_ownBudget)
        return;
    try {
        if (m_file.seek(m_file.size() / recordBytes() * recordBytes())) // This writes over a torn record.
            writeAll(m_file, bytes);
    } catch (const Error&) { // These photos are run again the next time.
    }
    pruneStores(QFileInfo(m_file).dir(), m_budget);
}

} // namespace vitrine

#include "gui/engine/KeptFiles.h"

#include "gui/io/FileNames.h"
#include "gui/io/SafeFile.h"
#include "gui/io/UserFolders.h"

#include <QCryptographicHash>
#include <QDateTime>
#include <QDir>

namespace vitrine {

QString keptFolder()
{
    return cacheFolder() + "/pasted";
}

QString digestOf(const QByteArray& bytes)
{
    return QCryptographicHash::hash(bytes, QCryptographicHash::Sha256).toHex().left(16);
}

QString keepFile(const QString& folder, const QString& name, const QByteArray& bytes)
{
    const QFileInfo file(folder + '/' + storablePath(name));
    file.dir().mkpath(".");
    if (!file.exists() || file.size() != bytes.size())
        writeFile(file.filePath(), bytes);
    // The folder's time records the use. The file's is part of the key under which its runs are cached.
    // An entry that comes and goes sets it on every system.
    if (QFile mark(file.dir().filePath(".used")); mark.open(QIODevice::WriteOnly | QIODevice::NewOnly))
        mark.remove();
    return file.filePath();
}

void pruneKeptFiles(const QString& folder, const QStringList& spared, qint64 budget)
{
    qint64 total = 0;
    for (const QFileInfo& entry :
         QDir(folder).entryInfoList(QDir::Dirs | QDir::NoDotAndDotDot | QDir::NoSymLinks, QDir::Time)) {
        bool isSpared = false;
        for (const QFileInfo& file : QDir(entry.filePath()).entryInfoList(QDir::Files | QDir::Hidden)) {
            total += file.size();
            isSpared |= spared.contains(file.filePath());
        }
        // Another copy of the program may be showing what was used today.
        if (!isSpared && entry.lastModified().addDays(total > budget ? 1 : 30) < QDateTime::currentDateTime())
            QDir(entry.filePath()).removeRecursively();
    }
}

} // namespace vitrine

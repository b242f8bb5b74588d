#include "gui/engine/jobs/SourceFile.h"

#include "gui/engine/jobs/CacheAccess.h"
#include "gui/io/SafeFile.h"
#include "gui/scene/Text.h"

#include <QDateTime>
#include <QFileInfo>

namespace vitrine {

QString fileStamp(const QString& path)
{
    const QFileInfo file(literalPath(path));
    return cacheKey(path, file.size(), file.fileTime(QFile::FileModificationTime).toMSecsSinceEpoch());
}

SourceFile::SourceFile(QString name, std::function<QString()> currentStamp)
    : name(std::move(name)), stamp(currentStamp()), currentStamp(std::move(currentStamp))
{
}

SourceFile SourceFile::at(const QString& path)
{
    return {path, [path] { return QFileInfo(literalPath(path)).isFile() ? fileStamp(path) : QString(); }};
}

SourceFile SourceFile::withBytes(const QString& path)
{
    constexpr qint64 mostKept = 100'000'000;
    SourceFile source = at(path);
    if (QFile file(literalPath(path));
        !source.stamp.isEmpty() && file.size() <= mostKept && file.open(QIODevice::ReadOnly))
        source.bytes = file.readAll();
    return source;
}

QByteArray bytesAsRead(const SourceFiles& sources, const QString& path, qint64 limit)
{
    bool hasChanged = false;
    for (const SourceFile& source : sources) {
        if (source.name == path && !source.bytes.isEmpty())
            return source.bytes;
        hasChanged |= source.name == path && source.hasChanged();
    }
    if (hasChanged)
        throw makeError(Error::Code::Read, path, "The file has changed since it was shown.",
                        "Reload it, and try again.");
    return readFile(path, limit);
}

} // namespace vitrine

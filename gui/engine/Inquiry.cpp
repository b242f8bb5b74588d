#include "gui/engine/Inquiry.h"

#include <QDateTime>
#include <QFileInfo>

namespace vitrine {

QString fileKey(const QString& path)
{
    const QFileInfo file(path);
    return cacheKey(path, file.size(), file.fileTime(QFile::FileModificationTime).toMSecsSinceEpoch());
}

} // namespace vitrine

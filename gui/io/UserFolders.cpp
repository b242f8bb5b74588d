#include "gui/io/UserFolders.h"

#include <QDir>
#include <QStandardPaths>

namespace vitrine {
namespace {

QString userFolder(const char* variable, QStandardPaths::StandardLocation usual)
{
    const QDir chosen(qEnvironmentVariable(variable));
    return chosen.isAbsolute() ? chosen.filePath("vitrine/vitrine") : QStandardPaths::writableLocation(usual);
}

} // namespace

QString dataFolder()
{
    return userFolder("XDG_DATA_HOME", QStandardPaths::AppLocalDataLocation);
}

QString cacheFolder()
{
    return userFolder("XDG_CACHE_HOME", QStandardPaths::CacheLocation);
}

} // namespace vitrine

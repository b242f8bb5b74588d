#include "gui/io/Module.h"

#include <QCoreApplication>
#include <QDir>
#include <QLibrary>

namespace vitrine {

Module loadModule(const QString& name, const char* entry)
{
    // In the build tree, the program is at the top. Installed, it is in bin.
    for (const char* place : {"/lib/vitrine/modules", "/../lib/vitrine/modules"}) {
        const QFileInfoList files = QDir(QCoreApplication::applicationDirPath() + place).entryInfoList({name + ".*"});
        for (const QFileInfo& file : files) {
            if (!QLibrary::isLibrary(file.fileName()))
                continue;
            QLibrary library(file.filePath());
            return {library.resolve(entry), library.errorString()};
        }
    }
    return {nullptr, "its module lib/vitrine/modules/" + name + " is missing"};
}

} // namespace vitrine

#include "gui/io/Module.h"

#include <QCoreApplication>
#include <QDir>
#include <QLibrary>

namespace vitrine {

QString moduleFile(const QString& pattern)
{
    // In the build tree, the program is at the top. Installed, it is in bin.
    for (const char* place : {"/lib/vitrine/modules", "/../lib/vitrine/modules"})
        for (const QFileInfo& file : QDir(QCoreApplication::applicationDirPath() + place).entryInfoList({pattern}))
            if (QLibrary::isLibrary(file.fileName()) || file.suffix() == "wasm")
                return file.filePath();
    return {};
}

Module loadModule(const QString& name, const char* entry)
{
    const QString file = moduleFile(name + ".*");
    if (file.isEmpty())
        return {nullptr, "its module lib/vitrine/modules/" + name + " is missing"};
    QLibrary library(file);
    return {library.resolve(entry), library.errorString()};
}

} // namespace vitrine

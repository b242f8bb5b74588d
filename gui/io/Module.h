#pragma once

#include <QString>

namespace vitrine {

/// A library in lib/vitrine/modules that is loaded when it is first needed, and stays.
struct Module {
    QFunctionPointer entry = nullptr;
    QString fault; ///< Why there is no entry.
};

/// Returns the path of the module whose name matches `pattern`, or nothing.
QString moduleFile(const QString& pattern);
Module loadModule(const QString& name, const char* entry);

} // namespace vitrine

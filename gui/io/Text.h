#pragma once

#include "core/base/Error.h"

#include <QString>

#include <filesystem>

namespace vitrine {

/// An Error from Qt's strings.
inline Error makeError(Error::Code code, const QString& subject, const QString& cause, const QString& remedy = {})
{
    return {code, subject.toStdString(), cause.toStdString(), remedy.toStdString()};
}

inline std::filesystem::path toPath(const QString& path)
{
    return {path.toStdU16String()};
}

} // namespace vitrine

#pragma once

#include "core/base/Error.h"

#include <QLocale>
#include <QString>

#include <filesystem>

namespace vitrine {

/// An Error from Qt's strings.
inline Error makeError(Error::Code code, const QString& subject, const QString& cause, const QString& remedy = {})
{
    return {code, subject.toStdString(), cause.toStdString(), remedy.toStdString()};
}

/// Returns a text such as "346.3 MB".
inline QString sizeText(qint64 bytes)
{
    return QLocale::c().formattedDataSize(bytes, 1, QLocale::DataSizeSIFormat);
}

inline std::filesystem::path toPath(const QString& path)
{
    return {path.toStdU16String()};
}

} // namespace vitrine

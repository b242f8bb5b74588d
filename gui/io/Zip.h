#pragma once

#include "core/base/Progress.h"

#include <QByteArray>
#include <QString>

#include <memory>
#include <vector>

struct zip;

namespace vitrine {

struct ZipEntry {
    QString name;
    QByteArray bytes;
    bool isCompressed = false;
};

/// In this order, and the same bytes on any day. Throws Error::Code::Write.
QByteArray packZip(const std::vector<ZipEntry>& entries);

using Zip = std::unique_ptr<zip, void (*)(zip*)>;

/// For reading, for as long as `bytes` lives. Null unless they are a zip.
Zip openZip(const QByteArray& bytes);

/// Writes the visible files of the zip at `path` into `folder`. Throws Error::Code::Read, Write or Limit.
void unpackZip(const QString& path, const QString& folder, const Progress& progress);

} // namespace vitrine

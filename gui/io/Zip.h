#pragma once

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

} // namespace vitrine

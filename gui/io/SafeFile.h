#pragma once

#include "core/base/Error.h"

#include <QByteArrayView>
#include <QFile>
#include <QString>

#include <functional>

namespace vitrine {

using ByteSink = std::function<void(QByteArrayView)>;

/// A user's path as QFile, QFileInfo and QDir need it. They take any name that starts with a colon for a resource;
/// after this, only ":/" starts one. The functions below apply it themselves.
QString literalPath(const QString& path);

/// The one way to save: `path` gets all of the bytes, or stays as it was. Throws Error::Code::Write.
void writeFile(const QString& path, QByteArrayView bytes);
/// Writes a file that is too large to hold in memory. If `produce` throws, nothing is written.
void writeFile(const QString& path, const std::function<void(const ByteSink&)>& produce);

/// Throws Error::Code::Read, or Error::Code::Limit for a file of over `limit` bytes.
QByteArray readFile(const QString& path, qint64 limit);

/// Opens `file` for reading, or throws `code` with the reason.
void openToRead(QFile& file, Error::Code code);
/// Hands all of `bytes` to the system, or throws Error::Code::Write.
void writeAll(QFileDevice& file, QByteArrayView bytes);
/// Why the last operation on `file` failed, with a remedy.
Error writeError(const QFileDevice& file);

} // namespace vitrine

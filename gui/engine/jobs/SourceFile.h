#pragma once

#include <QString>

#include <functional>
#include <vector>

namespace vitrine {

/// The path, size and time of a file, so it changes when the file does. Drafts of lessons store it.
QString fileStamp(const QString& path);

/// A file, or the files of a model, as they were when a value was read from them.
struct SourceFile {
    QString name; ///< This is the name that a Scene has for the file.
    QString stamp;
    /// Empty while the file is missing.
    std::function<QString()> currentStamp;
    /// What a lesson stores and a figure's hash is taken of. Empty for a model, a pipe or a very large file.
    QByteArray bytes;

    SourceFile() = default;
    /// Make it before reading, so that a change during the reading is noticed.
    SourceFile(QString name, std::function<QString()> currentStamp);
    static SourceFile at(const QString& path);
    static SourceFile withBytes(const QString& path);

    bool hasChanged() const { return currentStamp && currentStamp() != stamp; }
};

using SourceFiles = std::vector<SourceFile>;

/// The file's bytes as `sources` read them; or as they are now, if it is not among them. Throws Error::Code::Read if
/// they were not kept and the file has changed since, and as readFile does.
QByteArray bytesAsRead(const SourceFiles& sources, const QString& path, qint64 limit);

} // namespace vitrine

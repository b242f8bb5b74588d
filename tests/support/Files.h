#pragma once

#include "tests/support/Runner.h"

#include <QDateTime>
#include <QDir>

namespace vitrine::test {

/// Copies a fixture model to a new folder, and returns that.
inline QString copyModel(const QString& name, const QString& folder)
{
    const QDir original(fixture("models/" + name));
    QDir().mkpath(folder);
    for (const QString& file : original.entryList(QDir::Files))
        QFile::copy(original.filePath(file), folder + '/' + file);
    return folder;
}

/// Writes into the file itself, as torch.save does, which leaves its folder's time alone.
inline void overwrite(const QString& path, const QByteArray& bytes)
{
    QFile file(path);
    const QDateTime later = QFileInfo(path).lastModified().addSecs(1);
    QVERIFY(file.open(QIODevice::WriteOnly) && file.write(bytes) == bytes.size() && file.flush());
    QVERIFY(file.setFileTime(later, QFile::FileModificationTime));
}

/// The same safetensors file with every weight negated.
inline QByteArray negated(QByteArray weights)
{
    for (qsizetype i = 8 + *reinterpret_cast<const qint64*>(weights.constData()) + 3; i < weights.size(); i += 4)
        weights[i] = char(weights[i] ^ 0x80);
    return weights;
}

} // namespace vitrine::test

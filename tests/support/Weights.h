#pragma once

#include "tests/support/Files.h"
#include "tests/support/Scenes.h"

#include <QJsonDocument>
#include <QtEndian>

namespace vitrine::test {

/// Copies a fixture model to a new folder with one of its tensors changed, and returns the folder.
inline QString copyModelChanging(const QString& name, const QString& tensor, const QString& folder)
{
    const QString path = copyModel(name, folder) + "/model.safetensors";
    QByteArray bytes = contents(path);
    const auto header = qFromLittleEndian<qint64>(bytes.constData());
    const QJsonDocument tensors = QJsonDocument::fromJson(bytes.mid(8, header));
    const qint64 last = 8 + header + tensors[tensor]["data_offsets"][1].toInteger() - 1;
    bytes[last] = char(bytes[last] ^ 0x80); // The sign of its last value.
    overwrite(path, bytes);
    return folder;
}

} // namespace vitrine::test

#pragma once

#include "tests/support/Runner.h"

#include <QDir>
#include <QJsonDocument>
#include <QJsonObject>
#include <QTemporaryDir>
#include <QtEndian>

#include <filesystem>

namespace vitrine::test {

/// A temporary copy of a model fixture, for a test to change.
class ScratchModel {
public:
    /// An empty folder.
    ScratchModel() = default;
    explicit ScratchModel(const QString& name)
    {
        for (const QFileInfo& file : QDir(fixture("models/" + name)).entryInfoList(QDir::Files))
            QFile::copy(file.filePath(), m_folder.filePath(file.fileName()));
    }

    std::filesystem::path path(const QString& name = {}) const { return m_folder.filePath(name).toStdU16String(); }

    QByteArray read(const QString& name) const
    {
        QFile file(m_folder.filePath(name));
        return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
    }

    void remove(const QString& name) const { QFile::remove(m_folder.filePath(name)); }

    void write(const QString& name, const QByteArray& bytes) const
    {
        remove(name);
        QFile file(m_folder.filePath(name));
        QVERIFY(file.open(QIODevice::WriteOnly) && file.write(bytes) == bytes.size());
    }

    /// Merges the members of the JSON object `changes` into a JSON file. A null removes its key.
    void set(const QString& name, const QByteArray& changes) const { write(name, merged(read(name), changes)); }

    /// The same, in the header of model.safetensors.
    void setHeader(const QByteArray& changes) const
    {
        const QByteArray bytes = read("model.safetensors");
        const auto length = qFromLittleEndian<qint64>(bytes.constData());
        write("model.safetensors", withLength(merged(bytes.mid(8, length), changes)) + bytes.mid(8 + length));
    }

    /// A safetensors header after its length.
    static QByteArray withLength(const QByteArray& header)
    {
        QByteArray length(8, '\0');
        qToLittleEndian<qint64>(header.size(), length.data());
        return length + header;
    }

private:
    static QJsonObject merged(QJsonObject object, const QJsonObject& changes)
    {
        for (const QString& key : changes.keys()) {
            const QJsonValue change = changes[key];
            if (change.isNull())
                object.remove(key);
            else
                object[key] = change.isObject() ? merged(object[key].toObject(), change.toObject()) : change;
        }
        return object;
    }

    static QByteArray merged(const QByteArray& json, const QByteArray& changes)
    {
        return QJsonDocument(merged(QJsonDocument::fromJson(json).object(), QJsonDocument::fromJson(changes).object()))
            .toJson();
    }

    QTemporaryDir m_folder;
};

} // namespace vitrine::test

#include "gui/engine/SettingsFile.h"

#include <QDir>
#include <QFileDevice>
#include <QJsonDocument>
#include <QJsonObject>
#include <QSettings>

namespace vitrine {
namespace {

bool readSettings(QIODevice& device, QSettings::SettingsMap& values)
{
    values = QJsonDocument::fromJson(device.readAll()).object().toVariantMap();
    for (QVariant& value : values)
        if (const QVariant bytes = value.toMap().value("base64"); bytes.isValid())
            value = QByteArray::fromBase64(bytes.toByteArray());
    return true;
}

bool writeSettings(QIODevice& device, const QSettings::SettingsMap& values)
{
    QVariantMap stored = values;
    for (QVariant& value : stored)
        if (value.typeId() == QMetaType::QByteArray)
            value = QVariantMap{{"base64", QString(value.toByteArray().toBase64())}};
    const QByteArray bytes = QJsonDocument::fromVariant(stored).toJson();
    return device.write(bytes) == bytes.size() && static_cast<QFileDevice&>(device).flush();
}

} // namespace

void useSettingsFile()
{
    static const QSettings::Format json = QSettings::registerFormat("json", readSettings, writeSettings);
    QSettings::setDefaultFormat(json);
    if (const QDir chosen(qEnvironmentVariable("XDG_CONFIG_HOME")); chosen.isAbsolute()) // Qt heeds it only on Unix.
        QSettings::setPath(json, QSettings::UserScope, chosen.path());
    QSettings settings;
    if (settings.contains("version"))
        return;
    const QSettings first(settings.organizationName(), settings.applicationName());
    for (const QString& key : first.allKeys())
        settings.setValue(key, first.value(key));
}

} // namespace vitrine

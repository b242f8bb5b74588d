#pragma once

#include "gui/scene/Scene.h"

#include <QJsonObject>

namespace vitrine {

/// {"version": 1, "photo": ..., "settings": {FLAG: TEXT}}, without the settings that are at their default.
QJsonObject toJson(const Scene& scene);

/// Throws Error::Code::Read, naming `source`.
Scene sceneFromJson(const QJsonObject& json, const QString& source);

} // namespace vitrine

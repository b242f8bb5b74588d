#pragma once

#include "gui/scene/Setting.h"
#include "tests/support/Runner.h"

#include <QImage>

namespace vitrine::test {

/// The fixture photo in a fixture model, with `flags` such as "view=heads layer=2 grid". Without a `model`, it is
/// "vit", or another where the view needs one.
inline Scene sceneOf(const QString& flags = {}, QString model = {})
{
    if (model.isEmpty())
        model = flags.contains("view=reconstruction") ? "mae" : "vit";
    Scene scene{{{fixture("models/photo.png")}, fixture("models/" + model)}};
    for (const QString& flag : flags.split(' ', Qt::SkipEmptyParts))
        settingForFlag(flag.section('=', 0, 0)).set(scene, flag.contains('=') ? flag.section('=', 1) : "true");
    return scene;
}

inline QByteArray contents(const QString& path)
{
    QFile file(path);
    return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

} // namespace vitrine::test

#include "gui/engine/lessons/Lesson.h"
#include "gui/engine/lessons/Manifest.h"
#include "gui/export/web/Slides.h"

#include <QJsonDocument>

namespace vitrine {

QJsonObject storeHandInScene(const Scene& scene, CacheAccess& access, Attachments& attachments)
{
    const Lesson lesson = withoutPrivateData({{captureSlide(scene, {}, &access)}});
    QJsonObject stored = QJsonDocument::fromJson(toManifest(lesson))["slides"][0]["scene"].toObject();
    QJsonObject files;
    const QMap<QString, QByteArray> held = lesson.files();
    for (auto file = held.begin(); file != held.end(); ++file)
        files[file.key()] = attachments.add(file.value());
    stored["files"] = files;
    return stored;
}

} // namespace vitrine

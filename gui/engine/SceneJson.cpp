#include "gui/engine/SceneJson.h"

#include "gui/engine/Fields.h"
#include "gui/io/Text.h"

namespace vitrine {
namespace {
constexpr int sceneVersion = 1;
}

QJsonObject toJson(const Scene& scene)
{
    QJsonObject settings;
    for (const Field& field : fields())
        if (!field.isDefault(scene))
            settings[field.name] = field.get(scene);
    return {{"version", sceneVersion}, {"photo", scene.run.photo}, {"settings", settings}};
}

Scene sceneFromJson(const QJsonObject& json, const QString& source)
{
    const int version = json["version"].toInt();
    if (version < 1)
        throw makeError(Error::Code::Read, source, "Its stored view is damaged.", "Export the figure again.");
    if (version > sceneVersion)
        throw makeError(Error::Code::Read, source, "It was made by a newer Vitrine.", "Update Vitrine to open it.");

    Scene scene;
    scene.run.photo = json["photo"].toString();
    const QJsonObject settings = json["settings"].toObject();
    for (auto entry = settings.begin(); entry != settings.end(); ++entry) {
        try {
            field(entry.key()).set(scene, entry.value().toString());
        } catch (const Error&) {
            throw makeError(Error::Code::Read, source, QString("Its setting “%1” is not understood.").arg(entry.key()),
                            "It is damaged, or needs a newer Vitrine.");
        }
    }
    return scene;
}

} // namespace vitrine

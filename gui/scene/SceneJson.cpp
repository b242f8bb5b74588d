#include "gui/scene/SceneJson.h"

#include "gui/scene/Catalog.h"
#include "gui/scene/Setting.h"
#include "gui/scene/Text.h"

namespace vitrine {
namespace {

constexpr int sceneVersion = 2;

/// Version 1 was written when Vitrine guessed what a checkpoint or a deep picture did not say.
void keepFormerGuesses(Scene& scene)
{
    scene.run.guessesAsBefore =
        !std::ranges::all_of(scene.models(), [](const QString* name) { return isInCatalog(*name); });
    const auto mayBeDeep = [](const Source* photo) {
        const QString suffix = photo->name.section('.', -1).toLower();
        return !photo->name.startsWith("sample:") && !photo->moves() && suffix != "jpg" && suffix != "jpeg";
    };
    if (std::ranges::any_of(scene.photos(), mayBeDeep))
        scene.run.levels = {LevelChoice::Kind::AsBefore};
}

} // namespace

QJsonObject toJson(const Scene& scene)
{
    QJsonObject values;
    for (const Setting& each : settings())
        if (!each.isDefault(scene))
            values[each.flag] = each.get(scene);
    return {{"version", sceneVersion}, {"photo", scene.run.photo.name}, {"settings", values}};
}

Scene sceneFromJson(const QJsonObject& json, const QString& source)
{
    const int version = json["version"].toInt();
    if (version < 1)
        throw makeError(Error::Code::Read, source, "Its stored view is damaged.", "Export the figure again.");
    if (version > sceneVersion)
        throw makeError(Error::Code::Read, source, "It was made by a newer Vitrine.", "Update Vitrine to open it.");

    Scene scene;
    scene.run.photo.name = json["photo"].toString();
    const QJsonObject values = json["settings"].toObject();
    for (auto entry = values.begin(); entry != values.end(); ++entry) {
        try {
            settingForFlag(entry.key()).set(scene, entry.value().toString());
        } catch (const Error&) {
            throw makeError(Error::Code::Read, source, QString("Its setting “%1” is not understood.").arg(entry.key()),
                            "It is damaged, or needs a newer Vitrine.");
        }
    }
    if (version == 1)
        keepFormerGuesses(scene);
    return scene;
}

} // namespace vitrine

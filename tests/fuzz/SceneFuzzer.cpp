#include "gui/scene/SceneJson.h"
#include "tests/fuzz/Fuzzing.h"

#include <QJsonDocument>

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size)
{
    using namespace vitrine;
    const QJsonDocument json = QJsonDocument::fromJson({reinterpret_cast<const char*>(data), qsizetype(size)});
    Scene scene;
    if (!fuzz::accepts([&] { scene = sceneFromJson(json.object(), "figure.png"); }))
        return 0;

    const QJsonObject stored = toJson(scene);
    Scene reopened;
    fuzz::require(fuzz::accepts([&] { reopened = sceneFromJson(stored, "figure.png"); }), "a stored Scene opens");
    fuzz::require(reopened == scene, "a Scene survives being stored");
    return 0;
}

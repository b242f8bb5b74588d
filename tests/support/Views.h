#pragma once

#include "gui/views/layout/ResolvedScene.h"
#include "tests/support/Scenes.h"

namespace vitrine::test {

/// The views that suit a fixture model, and need no folder with labels and no file of a map.
inline std::vector<const View*> viewsFor(const QString& model = "vit")
{
    Cache cache;
    CacheAccess access(cache);
    const auto loaded = tryGetModel(access, sceneOf({}, model).run);
    std::vector<const View*> chosen = views();
    std::erase_if(chosen, [&](const View* view) {
        return !view->suits(*loaded) || view->name() == "labels" || view == &ownMapView();
    });
    return chosen;
}

inline RawValues rawValuesOf(const Scene& scene, Cache& cache)
{
    CacheAccess access(cache);
    const ResolvedScene resolved(scene, access, OutOfRange::Refuse);
    return resolved.view->values(resolved.inputs[0]);
}

} // namespace vitrine::test

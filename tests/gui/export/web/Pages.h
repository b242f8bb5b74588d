#pragma once

#include "gui/export/web/WebPage.h"
#include "tests/support/Scenes.h"

namespace vitrine::test {

inline QByteArray webPageOf(const std::vector<Scene>& scenes, Cache& cache, const QString& title = "A lesson",
                            const QString& notes = {})
{
    WebPage page(title);
    for (const Scene& scene : scenes) {
        CacheAccess access(cache);
        page.addSlide(scene, access, Slide{.notes = notes});
    }
    return page.html();
}

} // namespace vitrine::test

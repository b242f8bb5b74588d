#include "gui/export/FolderSlide.h"

#include "gui/draw/Painter.h"
#include "gui/draw/SvgWriter.h"
#include "gui/engine/KeptFiles.h"
#include "gui/export/Export.h"
#include "gui/export/SheetLayout.h"

namespace vitrine {

Scene withoutFolder(const Scene& scene, bool isDark, CacheAccess& waiting)
{
    if (!showsFolder(scene.figure) || isBuiltInFolder(scene.figure.folder))
        return scene;
    refuseBurnedInText(scene, waiting); // The picture could not declare it.
    constexpr double titleShare = 0.14;
    const ResolvedScene resolved(scene, waiting, OutOfRange::Refuse);
    const Sheet sheet{.width = 2560,
                      .background = isDark ? Background::Dark : Background::Light,
                      .hasTitle = false,
                      .hasCaption = false};
    const QByteArray png = encodeImage(toImage(composeSheet(resolved, sheet, titleShare)), "png");
    Scene slide{.run = scene.run.withoutExperiments(), .figure = {.view = FigureSpec::textSlide}};
    slide.figure.keptFigure = {keepFile(keptFolder(), digestOf(png) + "/Figure.png", png)};
    slide.run.photo.frame = 0;
    slide.run.classes.clear();
    slide.run.labels.clear();
    slide.run.levels.reset();
    slide.run.bands.clear();
    return slide;
}

} // namespace vitrine

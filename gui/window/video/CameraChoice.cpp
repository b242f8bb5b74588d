#include "gui/window/video/CameraChoice.h"

#include "core/base/Error.h"
#include "gui/window/widgets/Widgets.h"

#include <QSettings>

namespace vitrine {

std::shared_ptr<FrameFeed> startChosenCamera()
{
    return std::make_shared<FrameFeed>(cameraSource(QSettings().value("camera").toString()));
}

void addCameraChoices(QMenu* menu, const std::function<void()>& chosen)
{
    std::vector<CameraName> names{{{}, "The first camera that is found"}};
    try {
        std::ranges::copy(cameras(), std::back_inserter(names));
    } catch (const Error&) { // This build has no video module, as turning the camera on will say.
    }
    for (const CameraName& name : names)
        addChoice(menu, menuText(name.title), name.device == QSettings().value("camera").toString(), [=] {
            QSettings().setValue("camera", name.device);
            chosen();
        });
}

} // namespace vitrine

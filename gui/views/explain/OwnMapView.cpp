#include "gui/engine/models/OwnMap.h"
#include "gui/views/MapView.h"

namespace vitrine {
namespace {

class OwnMapView : public MapView {
public:
    OwnMapView()
        : MapView({.name = "own-map",
                   .label = "Your map",
                   .page = Page::Explain,
                   .settings = {setting::mapFile, setting::look, setting::colourMap, setting::opacity, setting::grid,
                                setting::outline, setting::simple},
                   .mainControls = {setting::look, setting::opacity},
                   .needs = Needs::Nothing})
    {
    }

    QString whyUnavailable(const ViewInput& input) const override
    {
        return input.spec.mapFile.isEmpty()
                   ? "This view shows an .npy file of your own, which you drop here or give as --map."
                   : "";
    }

    Caption caption(const ViewInput&) const override
    {
        return {"Your map", "from a file",
                "The values come from your file. If any is negative, red is above zero and blue below.",
                "Vitrine did not compute this map, and cannot tell whether it belongs to this model or photo."};
    }

    Map map(const ViewInput& input) const override
    {
        return {ownMapOf(input.access, *input.run, input.spec.mapFile), Look::Heat, "Your values"};
    }
};

} // namespace

const View& ownMapView()
{
    static const OwnMapView view;
    return view;
}

} // namespace vitrine

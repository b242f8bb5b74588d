#include "core/analysis/WordMap.h"
#include "gui/engine/models/WordMaps.h"
#include "gui/engine/models/Words.h"
#include "gui/views/MapView.h"

namespace vitrine {
namespace {

class WordMapView : public MapView {
public:
    WordMapView()
        : MapView({.name = "word-map",
                   .label = "Word map",
                   .page = Page::Explain,
                   .settings = {setting::classNames, setting::classIndices, setting::look, setting::colourMap,
                                setting::opacity, setting::grid, setting::simple},
                   .mainControls = {setting::opacity},
                   .unsuitable = lacksWords})
    {
    }

    Caption caption(const ViewInput& input) const override
    {
        const Phrases subject = input.spec.classCount() > 1 ? "for two words" : input.forClassPhrases();
        return {"Word map",
                {subject, isSmoothed(input) ? "smoothed" : ""},
                "Bright patches are most like the word, when the model reads each patch by itself.",
                "Some patch is always brightest, even if the thing is not in the photo."};
    }

    Map map(const ViewInput& input) const override
    {
        Map drawn{wordMapOf(input.access, input.run, input.at.classes[0]), Look::Heat, "Cosine with the word"};
        if (isSmoothed(input))
            drawn.values = smoothed(drawn.values, wordMapSmoothing);
        drawn.heatFrom = 0.6;
        return drawn;
    }

    RawValues values(const ViewInput& input) const override
    {
        const PatchMap cosines = wordMapOf(input.access, input.run, input.at.classes[0]);
        return {{"row", "column"}, {cosines.grid.rows, cosines.grid.columns}, cosines.values};
    }

private:
    static bool isSmoothed(const ViewInput& input) { return input.spec.look != Look::Raw; }
};

} // namespace

const View& wordMapView()
{
    static const WordMapView view;
    return view;
}

} // namespace vitrine

#include "gui/views/tour/Diagram.h"
#include "gui/views/tour/Script.h"

#include "core/model/Trace.h"

#include <cmath>

namespace vitrine {
namespace {

class ArchitectureView : public View {
public:
    ArchitectureView() : View({.name = "architecture", .label = "Architecture", .page = Page::Tour}) {}

    Caption caption(const ViewInput& input) const override
    {
        const Run& run = *input.run;
        const tour::Script script(info().name, run, input.at);
        return {script["title"], (run.model->checkpoint ? run.model->checkpoint : run.model)->title, script["shows"],
                "The bars are each token's first numbers."};
    }

    /// One layer is drawn beside the model, or below it, or not at all where there is no room for it.
    void draw(const Pane& pane, const QRectF& area) const override
    {
        if (area.width() >= 620 && area.height() >= tour::leastLayerDiagramHeight && area.width() > area.height()) {
            const double scale = std::clamp(std::min(area.width() / 900, area.height() / 480), 1.0, 1.6);
            const double layer = std::round(std::max(212.0, 0.26 * area.width()));
            tour::drawModelDiagram(pane, area.adjusted(0, 0, -layer - std::round(24 * scale), 0), scale);
            tour::drawLayerDiagram(pane, area.adjusted(area.width() - layer, 0, 0, 0), scale);
        } else if (area.height() >= stackedHeight) {
            const double half = std::floor((area.height() - stackGap) / 2);
            const double inset = std::max(0.0, std::floor((area.width() - 400) / 2));
            tour::drawModelDiagram(pane, {area.topLeft(), QSizeF(area.width(), half)}, 1);
            tour::drawLayerDiagram(pane, area.adjusted(inset, half + stackGap, -inset, 0), 1);
        } else {
            tour::drawModelDiagram(pane, area, 1);
        }
    }

    double heightFor(const ViewInput&, double) const override { return stackedHeight + 60; }

    /// The tokens that enter the encoder.
    RawValues values(const ViewInput& input) const override
    {
        const Matrix tokens = input.trace().hidden(0);
        return {{"token", "index"},
                {int(tokens.rows()), int(tokens.cols())},
                {tokens.data(), tokens.data() + tokens.size()}};
    }

private:
    static constexpr double stackGap = 20;
    static constexpr double stackedHeight = 2 * tour::leastLayerDiagramHeight + stackGap;
};

} // namespace

const View& architectureView()
{
    static const ArchitectureView view;
    return view;
}

} // namespace vitrine

#include "gui/views/grid/GridView.h"

#include "gui/scene/Text.h"
#include "gui/views/grid/GridLayout.h"

namespace vitrine {
namespace {

class GridView : public View {
public:
    GridView()
        : View({.name = "grid",
                .label = "Figure grid",
                .page = Page::Overview,
                .settings = {setting::columns, setting::rows, setting::sharedScale, setting::look, setting::highNorm,
                             setting::colourMap, setting::opacity, setting::outline, setting::simple},
                .mainControls = {setting::sharedScale, setting::opacity},
                .needs = Needs::Nothing})
    {
    }

    Caption caption(const ViewInput& input) const override
    {
        QStringList names;
        for (const GridColumn& column : input.spec.columns)
            if (!column.isInput())
                names << columnTitle(column);
        names.removeDuplicates();
        QStringList models;
        for (const RunSpec& run : gridScene(input).runs())
            models << run.model;
        models.removeDuplicates();
        const qsizetype photos = gridScene(input).rowPhotos().size();
        const bool hasVotes = std::ranges::any_of(input.spec.columns, [](const GridColumn& column) {
            return !column.isInput() && viewNamed(column.view).info().showsVotes;
        });
        const Phrases subtitle{countText(photos, "photo", "photos"), models.size() == 1 ? input.run->model->title : ""};
        if (names.isEmpty())
            return {"Input", subtitle, "Each picture is what one model was given, with any answer below it.", {}};
        if (names == QStringList{reachView().info().label})
            return {
                names[0], subtitle,
                "Bright pixels change the outlined place most, on a log scale, and those outside a white box cannot "
                "change it at all. A dashed box is a model's crop.",
                "What a place can feel need not matter to the answer."};
        return {names.join(", "), subtitle,
                QString("Each row is one photo, and bright patches have the highest values. ") +
                    (hasVotes ? "Votes are red for the class, and blue against it. " : "") +
                    (input.spec.sharedScale ? "Maps of one kind share a colour scale."
                                            : "Each map has its own colour scale."),
                "A bright patch does not prove that the model's answer depends on it."};
    }

    void draw(const Pane& pane, const QRectF& area) const override
    {
        drawGridCells(pane, GridCells(pane.input), area, true);
    }

    double heightFor(const ViewInput& input, double width) const override
    {
        return gridHeight(GridCells(input), width, true, true);
    }

    RawValues values(const ViewInput&) const override
    {
        throw makeError(Error::Code::Usage, {}, "Raw values are those of one map, not of a grid.",
                        "Export each column by itself, with --view.");
    }
};

} // namespace

const View& gridView()
{
    static const GridView view;
    return view;
}

} // namespace vitrine

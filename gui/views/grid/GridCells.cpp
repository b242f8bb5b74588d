#include "gui/views/grid/GridCells.h"

#include "gui/scene/Text.h"
#include "gui/views/layout/ResolvedScene.h"
#include "gui/views/parts/AlteredPhoto.h"

namespace vitrine {
namespace {

GridCells::Cell resolveCell(const Scene& scene, bool isInput, CacheAccess& access)
{
    if (isInput) {
        const auto run = tryGetRun(access, scene.run);
        if (!run)
            return {};
        return {.input = ViewInput{access, run, scene.figure, {}, scene.run}, .subtitle = experimentPhrases(scene.run)};
    }
    try {
        const ResolvedScene resolved(scene, access, OutOfRange::Clamp);
        const ViewInput& input = resolved.inputs[0];
        if (!resolved.whyUnavailable.isEmpty())
            return {.input = input, .whyUnavailable = resolved.whyUnavailable};
        const MapView::Map map = dynamic_cast<const MapView&>(*resolved.view).map(input);
        return {.input = input,
                .map = map,
                .scale = map.scale(input),
                .subtitle = resolved.caption().subtitle,
                .explainsClass = resolved.view->accepts(setting::classNames)};
    } catch (const Pending&) { // The other cells are drawn meanwhile.
        return {};
    }
}

/// Gives maps of one kind one scale, if they are to share it.
std::vector<GridCells::Legend> settleScales(std::vector<std::vector<GridCells::Cell>>& rows, bool shares)
{
    using Kind = std::tuple<QString, Look, ColourMap>;
    std::vector<std::pair<Kind, std::vector<GridCells::Cell*>>> kinds;
    for (auto& row : rows)
        for (GridCells::Cell& cell : row) {
            if (!cell.map)
                continue;
            const Look chosen = cell.input->spec.look;
            const Kind kind =
                shares ? Kind(cell.map->label, chosen == Look::Auto ? cell.map->look : chosen, cell.scale.colours)
                       : Kind({}, Look::Auto, cell.scale.colours);
            auto found = std::ranges::find_if(kinds, [&](const auto& each) { return each.first == kind; });
            if (found == kinds.end())
                found = kinds.insert(found, {kind, {}});
            found->second.push_back(&cell);
        }

    std::vector<GridCells::Legend> legends;
    for (const auto& [kind, cells] : kinds) {
        ColourScale scale = cells[0]->scale;
        if (!shares) {
            legends.push_back(
                {{.colours = scale.colours},
                 "each map on its own scale",
                 [isSigned = scale.colours == ColourMap::Diverging](double value) {
                     return QString(value > 0 ? (isSigned ? "for" : "high") : isSigned ? "against" : "low");
                 }});
            continue;
        }
        for (const GridCells::Cell* cell : cells)
            scale = sharedScale(scale, cell->scale);
        for (GridCells::Cell* cell : cells)
            cell->scale = scale;
        legends.push_back({scale, cells[0]->map->label, valueFormat(cells[0]->map->values)});
    }
    return legends;
}

void checkColumn(const Scene& scene, const GridColumn& column)
{
    const auto refuse = [](const QString& cause, const QString& remedy) {
        throw makeError(Error::Code::Usage, "--column", cause, remedy);
    };
    QStringList names{GridColumn::input};
    for (const View* view : views())
        if (view->isOneMap())
            names << view->name();
    if (!names.contains(column.view))
        refuse(QString("“%1” is not a view of one map.").arg(column.view), "Choose one of " + names.join(", ") + '.');
    for (const auto& [flag, text] : column.settings)
        if (const Setting& each = settingForFlag(flag);
            column.isInput() ? each.group == Setting::Group::Figure : viewNamed(column.view).ignores(each))
            refuse(QString("The %1 column ignores “%2”.").arg(column.view, flag), "Leave it out.");
    const FigureSpec spec = scene.cell(scene.run.photo, column).figure;
    if (spec.classCount() > 1)
        refuse("A column explains one class.", "Give each class a column.");
    if (spec.firstLayer != 0 && !viewNamed(column.view).spansLayers())
        refuse(QString("The %1 column shows one layer, not a range.").arg(column.view), "Give each layer a column.");
}

} // namespace

GridCells::GridCells(const ViewInput& input) : columns(input.spec.columns)
{
    const Scene scene = gridScene(input);
    for (const Source& photo : scene.rowPhotos()) {
        rows.emplace_back();
        for (const GridColumn& column : columns)
            rows.back().push_back(resolveCell(scene.cell(photo, column), column.isInput(), input.access));
    }
    legends = settleScales(rows, input.spec.sharedScale);
}

QString GridCells::detail(int column, bool hasPredictions) const
{
    const Cell& first = rows[0][column];
    if (!first.input)
        return {};
    const ViewInput& input = *first.input;
    const Run& run = *input.run;
    Phrases shared = first.subtitle;
    for (const auto& row : rows)
        if (row[column].input)
            shared = shared.sharedWith(row[column].subtitle);
    // A score stands under each map, and so does a class that the column did not choose.
    QStringList phrases;
    for (const Phrase& phrase : shared.list())
        if (phrase.role == Phrase::Role::Plain || (phrase.role == Phrase::Role::Class && input.spec.classCount() > 0))
            phrases << (phrase.brief.isEmpty() ? phrase.text : phrase.brief);
    phrases.removeAll("from " + tokenName(run.geometry, readOutToken(run.shape())));

    const bool modelsDiffer = std::ranges::any_of(
        rows[0], [&](const Cell& other) { return other.input && other.input->run->spec.model != run.spec.model; });
    if (!columns[column].isInput() && modelsDiffer)
        phrases.prepend(run.model->title);
    else if (columns[column].isInput() && hasPredictions && !run.scores.empty())
        phrases << (modelsDiffer ? "with " + run.model->title + "'s prediction" : "with its prediction");
    return phrases.join(", ");
}

Scene gridScene(const ViewInput& input)
{
    return {.run = input.asked, .figure = input.spec};
}

QString columnTitle(const GridColumn& column)
{
    if (column.isInput())
        return "Input";
    const View::Info& info = viewNamed(column.view).info();
    return info.columnTitle.isEmpty() ? info.label : info.columnTitle;
}

void checkGrid(const Scene& scene)
{
    if (const qsizetype rows = scene.rowPhotos().size(); rows > maximumRows)
        throw makeError(Error::Code::Usage, {},
                        QString("A grid has at most %1 rows, not %2.").arg(maximumRows).arg(rows),
                        "Choose fewer photos.");
    for (const GridColumn& column : scene.figure.columns)
        checkColumn(scene, column);
    // The Scene's own run is only planned, unless a cell shows it.
    const auto showsOwnRun = [&](const GridColumn& column) {
        return scene.cell(scene.run.photo, column).run == scene.run;
    };
    if (const std::size_t runs =
            scene.runs().size() - std::size_t(std::ranges::none_of(scene.figure.columns, showsOwnRun));
        runs > maximumGridRuns)
        throw makeError(Error::Code::Usage, {},
                        QString("A grid has at most %1 forward passes, not %2.").arg(maximumGridRuns).arg(runs),
                        "Choose fewer photos, models or experiments.");
}

} // namespace vitrine

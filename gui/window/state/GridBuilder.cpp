#include "gui/window/state/GridBuilder.h"

#include "gui/engine/models/Explanations.h"

namespace vitrine {
namespace {

/// `column` with the settings that give it the run `wanted`, in a grid whose own run is `base`.
GridColumn withRun(GridColumn column, const RunSpec& wanted, const RunSpec& base)
{
    const SettingList ofRuns = settingsIn({Setting::Group::Run, Setting::Group::Experiment});
    for (const Setting& each : ofRuns)
        column.settings.erase(each.flag);
    if (wanted.model != base.model)
        column.settings[setting::model.flag] = wanted.model;
    const Scene inherited = Scene{base}.cell(base.photo, column);
    for (const Setting& each : ofRuns)
        if (const QString text = each.get({wanted}); suitsColumn(each) && text != each.get(inherited))
            column.settings[each.flag] = text;
    return column;
}

/// The views of one map that the figure on screen holds, each as a Scene.
std::vector<Scene> mapsOnScreen(const Session& session)
{
    const RenderedFigure& rendered = session.rendered();
    if (!rendered.run || !rendered.whyUnavailable.isEmpty() || session.scene().figure.isGrid())
        return {};
    Scene scene = session.exportableScene();
    FigureSpec& figure = scene.figure;
    const View& view = *rendered.view;
    if (view.info().showsInput) {
        figure.view = GridColumn::input;
    } else if (view.info().showsVotes && !view.isOneMap()) {
        figure.view = voteMapView().name();
        figure.layer = rendered.at.layer + 1;
        figure.head = rendered.at.headId().head + 1;
    } else if (view.info().showsSingleHeads && view.accepts(setting::head)) {
        figure.view = attentionView().name();
        figure.layer = rendered.at.layer + 1;
        figure.head = rendered.at.headId().head + 1;
        figure.query = queryFor(rendered.run->geometryAt(rendered.at.layer), rendered.at.token);
    } else if (view.accepts(setting::methods)) {
        const FigureSpec byDefault;
        const ModelShape& shape = rendered.run->shape();
        const View& map = !figure.methods.empty()                  ? viewOf(figure.methods[0])
                          : view.info().comparesTwo                ? viewOf(usualMethod(shape))
                          : shape.hasStages() && shape.classes > 0 ? viewOf(experimentMethod(*rendered.run->model))
                                                                   : viewFor(byDefault, shape);
        figure.view = map.name();
        if (map.info().showsVotes) // The method is that of all heads.
            figure.layer = figure.head = 0;
    } else if (!view.isOneMap()) {
        return {};
    }
    if (figure.classIndices.size() < 2 || !viewNamed(figure.view).accepts(setting::classIndices))
        return {scene};
    std::vector<Scene> both(2, scene);
    both[0].figure.classIndices.pop_back();
    both[1].figure.classIndices = {figure.classIndices[1]};
    return both;
}

GridColumn columnOf(const Scene& shown)
{
    GridColumn column{shown.figure.view};
    if (column.isInput())
        return column;
    // A column does not keep the look that it was found in: the grid's controls change all columns at once.
    const SettingList common{setting::look, setting::colourMap, setting::opacity, setting::grid, setting::outline};
    for (const Setting& each : viewNamed(column.view).info().settings)
        if (suitsColumn(each) && !contains(common, each) && !each.isDefault(shown))
            column.settings[each.flag] = each.get(shown);
    return column;
}

} // namespace

GridBuilder::GridBuilder(Session& session, QObject* parent) : QObject(parent), m_session(session)
{
    connect(&session, &Session::sceneChanged, this, [this] {
        if (m_session.scene().figure.isGrid())
            m_grid = m_session.scene();
        emit changed();
    });
    connect(&session, &Session::renderedChanged, this, &GridBuilder::changed);
}

void GridBuilder::start(const std::vector<GridColumn>& columns)
{
    const QStringList open = m_session.photos().paths();
    m_grid = {.run = m_session.scene().run, .figure = {.columns = columns}};
    m_grid.figure.rows = sourcesOf(open.mid(std::max(0, m_session.currentPhoto() + 1 - maximumRows), maximumRows));
    if (open.size() > maximumRows)
        m_session.messages().notify(QString("A grid holds %1 of the %2 open photos").arg(maximumRows).arg(open.size()));
}

void GridBuilder::showInputAndRollout()
{
    start({{"input"}, {"rollout"}});
    show();
}

bool GridBuilder::canAddView() const
{
    const std::size_t count = mapsOnScreen(m_session).size();
    return count > 0 && m_grid.figure.columns.size() + count <= maximumColumns;
}

void GridBuilder::addView()
{
    if (!canAddView())
        return;
    const std::vector<Scene> maps = mapsOnScreen(m_session);
    if (!exists())
        start(maps[0].figure.view == GridColumn::input ? std::vector<GridColumn>()
                                                       : std::vector<GridColumn>{{GridColumn::input}});
    for (const Scene& map : maps)
        m_grid.figure.columns.push_back(withRun(columnOf(map), map.run, m_grid.run));
    show();
}

void GridBuilder::show()
{
    edit([](FigureSpec&) {});
}

void GridBuilder::edit(const std::function<void(FigureSpec&)>& change)
{
    Scene grid = m_grid;
    grid.figure.rows = grid.rowPhotos();
    if (!m_session.scene().figure.isGrid()) // Photos may have been closed since it was shown.
        grid.figure.rows.removeIf(
            [open = m_session.photos().paths()](const Source& row) { return !open.contains(row.name); });
    change(grid.figure);
    if (grid.figure.columns.empty()) {
        end();
        return;
    }
    m_session.setPage(Page::Overview);
    m_session.edit([&](Scene& scene) {
        if (!contains(grid.figure.rows, scene.run.photo.name))
            scene.run.photo.name = grid.figure.rows.value(0, scene.run.photo).name;
        // The window may have moved on to another model or experiment. Each column keeps its own.
        for (GridColumn& column : grid.figure.columns)
            column = withRun(column, grid.cell(grid.run.photo, column).run, scene.run);
        for (const Setting& each :
             SettingList{setting::view, setting::columns, setting::rows, setting::sharedScale, setting::highNorm})
            each.copy(grid, scene);
        scene.comparePhoto = {};
        scene.compareModel.clear();
    });
}

void GridBuilder::end()
{
    // The Overview page holds the grid even while another page is shown.
    const Page page = m_session.page();
    m_session.setPage(Page::Overview);
    m_session.edit([](Scene& scene) {
        scene.figure.columns.clear();
        scene.figure.rows.clear();
    });
    m_session.setPage(page);
    m_grid = {};
    emit changed();
}

} // namespace vitrine

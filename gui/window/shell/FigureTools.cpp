#include "gui/window/shell/FigureTools.h"

#include "gui/engine/models/ModelSource.h"
#include "gui/window/dialogs/GridDialog.h"
#include "gui/window/panels/ViewChooser.h"
#include "gui/window/widgets/Widgets.h"

namespace vitrine {
namespace {

void fillComparisons(QMenu* menu, Session& session)
{
    const Scene& scene = session.scene();
    const auto compare = [&session](const QString& model, const QString& photo) {
        return [=, &session] {
            session.edit([&](Scene& edited) {
                edited.figure.columns.clear();
                edited.figure.rows.clear();
                edited.compareModel = model;
                edited.comparePhoto = {photo};
                if (!model.isEmpty()) // A size that suits one model's patches need not suit another's.
                    edited.run.inputSize.size = {};
            });
        };
    };
    addChoice(menu, "No comparison", !scene.compares() && !scene.figure.isGrid(), compare({}, {}));
    menu->addSeparator();
    QStringList models = session.preferences().ownModels();
    for (const CatalogEntry& entry : catalog())
        if (modelSource(entry.name).find())
            models << entry.name;
    models.removeAll(scene.run.model);
    for (const QString& model : models)
        addChoice(menu, "Beside the model " + menuText(modelTitle(model)), model == scene.compareModel,
                  compare(model, {}));
    if (models.isEmpty())
        menu->addAction("Download a second model to compare two")->setEnabled(false);
    menu->addSeparator();
    for (const OpenPhoto& photo : session.photos().all())
        if (photo.path != scene.run.photo.name)
            addChoice(menu, "Beside " + menuText(photoTitle(photo.path)), photo.path == scene.comparePhoto.name,
                      compare({}, photo.path));
    if (session.photos().count() < 2)
        menu->addAction("Open a second photo to compare two")->setEnabled(false);
}

void fillGridActions(QMenu* menu, Session& session, GridBuilder& builder, QWidget* window)
{
    menu->addSeparator();
    menu->addAction("Grid of input and rollout", &builder, &GridBuilder::showInputAndRollout)
        ->setEnabled(!session.rendered().run || session.rendered().run->shape().hasAttention());
    menu->addAction(builder.exists() ? "Add this view to the grid" : "Start a grid with this view", &builder,
                    &GridBuilder::addView)
        ->setEnabled(builder.canAddView());
    if (!builder.exists())
        return;
    menu->addAction("Edit the grid…", &builder, [=, &session, &builder] {
        builder.show();
        auto* dialog = window->findChild<GridDialog*>();
        if (!dialog)
            dialog = new GridDialog(session, builder, window);
        dialog->show();
        dialog->activateWindow();
    });
    menu->addAction("End the grid", &builder, &GridBuilder::end);
}

} // namespace

QWidget* makeFigureTools(Session& session, const Actions& actions)
{
    QList<QWidget*> widgets;
    for (const PageInfo& page : pages())
        if (!page.fillsCanvas)
            widgets << makeViewChooser(session, page.page);

    QPushButton* compare = makeButton({}, "tool", "layout-split");
    compare->setAccessibleName("Compare");
    compare->setToolTip("Compare two models or two photos, or build a grid");
    compare->setMenu(new QMenu(compare));
    auto* builder = new GridBuilder(session, compare);
    QObject::connect(compare->menu(), &QMenu::aboutToShow, compare, [=, &session] {
        compare->menu()->clear();
        fillComparisons(compare->menu(), session);
        fillGridActions(compare->menu(), session, *builder, compare->window());
    });
    QPushButton* photo = makeButton({}, "tool", "image");
    photo->setAccessibleName("Photo only");
    photo->setToolTip("Hold for the photo only  (O)");
    QObject::connect(photo, &QPushButton::pressed, &session, [&session] { session.setPhotoOnly(true); });
    QObject::connect(photo, &QPushButton::released, &session, [&session] { session.setPhotoOnly(false); });
    widgets << holding(
        makeRow({compare, makeActionButton(actions["grid"], "tool"), photo, makeActionButton(actions["fit"], "tool")},
                4, {8, 0, 0, 0}));

    QWidget* tools = holding(makeRow(widgets, 0));
    const auto refresh = [=, &session] {
        widgets.back()->setVisible(session.rendered().run && !session.rendered().view->page().fillsCanvas);
    };
    QObject::connect(&session, &Session::renderedChanged, tools, refresh);
    refresh();
    return tools;
}

} // namespace vitrine

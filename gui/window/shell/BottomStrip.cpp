#include "gui/window/shell/BottomStrip.h"

#include "gui/window/shell/PhotoStrip.h"
#include "gui/window/shell/PlaybackStrip.h"
#include "gui/window/training/Training.h"
#include "gui/window/widgets/Style.h"
#include "gui/window/widgets/Widgets.h"

namespace vitrine {

QWidget* makeBottomStrip(Session& session, FileOpener& opener, const Actions& actions, PlaybackStrip* layers)
{
    QPushButton* play = makeActionButton(actions["play"], "round");
    QObject::connect(layers, &PlaybackStrip::playingChanged, play,
                     [=](bool playing) { play->setIcon(icon(playing ? "pause-fill" : "play-fill", &Theme::text)); });
    play->setIconSize({20, 20});
    QLabel* name = makeLabel({}, 14, QFont::Medium);
    QWidget* axis = holding(makeRow({play, name, layers}, 14));
    QLabel* hint = makeLabel({}, 14, QFont::Normal, "muted");
    hint->setMinimumWidth(1);
    hint->hide();
    QPushButton* experiment = makeActionButton(actions["reset"], "main", "End the experiment");
    QObject::connect(&session, &Session::renderedChanged, axis, [=, &session] {
        const View* view = session.rendered().view;
        const PageInfo& page = view ? view->page() : pages().front();
        const bool hasHint = !page.hint.isEmpty() && session.axis() != trainingAxis();
        const bool hasStops = session.axis() && (session.axis() == trainingAxis() ||
                                                 session.axis()->stops(*session.rendered().run).size() > 1);
        axis->setVisible(hasStops && !hasHint);
        hint->setText(view && view->info().sweeps              ? "Click a bar or a cell to open that experiment."
                      : view && view->accepts(setting::varied) ? "Click the chart to try that strength on every page."
                                                               : page.hint);
        hint->setVisible(hasHint);
        name->setText(layers->name());
        experiment->setVisible((!view || view->panel() != PageInfo::Panel::Experiments) &&
                               session.scene().run.isExperiment());
        play->setVisible(!session.scene().run.photo.moves()); // The video's own bar has it then.
    });
    QPushButton* add = makeButton({}, "square", "plus-lg");
    add->setAccessibleName("Add a photo");
    add->setToolTip("Add a photo or a sample");
    add->setMenu(new QMenu(add));
    add->menu()->addActions({actions["open"], actions["open folder"], actions["paste"], actions["camera"]});
    add->menu()->addSeparator();
    for (const Sample& sample : samples())
        QObject::connect(add->menu()->addAction("Sample: " + sample.title), &QAction::triggered, &opener,
                         [&] { opener.open({sample.path()}); });

    auto* strip = new QFrame;
    strip->setObjectName("bar");
    strip->setFixedHeight(64);
    auto* photos = new PhotoStrip(session);
    QHBoxLayout* row =
        makeRow({axis, hint, makeTrainingButtons(actions), stretch, experiment, photos, add}, 6, {24, 0, 20, 0});
    row->insertSpacing(2, 10);
    row->setStretchFactor(photos, 1000); // The photos take the spare room, as far as they can use it.
    strip->setLayout(row);
    return strip;
}

} // namespace vitrine

#include "gui/views/tour/Step.h"
#include "gui/window/panels/Controls.h"
#include "gui/window/panels/PanelParts.h"
#include "gui/window/panels/TermLabel.h"
#include "gui/window/panels/TourControls.h"
#include "gui/window/widgets/Widgets.h"

namespace vitrine {
namespace {

int shownStop(const Session& session)
{
    return session.rendered().run ? tour::stopIndex(session.rendered().view->name()) : -1;
}

/// The page's views that suit the model, and the one on screen even if it does not.
std::vector<const View*> tourRoute(const Session& session)
{
    const RenderedFigure& rendered = session.rendered();
    std::vector<const View*> route = viewsOn(Page::Tour);
    std::erase_if(route, [&](const View* view) {
        return rendered.run && view != rendered.view && !view->suits(*rendered.run->model);
    });
    return route;
}

/// Returns the view's place on the tour's route, or -1.
int placeOnTour(const Session& session, const QString& name)
{
    const std::vector<const View*> route = tourRoute(session);
    const auto found = std::ranges::find(route, name, [](const View* view) { return view->name(); });
    return found == route.end() ? -1 : int(found - route.begin());
}

int shownPlace(const Session& session)
{
    const RenderedFigure& rendered = session.rendered();
    return rendered.run && rendered.view->suitsDesignOf(*rendered.run->model)
               ? placeOnTour(session, rendered.view->name())
               : -1;
}

bool canFollowClassToken(const Session& session)
{
    const int stop = shownStop(session);
    return stop >= 0 && tour::stops()[stop].number >= tour::firstTokenStep && session.accepts(setting::query) &&
           session.rendered().run->shape().prefix.classToken;
}

tour::Script scriptOf(const Session& session, int place)
{
    return {tourRoute(session)[place]->name(), *session.rendered().run, session.rendered().at};
}

std::vector<TermLabel::Paragraph> stopWords(const Session& session)
{
    if (shownPlace(session) < 0)
        return {};
    using enum TermLabel::Paragraph::Kind;
    const tour::Script script = scriptOf(session, shownPlace(session));
    const int stop = shownStop(session);
    std::vector<TermLabel::Paragraph> paragraphs{
        {stop < 0 ? "Before the steps" : tour::stopPlace(stop, *session.rendered().run->model), Overline},
        {script["title"], Title}};
    for (const QString& paragraph : script["text"].split('\n'))
        paragraphs.push_back({paragraph.trimmed(), Plain, termsDefinedIn(script.marked("text"))});
    paragraphs.push_back({script["try"], Hint, termsDefinedIn(script.marked("try"))});
    paragraphs.push_back({session.rendered().view->name(), Source});
    return paragraphs;
}

/// A value between two arrows.
QWidget* makeStepper(Session& session, const QString& name, int forward, const std::function<QString()>& value)
{
    QLabel* label = makeLabel({}, 14, QFont::Medium);
    label->setAlignment(Qt::AlignCenter);
    QObject::connect(&session, &Session::renderedChanged, label, [=, &session] {
        if (session.rendered().run)
            label->setText(value());
    });
    QList<QWidget*> parts{label};
    for (const int way : {-1, 1}) {
        QPushButton* arrow = makeButton({}, "tool", way < 0 ? "chevron-left" : "chevron-right");
        arrow->setAccessibleName((way < 0 ? "Lower " : "Higher ") + name.toLower());
        QObject::connect(arrow, &QPushButton::clicked, &session, [=, &session] { session.stepHead(way * forward); });
        parts.insert(way < 0 ? 0 : parts.size(), arrow);
    }
    auto* track = new QFrame;
    track->setObjectName("segments");
    track->setLayout(makeRow(parts, 0));
    return makeLabelledRow(name, track, 100);
}

/// Between a patch and the class token.
QWidget* makeFollowed(Session& session)
{
    const auto current = [&session] {
        return session.rendered().at.patch ? 0 : session.rendered().at.token == 0 ? 1 : -1;
    };
    const auto choose = [&session](Scene& scene, int index) {
        scene.figure.query = index == 0 ? session.lastPin() : Query{Query::Kind::ClassToken};
    };
    return makeControlRow(session, {"Follow", Control::Kind::Segments, {"A patch", "Class token"}, current, choose},
                          70);
}

} // namespace

void stepTour(Session& session, int step)
{
    const std::vector<const View*> route = tourRoute(session);
    const int place = placeOnTour(session, session.scene().figure.view);
    if (const int next = place + step; place >= 0 && next >= 0 && next < int(route.size()))
        session.setView(route[next]->name());
}

void followClassToken(Session& session)
{
    if (canFollowClassToken(session))
        session.edit([](Scene& scene) { scene.figure.query = {Query::Kind::ClassToken}; });
}

QWidget* makeTourPanel(Session& session)
{
    auto* words = new TermLabel(session, [&session] { return stopWords(session); });
    words->setObjectName("tourText");
    QWidget* head = makeStepper(session, "Head", 1, [&session] {
        return QString("%1 of %2").arg(session.head()).arg(session.rendered().run->shape().heads);
    });
    QWidget* temperature = makeStepper(session, "Temperature", -1,
                                       [&session] { return QString::number(session.scene().figure.temperature); });
    QWidget* followed = makeFollowed(session);

    QPushButton* back = makeButton("Back", "", "arrow-left");
    QPushButton* next = makeButton("Next", "main");
    next->setObjectName("tourNext");
    back->setToolTip("The step before  (Backspace)");
    next->setToolTip("The next step  (N)");
    QObject::connect(back, &QPushButton::clicked, &session, [&session] { stepTour(session, -1); });
    QObject::connect(next, &QPushButton::clicked, &session, [&session] {
        const int last = int(tourRoute(session).size()) - 1;
        stepTour(session, shownPlace(session) == last ? -last : 1);
    });
    QHBoxLayout* way = makeRow({back, next});
    way->setStretch(1, 1);

    QVBoxLayout* column = makeColumn({new Shrinkable(words, 80), stretch, head, temperature, followed, holding(way)}, 8,
                                     {panelMargin, 12, panelMargin - 1, 14});
    QWidget* panel = holding(column);
    QObject::connect(&session, &Session::renderedChanged, panel, [=, &session] {
        const int place = shownPlace(session);
        if (place < 0)
            return;
        const ModelShape& shape = session.rendered().run->shape();
        head->setVisible(session.accepts(setting::head));
        temperature->setVisible(session.accepts(setting::temperature) && shape.classes > 0 &&
                                shape.scoring != Scoring::Raw);
        followed->setVisible(canFollowClassToken(session) &&
                             (!session.accepts(setting::head) || !session.rendered().at.patch));
        back->setEnabled(place > 0);
        next->setText(place + 1 == int(tourRoute(session).size())
                          ? "Start again"
                          : "Next: " + scriptOf(session, place + 1)["label"] + "  →");
    });
    return panel;
}

std::vector<ActionSpec> tourActions(Session& session)
{
    std::vector<ActionSpec> table{
        {"next step", "Tour", "Next step", "N; ]", {}, ActionSpec::Figure, [&session] { stepTour(session, 1); }},
        {"previous step", "Tour", "Previous step", "Backspace; [", {}, ActionSpec::Figure, [&session] {
             stepTour(session, -1);
         }}};
    for (const auto& [key, way] :
         {std::pair<QString, QPoint>{"Left", {-1, 0}}, {"Right", {1, 0}}, {"Up", {0, -1}}, {"Down", {0, 1}}})
        table.push_back({"key " + key.toLower(),
                         "Tour",
                         "Move k₂ " + key.toLower(),
                         "Alt+" + key,
                         {},
                         ActionSpec::Figure,
                         [&session, move = way] { session.moveKey(move.y(), move.x()); }});
    return table;
}

} // namespace vitrine

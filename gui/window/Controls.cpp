#include "gui/window/Controls.h"

#include "gui/figures/Pointer.h"
#include "gui/window/Widgets.h"

#include <QSlider>

namespace vitrine {
namespace {

using Kind = Control::Kind;

/// For an enumeration or a flag whose values are in the order of the options.
template <typename T>
Control choiceControl(const Session& session, const QString& label, Kind kind, const QStringList& options,
                      T FigureSpec::*member)
{
    return {label, kind, options, [=, &session] { return int(session.scene().figure.*member); },
            [=](Scene& scene, int index) { scene.figure.*member = T(index); }};
}

Control percentControl(const Session& session, const QString& label, double FigureSpec::*member)
{
    return {label,
            Kind::Percent,
            {},
            [=, &session] { return qRound(100 * session.scene().figure.*member); },
            [=](Scene& scene, int percent) { scene.figure.*member = percent / 100.0; }};
}

Control rolloutControl(const Session& session, const ModelShape& shape)
{
    const int focus = shape.layers / 3 + 1;
    return {"Rollout",
            Kind::Segments,
            {"Plain", "Focused"},
            [&session] { return int(session.scene().figure.firstLayer > 1); },
            [=](Scene& scene, int focused) {
                scene.figure.firstLayer = focused ? focus : 0;
                scene.figure.scratch = focused ? Scratch::Hide : Scratch::Auto;
                if (focused && scene.figure.layer < focus)
                    scene.figure.layer = 0;
            }};
}

Control styleControl(const Session& session, const View& view)
{
    // A single head has a look of its own, which is none of the three.
    if (const bool onlySingles = view.info().page == Page::Heads; onlySingles || view.accepts("head"))
        return choiceControl(session, "Style", Kind::Menu,
                             {onlySingles ? "Blocks from zero" : "Automatic", "Heat", "Spotlight", "Raw"},
                             &FigureSpec::look);
    return {"Style",
            Kind::Segments,
            {"Heat", "Spotlight", "Raw"},
            [&session] { return std::max(0, int(session.scene().figure.look) - 1); },
            [](Scene& scene, int index) { scene.figure.look = Look(index + 1); }};
}

Control headControl(const Session& session, const ModelShape& shape)
{
    QStringList options{"All, fused"};
    for (int head = 1; head <= shape.heads; ++head)
        options << QString("Head %1").arg(head);
    return {"Head", Kind::Menu, options, [&session] { return session.head(); },
            [](Scene& scene, int head) { scene.figure.head = head; }};
}

Control methodControl(const Session& session, const Run& run, bool offersPairs)
{
    using enum Method;
    std::vector<std::vector<Method>> choices{{Relevance}, {GradCam}, {Rollout}};
    if (offersPairs)
        choices.insert(choices.end(), {{Relevance, GradCam}, {Relevance, Rollout}, {GradCam, Rollout}});
    else if (run.shape().classes == 0)
        choices = {{Rollout}};
    QStringList options;
    for (const std::vector<Method>& methods : choices)
        options << capitalised(methodName(methods[0])) + (methods.size() > 1 ? " | " + methodName(methods[1]) : "");
    if (!offersPairs && suitsLastLayer(run.shape())) {
        choices.emplace_back();
        options << "Last layer";
    }
    const auto current = [=, &session] {
        const auto found = std::ranges::find(choices, session.scene().figure.methods);
        return found != choices.end() ? int(found - choices.begin()) : offersPairs ? 0 : int(choices.size()) - 1;
    };
    return {offersPairs ? "Method" : "Map", Kind::Menu, options, current,
            [=](Scene& scene, int index) { scene.figure.methods = choices[index]; }};
}

/// Any of the model's other tokens, or a patch. The brief form offers only the one that the read-out uses.
Control queryControl(const Session& session, const Run& run, bool brief)
{
    const InputGeometry geometry = run.geometry;
    std::vector<int> tokens{readOutToken(run.shape())};
    for (int token = meanOfPatches; token < geometry.prefix.count() && !brief; ++token)
        if (token != tokens[0])
            tokens.push_back(token);
    QStringList options;
    for (const int token : tokens)
        options << (token == meanOfPatches ? "All patches" : capitalised(tokenName(geometry, token).remove("the ")));

    const auto current = [=, &session] {
        const Selection& at = session.stage().at;
        const auto found = std::ranges::find(tokens, at.token);
        return found != tokens.end() || at.patch ? int(found - tokens.begin()) : -1;
    };
    const auto choose = [=, &session](Scene& scene, int index) {
        if (index < int(tokens.size()))
            scene.figure.query = queryFor(geometry, tokens[index]);
        else if (!session.stage().at.patch)
            scene.figure.query = Query::at({0.5, 0.5});
    };
    return {brief ? "Query" : "Token", brief ? Kind::Segments : Kind::Menu, options << "Patch", current, choose};
}

} // namespace

ControlSet controlsFor(const Session& session)
{
    const View& view = *session.stage().view;
    const Run& run = *session.stage().run;
    const bool singleHeads = view.info().page == Page::Heads;

    // Each is offered if the view takes its setting. The first three that may be main ones are.
    struct Offer {
        QString setting;
        bool mayBeMain;
        Control control;
    };
    const std::vector<Offer> offers{
        {"discard", true, rolloutControl(session, run.shape())},
        {"method", true, methodControl(session, run, view.accepts("share"))},
        {"insert", true, choiceControl(session, "Test", Kind::Segments, {"Delete", "Insert"}, &FigureSpec::inserts)},
        {"with-photo",
         true,
         {"Over",
          Kind::Segments,
          {"This photo", "All open"},
          [&session] { return int(!session.scene().figure.otherPhotos.isEmpty()); },
          [&session](Scene& scene, int all) {
              scene.figure.otherPhotos = all ? session.photoPaths() : QStringList();
          }}},
        {singleHeads ? "" : "head", true, headControl(session, run.shape())},
        {singleHeads ? "query" : "", true, queryControl(session, run, true)},
        {"direction", singleHeads,
         choiceControl(session, "Show", Kind::Segments, {"Looks at", "Attended by"}, &FigureSpec::direction)},
        {"look", !singleHeads && !view.accepts("method"), styleControl(session, view)},
        {"opacity", true, percentControl(session, "Opacity", &FigureSpec::opacity)},
        {"query", view.info().page != Page::Explain, queryControl(session, run, false)},
        {"fusion", false,
         choiceControl(session, "Fuse heads", Kind::Segments, {"Mean", "Max", "Min"}, &FigureSpec::fusion)},
        {"discard", false, percentControl(session, "Discard", &FigureSpec::discard)},
        {"shared-scale", false,
         choiceControl(session, "Scale", Kind::Segments, {"Per map", "Shared"}, &FigureSpec::sharedScale)},
        {"scratch",
         false,
         {"Scratch patches",
          Kind::Segments,
          {"Show", "Hide"},
          [&session] { return int(session.stage().at.hidesScratch); },
          [](Scene& scene, int hide) { scene.figure.scratch = hide ? Scratch::Hide : Scratch::Show; }}},
        {"outline",
         false,
         {"Mass outline",
          Kind::Segments,
          {"Off", "60% of the sum"},
          [&session] { return int(session.scene().figure.outline > 0); },
          [](Scene& scene, int on) { scene.figure.outline = on ? 0.6 : 0; }}},
        {"colormap", false,
         choiceControl(session, "Colour map", Kind::Menu, {"Inferno", "Magma", "Viridis", "Cividis", "Turbo", "Grey"},
                       &FigureSpec::colourMap)},
    };

    const Page page = view.info().page;
    ControlSet set{QStringList{view.accepts("opacity") ? "Overlay" : "Query", "Attention", "Explanation", "Experiments",
                               "Figure", "Tour"}[int(page)]};
    for (const Offer& offer : offers)
        if (view.accepts(offer.setting))
            (offer.mayBeMain && set.main.size() < (page == Page::Model ? 1U : 3U) && page != Page::Experiment
                 ? set.main
                 : set.more)
                .push_back(offer.control);
    return set;
}

QWidget* makeLabelledRow(const QString& label, QWidget* input, int labelWidth)
{
    QLabel* name = makeLabel(label, 14, QFont::Normal, "muted");
    name->setFixedWidth(labelWidth);
    name->setBuddy(input);
    input->setAccessibleDescription(label);
    for (QWidget* part : input->findChildren<QAbstractButton*>())
        part->setAccessibleDescription(label);
    QWidget* row = holding(makeRow({name, input}, 0));
    row->setFixedHeight(32);
    return row;
}

QWidget* makeControlRow(Session& session, const Control& control, int labelWidth)
{
    const auto choose = [=, &session](int value) { session.edit([&](Scene& scene) { control.set(scene, value); }); };
    QWidget* input = nullptr;
    std::function<void()> follow;
    if (control.kind == Kind::Segments) {
        auto* segments = new Segments(control.options, choose);
        follow = [=] { segments->setCurrent(control.get()); };
        input = segments;
    } else if (control.kind == Kind::Menu) {
        auto* button = new DropButton("drop", [=](QMenu* menu) {
            for (int i = 0; i < control.options.size(); ++i)
                addChoice(menu, control.options[i], i == control.get(), [=] { choose(i); });
        });
        follow = [=] { button->setLabel(control.options.value(control.get())); };
        input = button;
    } else {
        auto* slider = new QSlider(Qt::Horizontal);
        slider->setRange(0, 100);
        slider->setSingleStep(5);
        slider->setFocusPolicy(Qt::TabFocus);
        slider->setAccessibleName(control.label);
        QLabel* value = makeLabel({});
        value->setFixedWidth(40);
        value->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
        QObject::connect(slider, &QSlider::valueChanged, slider, choose);
        follow = [=] {
            const QSignalBlocker quiet(slider);
            slider->setValue(control.get());
            value->setText(QString("%1%").arg(control.get()));
        };
        input = holding(makeRow({slider, value}));
    }

    QWidget* row = makeLabelledRow(control.label, input, labelWidth);
    follow();
    QObject::connect(&session, &Session::sceneChanged, row, follow);
    QObject::connect(&session, &Session::stageChanged, row, follow);
    return row;
}

} // namespace vitrine

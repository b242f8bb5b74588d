#include "gui/window/panels/Controls.h"

#include "gui/engine/models/Explanations.h"
#include "gui/engine/models/RunVotes.h"
#include "gui/export/CommandText.h"
#include "gui/views/parts/Pointer.h"
#include "gui/window/widgets/Widgets.h"

#include <QSlider>

namespace vitrine {
namespace {

using Kind = Control::Kind;

/// For a number, a switch or an enumeration.
Control plainControl(const Session& session, const Setting& setting, Kind kind)
{
    const std::vector<double> values = setting.control.values;
    const auto get = [=, &session, &setting] {
        const double value = setting.number(session.scene());
        if (kind == Kind::Percent)
            return qRound(100 * value);
        return values.empty() ? int(value)
                              : int(std::lower_bound(values.begin(), values.end() - 1, value) - values.begin());
    };
    const auto set = [=, &setting](Scene& scene, int chosen) {
        setting.setNumber(scene, kind == Kind::Percent ? chosen / 100.0 : values.empty() ? chosen : values[chosen]);
    };
    return {setting.control.label, kind, setting.control.options, get, set};
}

Control firstLayerControl(const Session& session, const ControlSpec& spec, const ModelShape& shape)
{
    const int focus = shape.layers / 3 + 1;
    return {spec.label, Kind::Segments, spec.options, [&session] { return int(session.scene().figure.firstLayer > 1); },
            [=](Scene& scene, int focused) {
                scene.figure.firstLayer = focused ? focus : 0;
                scene.figure.highNorm = focused ? HighNorm::Hide : HighNorm::Auto;
                if (focused && scene.figure.layer < focus)
                    scene.figure.layer = 0;
            }};
}

Control lookControl(const Session& session, const View& view)
{
    // A single head's automatic look is none of the other three. Any other map's is the first of them.
    Control control = plainControl(session, setting::look, Kind::Menu);
    if (view.info().showsSingleHeads)
        control.options[0] = "Blocks from zero";
    if (!view.accepts(setting::colourMap)) // A signed map has no spotlight.
        return {control.label,
                Kind::Segments,
                {"Smooth", "Raw"},
                [=] { return int(Look(control.get()) == Look::Raw); },
                [=](Scene& scene, int raw) { control.set(scene, int(raw ? Look::Raw : Look::Auto)); }};
    if (view.info().showsSingleHeads || view.accepts(setting::head))
        return control;
    return {control.label, Kind::Segments, control.options.mid(1), [=] { return std::max(0, control.get() - 1); },
            [=](Scene& scene, int index) { control.set(scene, index + 1); }};
}

Control headControl(const Session& session, const ModelShape& shape)
{
    Control control = plainControl(session, setting::head, Kind::Menu);
    control.options << (session.accepts(setting::fusion) ? "All, fused" : "All");
    for (int head = 1; head <= shape.stageOf(session.rendered().at.layer).heads; ++head)
        control.options << QString("Head %1").arg(head);
    control.get = [&session] { return session.head(); };
    return control;
}

Control methodControl(const Session& session, const Run& run, bool offersPairs)
{
    using enum Method;
    std::vector<std::vector<Method>> choices{{Relevance}, {GradCam}, {Rollout}};
    if (offersPairs)
        choices.insert(choices.end(), {{Relevance, GradCam}, {Relevance, Rollout}, {GradCam, Rollout}});
    else if (run.shape().classes == 0)
        choices = {{Rollout}};
    if (!lacksVoteMap(*run.model)) {
        choices.insert(choices.begin() + 3, std::vector{Method::Votes});
        if (offersPairs)
            choices.insert(choices.end(),
                           {{Relevance, Method::Votes}, {GradCam, Method::Votes}, {Rollout, Method::Votes}});
    }
    std::erase_if(choices, [&](const std::vector<Method>& methods) {
        return std::ranges::any_of(methods, [&](Method method) { return lacksMethod(*run.model, method).has_value(); });
    });
    QStringList options;
    for (const std::vector<Method>& methods : choices)
        options << capitalised(methodName(methods[0])) + (methods.size() > 1 ? " | " + methodName(methods[1]) : "");
    const bool isOptional = session.rendered().view == &galleryView();
    if (isOptional) {
        choices.emplace(choices.begin());
        options.prepend("None");
    } else if (!offersPairs && suitsLastLayer(run.shape())) {
        choices.emplace_back();
        options << "Last layer";
    }
    const auto followed = std::ranges::find(choices, std::vector{experimentMethod(*run.model)});
    const int ofDefault = offersPairs || isOptional || followed == choices.end() ? 0 : int(followed - choices.begin());
    const auto current = [=, &session] {
        // A command may name a pair in the other order.
        const auto found = std::ranges::find_if(choices, [&](const std::vector<Method>& methods) {
            return std::ranges::is_permutation(methods, session.scene().figure.methods);
        });
        return found != choices.end() ? int(found - choices.begin()) : ofDefault;
    };
    return {offersPairs ? setting::methods.control.label : "Map", Kind::Menu, options, current,
            [=](Scene& scene, int index) {
                scene.figure.methods = choices[index];
                if (choices[index].size() > 1)
                    scene.figure.mapFile.clear();
            }};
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
        options << (token == meanOfPatches ? (geometry.prefix.poolingQuery ? "Pooling" : "All patches")
                                           : capitalised(tokenName(geometry, token).remove("the ")));

    const auto current = [=, &session] {
        const Selection& at = session.rendered().at;
        const auto found = std::ranges::find(tokens, at.token);
        return found != tokens.end() || at.patch ? int(found - tokens.begin()) : -1;
    };
    const auto choose = [=, &session](Scene& scene, int index) {
        if (index < int(tokens.size()))
            scene.figure.query = queryFor(geometry, tokens[index]);
        else if (!session.rendered().at.patch)
            scene.figure.query = Query::at({0.5, 0.5});
    };
    return {brief ? "Query" : setting::query.control.label, brief ? Kind::Segments : Kind::Menu, options << "Patch",
            current, choose};
}

/// Chooses among the variants of the view's tab, where the model has another.
std::optional<Control> variantControl(const Session& session)
{
    const View* shown = session.rendered().view;
    const Tab* tab = tabOf(shown);
    QStringList labels;
    QList<const View*> offered;
    for (const Tab::Variant& variant : tab ? tab->variants : std::vector<Tab::Variant>())
        if (variant.view == shown || variant.view->suits(*session.rendered().run->model)) {
            offered << variant.view;
            labels << variant.label;
        }
    if (offered.size() < 2)
        return std::nullopt;
    return Control{tab->controlLabel, offered.size() > 2 ? Kind::Menu : Kind::Segments, labels,
                   [=] { return int(offered.indexOf(shown)); },
                   [=, &session](Scene& scene, int index) { session.changeView(scene, offered[index]->name()); }};
}

/// Returns nothing where the view on screen has no use for a control of the setting.
std::optional<Control> controlFor(const Session& session, const Setting& setting, bool isMain)
{
    const View& view = *session.rendered().view;
    const Run& run = *session.rendered().run;
    const ControlSpec& spec = setting.control;
    if (setting == setting::sharedScale && !matters(setting, session.scene(), view))
        return std::nullopt;
    switch (spec.kind) {
    case ControlSpec::Kind::None: break;
    case ControlSpec::Kind::Segments: return plainControl(session, setting, Kind::Segments);
    case ControlSpec::Kind::Menu: return plainControl(session, setting, Kind::Menu);
    case ControlSpec::Kind::Percent: return plainControl(session, setting, Kind::Percent);
    case ControlSpec::Kind::FirstLayer:
        return view.spansLayers() ? std::optional(firstLayerControl(session, spec, run.shape())) : std::nullopt;
    case ControlSpec::Kind::Head:
        return view.info().showsSingleHeads || !session.offersHeads()
                   ? std::nullopt
                   : std::optional(headControl(session, run.shape()));
    case ControlSpec::Kind::HeadOrder:
        return lacksVotes(*run.model) ? std::nullopt : std::optional(plainControl(session, setting, Kind::Segments));
    case ControlSpec::Kind::Token: return queryControl(session, run, isMain && view.info().showsSingleHeads);
    case ControlSpec::Kind::Method: return methodControl(session, run, view.info().comparesTwo);
    case ControlSpec::Kind::Look: return lookControl(session, view);
    case ControlSpec::Kind::HighNorm:
        if (run.shape().hasStages())
            break;
        return Control{spec.label, Kind::Segments, spec.options,
                       [&session] { return int(session.rendered().at.hidesHighNorm); },
                       [](Scene& scene, int hide) { scene.figure.highNorm = hide ? HighNorm::Hide : HighNorm::Show; }};
    case ControlSpec::Kind::Photos:
        if (view.info().showsAllPhotos)
            break;
        return Control{spec.label, Kind::Segments, spec.options,
                       [&session] { return int(!session.scene().figure.otherPhotos.isEmpty()); },
                       [&session](Scene& scene, int all) {
                           scene.figure.otherPhotos = all ? sourcesOf(session.photos().paths()) : Sources();
                       }};
    }
    return std::nullopt;
}

} // namespace

ControlSet controlsFor(const Session& session)
{
    const View& view = *session.rendered().view;
    const View::Info& info = view.info();
    ControlSet set{info.controlsHeading.isEmpty() ? view.page().controlsHeading : info.controlsHeading};
    if (const auto variants = variantControl(session))
        set.main.push_back(*variants);
    if (!view.suitsDesignOf(*session.rendered().run->model))
        return set;
    for (const Setting& each : info.mainControls)
        if (const auto control = controlFor(session, each, true))
            set.main.push_back(*control);
    // A main control that is a brief form has another label, and its full form comes here.
    for (const Setting& each : settings())
        if (const auto control = view.accepts(each) ? controlFor(session, each, false) : std::nullopt;
            control && std::ranges::count(set.main, control->label, &Control::label) == 0)
            set.more.push_back(*control);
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
        value->setFixedWidth(control.text ? 62 : 40);
        value->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
        QObject::connect(slider, &QSlider::valueChanged, slider, choose);
        follow = [=] {
            const QSignalBlocker quiet(slider);
            slider->setValue(control.get());
            value->setText(control.text ? control.text() : QString("%1%").arg(control.get()));
        };
        input = holding(makeRow({slider, value}));
    }

    QWidget* row = makeLabelledRow(control.label, input, labelWidth);
    follow();
    QObject::connect(&session, &Session::sceneChanged, row, follow);
    QObject::connect(&session, &Session::renderedChanged, row, follow);
    return row;
}

} // namespace vitrine

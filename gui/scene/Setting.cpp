#include "gui/scene/Setting.h"

#include "gui/scene/SettingDeclaration.h"
#include "gui/scene/Text.h"
#include "gui/scene/WordText.h"

namespace vitrine {
namespace setting {

using enum Setting::Scope;
using Group = Setting::Group;
using Kind = ControlSpec::Kind;

// NOLINTBEGIN(bugprone-macro-parentheses)
#define VITRINE_DEFINE(group, part, type, name, ...)                                                                   \
    const Setting name = makeSetting<type>(group, {__VA_ARGS__}, VITRINE_MEMBER(part.name));
#define VITRINE_SETTING(type, name, initial, ...) VITRINE_DEFINE(Group::Run, run, type, name, __VA_ARGS__)
#include "gui/scene/RunSettings.inc"
#undef VITRINE_SETTING
#define VITRINE_SETTING(type, name, initial, ...) VITRINE_DEFINE(Group::Figure, figure, type, name, __VA_ARGS__)
#include "gui/scene/FigureSettings.inc"
#undef VITRINE_SETTING
#define VITRINE_SETTING(type, name, initial, ...) VITRINE_DEFINE(Group::Sheet, sheet, type, name, __VA_ARGS__)
#include "gui/scene/SheetSettings.inc"
#undef VITRINE_SETTING
#undef VITRINE_DEFINE
// NOLINTEND(bugprone-macro-parentheses)

const Setting view = makeSetting<QString>(
    Group::Figure, {"view", plainText("VIEW"), "What to draw (default: what suits the model).", ForEveryView},
    VITRINE_MEMBER(figure.view));

const Setting layer = makeSetting<LayerRange>(
    Group::Figure,
    {"layer",
     layerRangeText(),
     "N, last, A-B, or pool for SigLIP's pooling head. For rollout, N means 1-N.",
     ResetWithModel,
     {Kind::FirstLayer, "Rollout", {"Plain", "Focused"}}},
    [](const Scene& scene) {
        return LayerRange{scene.figure.firstLayer, scene.figure.layer};
    },
    [](Scene& scene, const LayerRange& range) {
        scene.figure.firstLayer = range.first;
        scene.figure.layer = range.last;
    });

const Setting compareModel = makeSetting<QString>(
    Group::Figure, {"compare-model", plainText("MODEL"), "Show a second model beside the first.", ForEveryView},
    VITRINE_MEMBER(compareModel));

const Setting compareSettings = makeSetting<QStringList>(
    Group::Figure,
    {"compare-setting", listOf<QStringList>(checkpointPairText(), 20),
     "What the second model's files do not say, as in attention-heads=6. Repeatable.", ForEveryView},
    VITRINE_MEMBER(compareSettings));

const Setting comparePhoto = makeSetting<Source>(
    Group::Figure, {"compare-photo", sourceText(), "Show a second photo beside the first.", ForEveryView},
    VITRINE_MEMBER(comparePhoto));

const Setting frame = makeSetting<int>(Group::Run,
                                       {"frame", wholeNumberText(1, 100'000'000),
                                        "One frame of a video, a DICOM file or a TIFF stack, from 1, as the photo."},
                                       VITRINE_MEMBER(run.photo.frame));

const Setting join = makeSetting<Source>(
    Group::Experiment, {"join", sourceText(), "Put a second photo beside the first, in one input.", ResetWithModel},
    VITRINE_MEMBER(run.joinedPhoto));
const Setting paste = makeSetting<Source>(
    Group::Experiment,
    {"paste", sourceText(), "Paste a region of this photo on every photo, at its own place.", ResetWithModel},
    VITRINE_MEMBER(run.pastedPhoto));
const Setting pasteRegion =
    makeSetting<QRectF>(Group::Experiment,
                        {"paste-region", regionText(),
                         "That region's left, top, right and bottom, as shares of its photo.", ResetWithModel},
                        VITRINE_MEMBER(run.pastedRegion));

} // namespace setting

const SettingList& settings()
{
    static const SettingList table = [] {
        SettingList all;
#define VITRINE_SETTING(type, name, ...) all.emplace_back(setting::name);
#include "gui/scene/RunSettings.inc"
        all.emplace_back(setting::frame);
        all.insert(all.end(), experimentSettings().begin(), experimentSettings().end());
        all.insert(all.end(), {setting::join, setting::paste, setting::pasteRegion, setting::view, setting::layer});
#include "gui/scene/FigureSettings.inc"
        all.insert(all.end(), {setting::compareModel, setting::compareSettings, setting::comparePhoto});
#include "gui/scene/SheetSettings.inc"
#undef VITRINE_SETTING
        return all;
    }();
    return table;
}

SettingList settingsIn(const std::vector<Setting::Group>& groups)
{
    SettingList chosen = settings();
    std::erase_if(chosen, [&](const Setting& each) { return std::ranges::count(groups, each.group) == 0; });
    return chosen;
}

SettingList checkpointSettings()
{
    return {setting::attentionHeads, setting::normalisation, setting::crop,    setting::weights,
            setting::headInput,      setting::activation,    setting::adapter, setting::guessesAsBefore};
}

bool contains(const SettingList& list, const Setting& setting)
{
    return std::ranges::any_of(list, [&](const Setting& each) { return each == setting; });
}

const Setting& settingForFlag(const QString& flag)
{
    for (const Setting& each : settings())
        if (each.flag == flag)
            return each;
    throw makeError(Error::Code::Usage, flag, "There is no such setting.");
}

void copySettings(Setting::Scope scope, const Scene& from, Scene& to)
{
    for (const Setting& each : settings())
        if (each.scope & scope)
            each.copy(from, to);
}

void resetSettings(Setting::Scope scope, Scene& scene)
{
    copySettings(scope, {}, scene);
}

} // namespace vitrine

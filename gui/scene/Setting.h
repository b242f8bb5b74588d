#pragma once

#include "gui/scene/Scene.h"

#include <QStringList>

#include <functional>

namespace vitrine {

inline constexpr int maximumExportSide = 16'000;

/// How the side panel offers a setting.
struct ControlSpec {
    enum class Kind {
        None,
        Segments,
        Menu,
        Percent,
        // The options or the state of these depend on the model or the view.
        FirstLayer,
        Head,
        HeadOrder,
        Token,
        Method,
        Look,
        HighNorm,
        Photos
    };

    Kind kind = Kind::None;
    QString label;
    QStringList options;
    std::vector<double> values; ///< One an option, rising; or none, for 0, 1, 2 and so on.
};

/// One setting of a Scene. Flags, stored Scenes, "Copy as command", controls and saved settings all come from these.
struct Setting {
    enum class Group { Run, Experiment, Figure, Sheet };
    /// These combine.
    enum Scope : unsigned {
        Saved = 1,          ///< From one start of the window to the next.
        SharedByPages = 2,  ///< Without this scope, each page has its own value.
        ResetWithModel = 4, ///< It returns to its default when another model is chosen.
        ResetWithView = 8,
        KeptWithModel = 16, ///< The window can remember it for one model, and restores it with that model.
        ForEveryView = 32,  ///< Without this scope, a figure's setting counts only for the views that list it.
        OfFolder = 64       ///< It belongs to the folder that is open, and goes with it.
    };

    Group group;
    QString flag;
    QString valueName; ///< Empty for a switch, whose text is "true" or "false".
    QString help;
    bool isRepeatable = false; ///< Its text then has one line a value.
    unsigned scope = 0;
    ControlSpec control;

    std::function<QString(const Scene&)> get;
    /// Throws Error::Code::Usage, with what is valid.
    std::function<void(Scene&, const QString&)> set;
    std::function<void(const Scene& from, Scene& to)> copy;
    // For a number, a switch or an enumeration.
    std::function<double(const Scene&)> number;
    std::function<void(Scene&, double)> setNumber;

    bool isSwitch() const { return valueName.isEmpty(); }
    bool isDefault(const Scene& scene) const { return get(scene) == get({}); }
    bool operator==(const Setting& other) const { return this == &other; }
};

using SettingList = std::vector<std::reference_wrapper<const Setting>>;

namespace setting {
#define VITRINE_SETTING(type, name, ...) extern const Setting name; // NOLINT(bugprone-macro-parentheses)
#include "gui/scene/FigureSettings.inc"
#include "gui/scene/RunSettings.inc"
#include "gui/scene/SheetSettings.inc"
#undef VITRINE_SETTING
// These are not one member each, or are members of the Scene itself.
extern const Setting frame;
extern const Setting join;
extern const Setting paste;
extern const Setting pasteRegion;
extern const Setting view;
extern const Setting layer;
extern const Setting compareModel;
extern const Setting compareSettings;
extern const Setting comparePhoto;
} // namespace setting

/// All of them, in the order of the help.
const SettingList& settings();
SettingList settingsIn(const std::vector<Setting::Group>& groups);
/// What a checkpoint may not say about itself, and that changes the features of its last layer.
SettingList checkpointSettings();
bool contains(const SettingList& list, const Setting& setting);
/// For text from outside. Throws Error::Code::Usage if there is none.
const Setting& settingForFlag(const QString& flag);

/// Whether a column of a grid may have a value of its own.
bool suitsColumn(const Setting& each);

// These change only the settings that have that scope.
void copySettings(Setting::Scope scope, const Scene& from, Scene& to);
void resetSettings(Setting::Scope scope, Scene& scene);

/// Throws Error::Code::Usage unless `text`, the value of `--flag`, is a whole number in that range.
int parseCount(const QString& flag, const QString& text, int lowest, int highest);

} // namespace vitrine

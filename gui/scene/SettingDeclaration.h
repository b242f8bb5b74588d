#pragma once

#include "gui/scene/Setting.h"
#include "gui/scene/SettingText.h"

namespace vitrine {

/// All that is said about a setting of type T.
template <typename T>
struct Declaration {
    QString flag;
    TextForm<T> text;
    QString help;
    unsigned scope = 0;
    ControlSpec control;
};

/// `read(scene)` gives the setting's value, and `write(scene, value)` changes it.
template <typename T>
Setting makeSetting(Setting::Group group, const Declaration<T>& declared, const std::function<T(const Scene&)>& read,
                    const std::function<void(Scene&, const T&)>& write)
{
    const TextForm<T> text = declared.text;
    const QString flag = declared.flag;
    Setting result{group, flag, text.valueName, declared.help, text.isRepeatable, declared.scope, declared.control};
    result.get = [=](const Scene& scene) { return text.format(read(scene)); };
    result.set = [=](Scene& scene, const QString& value) { write(scene, text.parse(flag, value)); };
    result.copy = [=](const Scene& from, Scene& to) { write(to, read(from)); };
    if constexpr (std::is_arithmetic_v<T> || std::is_enum_v<T>) {
        using Number = std::conditional_t<std::is_floating_point_v<T>, double, int>;
        result.number = [=](const Scene& scene) { return double(Number(read(scene))); };
        result.setNumber = [=](Scene& scene, double value) { write(scene, T(Number(value))); };
    }
    return result;
}

/// The `read` and `write` of a setting that is one member of the Scene.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define VITRINE_MEMBER(path)                                                                                           \
    [](const Scene& scene) { return scene.path; },                                                                     \
        [](Scene& scene, const decltype(scene.path)& value) { scene.path = value; }
// NOLINTEND(bugprone-macro-parentheses)

/// In ExperimentSettings.cpp. The Experiment page has their controls.
const std::vector<Setting>& experimentSettings();

} // namespace vitrine

#pragma once

#include "gui/engine/Scene.h"

#include <QStringList>

#include <functional>

namespace vitrine {

inline constexpr int maximumExportSide = 16'000;

/// One setting of a Scene as text. This one table gives the flags, the stored form and "Copy as command".
struct Field {
    enum class Group { Run, Experiment, Figure, Sheet };

    Group group;
    QString name;
    QString valueName; ///< Empty for a switch, whose text is "true" or "false".
    QString help;
    std::function<QString(const Scene&)> get;
    /// Throws Error::Code::Usage, with what is valid.
    std::function<void(Scene&, const QString&)> set;

    bool isRepeatable = false; ///< Its text then has one line a value.

    bool isSwitch() const { return valueName.isEmpty(); }
    bool isDefault(const Scene& scene) const { return get(scene) == get({}); }
};

const std::vector<Field>& fields();
const Field& field(const QString& name);

/// Throws Error::Code::Usage unless `text`, the value of `--flag`, is a whole number in that range.
int parseCount(const QString& flag, const QString& text, int lowest, int highest);

} // namespace vitrine

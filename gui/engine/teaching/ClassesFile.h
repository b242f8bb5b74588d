#pragma once

#include "core/learning/TaughtHead.h"
#include "gui/scene/Scene.h"

#include <QMap>
#include <QStringList>

namespace vitrine {

inline constexpr QLatin1String classesSuffix(".vitrine-classes", 16);
constexpr qint64 maxClassesBytes = 64'000'000;
constexpr int maxTaughtClasses = 1000;
constexpr int maxHiddenUnits = 2048;
constexpr int maxClassNameLength = 255;

/// The settings that change a model's features, as text by flag.
using TaughtSettings = QMap<QString, QString>;

/// What a .vitrine-classes file holds. docs/reference/formats.md specifies it.
struct TaughtClasses {
    QString fingerprint; ///< The backbone's fingerprint and `stem` are all that ties the file to the model.
    QString modelTitle;
    QString modelName; ///< A catalog name or hub id; empty for a local model.
    QStringList labels;
    TaughtHead head;
    QString stem;            ///< The fingerprint of a hybrid's stem. The first files of classes have none.
    TaughtSettings settings; ///< The first files of classes have no settings either.
};

/// The input size, and those of the others that were given.
TaughtSettings taughtSettingsOf(const RunSpec& run);
/// `run` with those settings.
RunSpec asTaught(const RunSpec& run, const TaughtSettings& settings);

QByteArray classesBytes(const TaughtClasses& classes);
/// Throws Error::Code::Read or Error::Code::Limit, which call the file `name`.
TaughtClasses parseClasses(const QByteArray& bytes, const QString& name);
TaughtClasses readClasses(const QString& path);

} // namespace vitrine

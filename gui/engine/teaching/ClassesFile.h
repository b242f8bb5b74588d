#pragma once

#include "core/learning/TaughtHead.h"

#include <QStringList>

namespace vitrine {

inline constexpr QLatin1String classesSuffix(".vitrine-classes", 16);
constexpr qint64 maxClassesBytes = 64'000'000;
constexpr int maxTaughtClasses = 1000;
constexpr int maxHiddenUnits = 2048;
constexpr int maxClassNameLength = 255;

/// What a .vitrine-classes file holds. docs/classes.md specifies it.
struct TaughtClasses {
    QString fingerprint; ///< Of the model's weights, and all that ties the file to it.
    QString modelTitle;
    QString modelName; ///< A catalog name or hub id; empty for a local model.
    QStringList labels;
    TaughtHead head;
};

QByteArray classesBytes(const TaughtClasses& classes);
/// Throws Error::Code::Read or Error::Code::Limit, which call the file `name`.
TaughtClasses parseClasses(const QByteArray& bytes, const QString& name);
TaughtClasses readClasses(const QString& path);

} // namespace vitrine

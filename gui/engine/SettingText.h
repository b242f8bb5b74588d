#pragma once

#include "gui/engine/Fields.h"

// What the tables of fields share.
namespace vitrine {

[[noreturn]] void refuseValue(const QString& flag, const QString& text, const QString& valid);

/// The captures of `pattern`, which must match all of `text`; or nothing.
QStringList captures(const QString& pattern, const QString& text);

/// A repeatable field's values.
inline QStringList valuesOf(const QString& text)
{
    return text.split('\n', Qt::SkipEmptyParts);
}

// In ExperimentFields.cpp.
std::vector<Field> experimentFields();
std::vector<Field> classFields();

} // namespace vitrine

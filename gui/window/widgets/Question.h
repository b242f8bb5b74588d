#pragma once

#include "core/base/Error.h"

#include <QStringList>

class QWidget;

namespace vitrine {

/// Waits for one of `answers`, of which the first is the default. Returns its index, or -1 for Cancel.
int askUser(QWidget* window, const QString& question, const QString& detail, const QStringList& answers);

/// Puts a burnedInTextQuestion().
bool consentsToBurnedInText(QWidget* window, const Error& asked);

} // namespace vitrine

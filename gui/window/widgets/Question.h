#pragma once

#include "core/base/Error.h"

#include <QStringList>

#include <functional>

class QDialog;
class QWidget;

namespace vitrine {

/// Opens the window's one kind of question box, and returns at once. `answered` gets the index of the answer, or -1 for
/// `refusal`. The first answer is the default.
QDialog* openQuestion(QWidget* window, const QString& question, const QString& detail, const QStringList& answers,
                      const std::function<void(int)>& answered, const QString& refusal = "Cancel");

/// Opens that box, and waits for one of `answers`. Returns its index, or -1 for Cancel.
int askUser(QWidget* window, const QString& question, const QString& detail, const QStringList& answers);

/// Puts a burnedInTextQuestion().
bool consentsToBurnedInText(QWidget* window, const Error& asked);

} // namespace vitrine

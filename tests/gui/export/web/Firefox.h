#pragma once

#include <QJsonValue>
#include <QString>

namespace vitrine::test {

/// Returns Debian's Firefox, or nothing.
QString firefoxProgram();

/// Opens the page from a file in a headless Firefox with no network, and returns what the expression's promise gives.
/// What goes wrong throws std::runtime_error.
QJsonValue evaluateInFirefox(QByteArray page, const QString& expression);

} // namespace vitrine::test

#pragma once

#include <QString>

namespace vitrine {

/// One line of LaTeX mathematics, in the notation of Math.h.
/// Throws Error::Code::Usage, naming what it does not know.
QString equationFromLatex(const QString& latex);

} // namespace vitrine

#pragma once

#include "gui/views/text/Markup.h"

#include <functional>

namespace vitrine {

/// Returns one line of a text slide as a DrawingML paragraph of that size. `idOfLink` gives a link's relationship.
/// Maths becomes runs of text too, so a fraction takes a slash and brackets.
QString paragraphXml(const MarkedLine& line, double points, const std::function<QString(const QString&)>& idOfLink);

} // namespace vitrine

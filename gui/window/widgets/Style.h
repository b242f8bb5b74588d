#pragma once

#include "gui/draw/Theme.h"

#include <QIcon>

namespace vitrine {

/// Restyles the whole application.
void applyTheme(bool dark);
const Theme& theme();

/// An icon from resources/icons that follows the theme.
QIcon icon(const QString& name, QColor Theme::*role = &Theme::muted);

} // namespace vitrine

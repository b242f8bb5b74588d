#pragma once

#include "gui/engine/Labels.h"

namespace vitrine {

/// Every class, the most like `text` first: whole names, then names that start with it, hold it or resemble it.
std::vector<int> classesLike(const Labels& labels, const QString& text);

/// The one class with that label or synonym, whatever the case. Otherwise Error::Code::Usage, with the candidates.
int classNamed(const Labels& labels, const QString& name);

} // namespace vitrine

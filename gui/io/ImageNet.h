#pragma once

#include <QStringList>

namespace vitrine {

/// The labels, with synonyms, of the ImageNet-21k, 22k or 12k head that has `classes` classes. Empty if none has.
QStringList largeImageNetLabels(int classes);

/// Whether `label` is, whole, the label of one of ImageNet's 21,843 classes. The list is read at the first call.
bool isImageNetLabel(const QString& label);

} // namespace vitrine

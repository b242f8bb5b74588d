#pragma once

#include "gui/figures/drawing/Figure.h"

namespace vitrine {

/// The element of an SVG's metadata that holds its Scene.
inline const QString sceneNamespace = QStringLiteral("urn:vitrine:scene");

/// Real text and vector shapes, and each image once.
QByteArray toSvg(const Figure& figure, const QString& title, const QString& scene);

/// `quality` is for JPEG.
QByteArray encodeImage(const QImage& image, const char* format, int quality = -1);

} // namespace vitrine

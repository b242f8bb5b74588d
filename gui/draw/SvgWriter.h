#pragma once

#include "gui/draw/Figure.h"

namespace vitrine {

/// The element of an SVG's metadata that holds its Scene.
inline const QString sceneNamespace = QStringLiteral("urn:vitrine:scene");

/// Real text and vector shapes, and each image once, at the figure's printed width.
QByteArray toSvg(const Figure& figure, const QString& title, const QString& scene);

/// Says where an image is kept.
using ImageLink = std::function<QString(const Picture::Layer&)>;
/// For a web page: with no title, no Scene and no images of its own.
QByteArray toLinkedSvg(const Figure& figure, const ImageLink& link);

/// `quality` is for JPEG.
QByteArray encodeImage(const QImage& image, const char* format, int quality = -1);

} // namespace vitrine

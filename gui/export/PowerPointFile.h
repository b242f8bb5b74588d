#pragma once

#include <QSizeF>
#include <QString>

#include "gui/views/text/Markup.h"
#include <QRectF>
#include <vector>

namespace vitrine {

struct PowerPointSlide {
    QString title; ///< Without one, the picture has the whole slide.
    QString subtitle;
    QString notes;
    QString description; ///< The picture's alternative text.
    QSizeF size;         ///< Only the picture's proportions count.
    QByteArray picture;  ///< Empty for a slide of text alone.
    QString pictureType; ///< "png" or "gif"
    QByteArray svg;      ///< If there is one, programs that can draw it show it in place of the picture.
    /// A text slide's lines stay text. `textRect` and `textSize` are in the units of `size`.
    std::vector<MarkedLine> lines;
    QRectF textRect;
    int textSize = 0;
};

/// The share of a slide's height that its title and subtitle take.
inline constexpr double powerPointHeading = 0.13;

/// An Office Open XML presentation (ECMA-376), 7.5 inches high.
QByteArray toPowerPoint(const QString& title, const std::vector<PowerPointSlide>& slides, double aspect, bool isDark);

} // namespace vitrine

#pragma once

#include <QSizeF>
#include <QString>

#include <vector>

namespace vitrine {

struct PowerPointSlide {
    QString title; ///< Without one, the picture has the whole slide.
    QString subtitle;
    QString notes;
    QString description; ///< The picture's alternative text.
    QSizeF size;         ///< Only the picture's proportions count.
    QByteArray picture;
    QString pictureType; ///< "png" or "gif"
    QByteArray svg;      ///< If there is one, programs that can draw it show it in place of the picture.
};

/// The share of a slide's height that its title and subtitle take.
inline constexpr double powerPointHeading = 0.13;

/// An Office Open XML presentation (ECMA-376), 7.5 inches high.
QByteArray toPowerPoint(const QString& title, const std::vector<PowerPointSlide>& slides, double aspect, bool isDark);

} // namespace vitrine

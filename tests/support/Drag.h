#pragma once

#include <QDragEnterEvent>

#include <type_traits>

namespace vitrine::test {

inline QDragEnterEvent dragEnter(QPoint place, Qt::DropActions actions, const QMimeData& data)
{
    // Older versions of Qt take only a QPoint, which newer ones deprecate.
    constexpr bool takesFractions = std::is_constructible_v<QDragEnterEvent, QPointF, Qt::DropActions, const QMimeData*,
                                                            Qt::MouseButtons, Qt::KeyboardModifiers>;
    using Point = std::conditional_t<takesFractions, QPointF, QPoint>;
    return {Point(place), actions, &data, Qt::LeftButton, {}};
}

} // namespace vitrine::test

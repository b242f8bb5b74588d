#pragma once

#include <QColor>

namespace vitrine {

/// The colours of the window and of every figure.
struct Theme {
    QColor stage, panel, field, raised, line, edge, text, muted, accent, onAccent, tint, error;

    static const Theme& of(bool dark)
    {
        static const Theme lightColours{0xF2F4F7, 0xFFFFFF, 0xEBEEF2, 0xFFFFFF, 0xD9DEE5, 0x7A8594,
                                        0x161B22, 0x525C6B, 0x0A6C85, 0xFFFFFF, 0xDDF0F5, 0xB42318};
        static const Theme darkColours{0x0F1216, 0x191D23, 0x272D36, 0x3A424F, 0x303742, 0x7C8797,
                                       0xEEF1F5, 0xA5AFBD, 0x55CBE6, 0x06222A, 0x173942, 0xFF9B8F};
        return dark ? darkColours : lightColours;
    }
};

/// Marks on a photo are the same in both themes.
namespace mark {
inline constexpr QColor query{0x55, 0xE0, 0xFF};
inline constexpr QColor hover{0xFF, 0xFF, 0xFF};
inline constexpr QColor keyline{0x0F, 0x12, 0x16};
} // namespace mark

inline QColor withAlpha(QColor colour, double alpha)
{
    colour.setAlphaF(float(alpha));
    return colour;
}

} // namespace vitrine

#pragma once

#include "gui/draw/Figure.h"
#include "tests/support/Scenes.h"

namespace vitrine::test {

inline std::vector<std::pair<QRectF, QString>> textRects(const Figure& figure)
{
    std::vector<std::pair<QRectF, QString>> placed;
    for (const Group& group : figure.groups)
        for (const Item& item : group.items)
            if (const auto* text = std::get_if<Text>(&item)) {
                const double width = textWidth(text->text, text->style);
                placed.emplace_back(QRectF(text->anchor - QPointF(width * int(text->align) / 2, 0.7 * text->style.size),
                                           QSizeF(width, 0.7 * text->style.size)),
                                    text->text);
            }
    return placed;
}

/// The first piece of text that leaves the figure or runs into another; or nothing.
inline QString misplacedText(const Figure& figure)
{
    const auto placed = textRects(figure);
    for (auto each = placed.begin(); each != placed.end(); ++each) {
        if (!QRectF(QPointF(), figure.size).contains(each->first))
            return "outside: " + each->second;
        for (auto other = placed.begin(); other != each; ++other)
            if (other->first.intersects(each->first))
                return each->second + " overlaps " + other->second;
    }
    return {};
}

/// In the order that they are drawn.
inline std::vector<QRectF> photoRects(const Figure& figure)
{
    std::vector<QRectF> rects;
    for (const Group& group : figure.groups)
        for (const PhotoFrame& frame : group.frames)
            rects.push_back(frame.rect);
    return rects;
}

} // namespace vitrine::test

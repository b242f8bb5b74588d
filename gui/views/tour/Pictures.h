#pragma once

#include "gui/draw/Chart.h"
#include "gui/views/parts/MapPicture.h"
#include "gui/views/tour/Step.h"

// The kinds of picture that the steps share.
namespace vitrine::tour {

/// A to C, for the numbers that a table works through.
QString letter(std::size_t index);
/// k₁ to k₃, for its keys or values: beside them, A is the attention matrix.
QString subscripted(QChar symbol, std::size_t index);
void drawBadge(Figure& figure, QPointF centre, const QString& text, const QColor& plate, const QColor& ink);

/// A patch's pixels, or a plate that names a token without any.
void drawToken(const Pane& pane, const QRectF& rect, int token);

/// Bars about zero that fill `rect`, without axes. Without a `limit`, the largest fills it.
void drawStrip(Figure& figure, const QRectF& rect, const Numbers& values, const QColor& colour, double limit = 0);

/// Letters along the top of a chart, each with a line down to its point.
void drawPointers(const Pane& pane, const Chart& chart, const QPolygonF& points);

/// Where the photo stands in a column's rectangle, on a card if it does not fill that.
PhotoFrame frameIn(const Pane& pane, const QRectF& rect, double aspect = 0);

/// The tokens that are marked on a photo.
struct Marked {
    int token = 0;
    std::vector<int> keys; ///< Three; with them, pointing at a patch makes it the second.
    QChar symbol = u'k';   ///< The badges show this symbol.
};

/// Draws the marks, and lets a click pin a patch.
void drawMarked(const Pane& pane, const PhotoFrame& frame, const Marked& marked, bool withBadges,
                const std::function<Hover(QPointF)>& readOut = {});

Column photoColumn(const Marked& marked);
/// `label` names the colour bar, and the value under the pointer.
Column mapColumn(const PatchMap& map, const ColourScale& scale, const QString& label, const Marked& marked,
                 bool withBadges = false);
/// A bar a number, with those at `lettered` pointed out.
Column vectorColumn(const Numbers& values, const std::vector<int>& lettered = {}, const QString& noun = "Number");

struct NamedVector {
    QString name; ///< A formula.
    Numbers values;
};
/// One below the other, on one scale: the terms of a sum, and its result.
Column sumColumn(const std::vector<NamedVector>& parts);

} // namespace vitrine::tour

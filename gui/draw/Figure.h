#pragma once

#include "gui/draw/PhotoFrame.h"
#include "gui/draw/Type.h"
#include "gui/scene/Scene.h"

#include <QImage>
#include <QPainterPath>
#include <QTransform>

#include <functional>
#include <variant>

namespace vitrine {

struct Shape {
    QPainterPath path;
    QColor fill;   ///< Invalid for none.
    QColor stroke; ///< An invalid colour draws no outline.
    double width = 1;
    bool dashed = false;
};

enum class Align { Left, Centre, Right };

/// One line.
struct Text {
    QPointF anchor; ///< The anchor lies on the baseline.
    QString text;
    TextStyle style;
    Align align = Align::Left;
    double scale = 1;
    QString link; ///< The address that the text leads to, or empty.
};

/// Images on top of each other, cut to one rounded rectangle.
struct Picture {
    enum class Kind {
        Photo,  ///< Smooth and opaque, and likely to be drawn again.
        Smooth, ///< Interpolated.
        Blocks  ///< Each pixel is a sharp rectangle.
    };
    struct Layer {
        QImage image;
        QRectF rect;
        Kind kind = Kind::Smooth;
        double opacity = 1;
    };

    QRectF rect;
    double radius = 0;
    std::vector<Layer> layers;
};

using Item = std::variant<Shape, Text, Picture>;

struct Figure;

/// What the pointer is over.
struct Hover {
    std::optional<QPointF> place; ///< On the photo. Its patch is outlined in every frame.
    bool previews = false;        ///< The place stands in for the query while the pointer stays.
    QRectF anchor;                ///< The read-out keeps clear of this.
    QImage thumbnail;
    QString heading;
    QString value; ///< Empty for no read-out.
    QString note;
    std::function<void(Figure&)> marks;
    std::function<void(Scene&)> chooses; ///< Pointing is enough to make this change.
};

struct Hotspot {
    QRectF rect;
    std::function<Hover(QPointF)> hover;
    std::function<void(Scene&, QPointF)> click;
    std::function<std::optional<Patch>(QPointF)> paints; ///< The photo's patch that a brush at that point touches.
    std::optional<int> choosesClass;                     ///< A click searches for class A (0) or B (1).
    QString link;                                        ///< A click opens this address.
    bool isOneTarget = false;                            ///< The keys stop on it once, however large it is.
    bool followsDrag = false;                            ///< A drag that starts on it repeats its click all the way.
};

/// A magnification, and which part is in view.
struct Zoom {
    double scale = 1;
    QPointF origin; ///< The top left corner of what is in view, in shares of the area.

    QTransform within(const QRectF& area) const;
};

/// The place and the size of a text slide's lines, for a format that sets them by itself.
struct Prose {
    QRectF rect;
    int size = 0;
};

/// Things that are drawn in order, and what the pointer can do with them.
struct Group {
    QRectF zoomArea; ///< Null if zooming leaves the group alone.
    std::vector<Item> items;
    std::vector<PhotoFrame> frames;
    std::vector<Hotspot> hotspots;
    std::optional<Prose> prose; ///< The group holds a text slide's lines, and nothing else.
};

/// A finished layout, in logical pixels. The screen and every export draw this, and nothing else.
struct Figure {
    QSizeF size;
    QSize pixels;
    QColor background; ///< Invalid for none.
    Zoom zoom;
    std::vector<Group> groups{1};
    double inches = 0; ///< Its printed width, where it has one.
    /// Moves a list that does not fit by that many rows. A figure that has this is scrolled by the wheel.
    std::function<void(Scene&, int rows)> scroll;

    /// What follows is magnified within `zoomArea`; or, with none, stays put.
    void startGroup(const QRectF& zoomArea = {}) { groups.push_back({zoomArea}); }
    Group& group() { return groups.back(); }
    QTransform transform(const Group& group) const;
    /// All of its text in the order that it is drawn, for a screen reader.
    QString words() const;

    void add(Item item) { group().items.push_back(std::move(item)); }
    /// A stroke lies just inside `rect`.
    void box(const QRectF& rect, double radius, const QColor& fill, const QColor& stroke = {}, double width = 1);
    void line(QPointF from, QPointF to, const QColor& colour, double width = 1, bool dashed = false);
    /// `at` is level with the middle of a capital. Elides to `room`, and returns the width that the text took.
    double text(QPointF at, const QString& text, const TextStyle& style, Align align = Align::Left, double room = 1e6);
    /// Draws underlined text that leads to `address`, and returns its width.
    double link(QPointF at, const QString& label, const TextStyle& style, const QString& address);
    /// Returns the height that the lines took.
    double lines(QPointF topLeft, const QStringList& lines, const TextStyle& style);
    /// A label on a rounded plate, whose corner `at` is the one that `corner` names.
    QRectF chip(QPointF at, const QString& label, const TextStyle& style, const QColor& plate,
                Qt::Corner corner = Qt::TopLeftCorner);
};

double lineHeight(const TextStyle& style);
/// Returns the baseline of text whose capitals are centred on `middle`.
double baselineFor(double middle, const TextStyle& style);

} // namespace vitrine

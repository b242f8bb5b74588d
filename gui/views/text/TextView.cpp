#include "gui/draw/Math.h"
#include "gui/views/parts/MapPicture.h"
#include "gui/views/text/Latex.h"
#include "gui/views/text/Paragraph.h"

namespace vitrine {
namespace {

constexpr int mostSlideCharacters = 900;
constexpr int smallestSlideText = 13;

/// No larger than a title.
int largestTextSize(double width)
{
    return std::clamp(int(width / 32), 16, 22);
}

/// Lines and an equation, at one size.
struct TextBlock {
    const FigureSpec& spec;
    int size;
    double width;

    /// Returns the height that it took.
    double draw(Figure& figure, const Theme& colours, QPointF topLeft) const
    {
        double y = topLeft.y();
        figure.startGroup();
        for (const QString& line : spec.lines)
            y += 0.6 * size + drawParagraph(figure, colours, {topLeft.x(), y}, width, size, MarkedLine(line));
        figure.group().prose = Prose{{topLeft, QSizeF(width, y - topLeft.y())}, size};
        figure.startGroup();
        if (spec.equation.isEmpty())
            return y - topLeft.y() - 0.6 * size;
        const QString equation = equationFromLatex(spec.equation);
        const QRectF ink = equationBox(equation, {size * 6 / 5});
        const double height =
            std::max(3.4 * size, 2 * std::max(-ink.top() - 0.4 * size, ink.bottom() + 0.4 * size) + size);
        const QRectF plate(topLeft.x(), y + (spec.lines.isEmpty() ? 0 : 0.4 * size), width, height);
        figure.box(plate, 10, colours.field);
        drawFormula(figure, plate.center(), '$' + equation + '$', {size * 6 / 5, colours.text}, Align::Centre,
                    width - 2 * size);
        return plate.bottom() - topLeft.y();
    }

    double height() const
    {
        Figure trial;
        return spec.lines.isEmpty() && spec.equation.isEmpty() ? 0 : draw(trial, Theme::of(false), {});
    }
};

class TextView : public View {
public:
    TextView()
        : View({.name = FigureSpec::textSlide,
                .label = "Text slide",
                .page = Page::Overview,
                .settings = {setting::lines, setting::equation, setting::hasPicture, setting::keptFigure},
                .hidesPagePredictions = true,
                .needs = Needs::Nothing})
    {
    }

    QString whyUnavailable(const ViewInput& input) const override
    {
        if (input.spec.lines.join("").size() > mostSlideCharacters)
            return QString("A text slide has at most %1 characters.").arg(mostSlideCharacters);
        try {
            equationFromLatex(input.spec.equation);
        } catch (const Error& error) {
            return QString::fromStdString(error.cause());
        }
        return {};
    }

    Caption caption(const ViewInput& input) const override
    {
        const FigureSpec& spec = input.spec;
        return {.title = "Text slide",
                .isTitleSlide =
                    spec.keptFigure.isEmpty() && spec.equation.isEmpty() && spec.lines.size() <= 3 &&
                    std::ranges::none_of(spec.lines, [](const QString& line) { return MarkedLine(line).isBullet; })};
    }

    void draw(const Pane& pane, const QRectF& area) const override
    {
        const FigureSpec& spec = pane.input.spec;
        TextBlock block{spec, largestTextSize(area.width()), area.width()};
        QRectF room = area;
        if (showsPicture(spec)) {
            QRectF space = area;
            if (block.height() > 0 && area.width() > std::max(500.0, area.height())) {
                space.setLeft(area.left() + 0.58 * area.width());
                room.setRight(space.left() - 32);
            } else if (block.height() > 0) {
                space.setTop(area.top() + std::min(block.height(), 0.75 * area.height()) + 16);
                room.setBottom(space.top() - 16);
            }
            drawPhoto(pane.figure, pane.input.access, *pane.input.picture, fitted(aspectOf(pane.input), space));
        }
        block.width = room.width();
        while (block.size > smallestSlideText && block.height() > room.height())
            --block.size;
        // A little above the middle looks centred.
        block.draw(pane.figure, pane.colours,
                   room.topLeft() + QPointF(0, std::max(0.0, 0.45 * (room.height() - block.height()))));
    }

    double heightFor(const ViewInput& input, double width) const override
    {
        const double words = TextBlock{input.spec, largestTextSize(width), width}.height();
        return std::ceil(std::max(40.0, words + (showsPicture(input.spec) ? 16 + width / aspectOf(input) : 0)));
    }

    RawValues values(const ViewInput&) const override
    {
        throw Error(Error::Code::Usage, {}, "A text slide has no numbers.", "Choose a picture's format.");
    }

private:
    static bool showsPicture(const FigureSpec& spec) { return spec.hasPicture || !spec.keptFigure.isEmpty(); }

    static double aspectOf(const ViewInput& input)
    {
        return double(input.picture->pixels.width()) / input.picture->pixels.height();
    }
};

} // namespace

const View& textView()
{
    static const TextView view;
    return view;
}

} // namespace vitrine

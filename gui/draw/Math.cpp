#include "gui/draw/Math.h"

#include <QCache>
#include <QRawFont>

#include <cmath>
#include <span>
#include <vector>

namespace vitrine {
namespace {

constexpr double mathEm = 100;      // Equations are set at this size, and scaled.
constexpr double mathToText = 1.17; // Latin Modern's letters are smaller than Inter's.
constexpr double scriptSize = 0.72;

/// Outlines on a baseline at y = 0.
struct Typeset {
    QPainterPath path;
    double width = 0;
    bool isTall = false; ///< It holds a stacked fraction.

    void place(const Typeset& part, QPointF at, double scale = 1)
    {
        path.addPath(QTransform(scale, 0, 0, scale, at.x(), at.y()).map(part.path));
        width = std::max(width, at.x() + scale * part.width);
        isTall |= part.isTall && scale == 1;
    }
    void append(const Typeset& part) { place(part, {width, 0}); }
};

Typeset mathGlyph(char32_t code)
{
    thread_local const QRawFont font(QString(":/fonts/latinmodern-math.otf"), mathEm, QFont::PreferNoHinting);
    const QList<quint32> index = font.glyphIndexesForString(QString::fromUcs4(&code, 1));
    return {font.pathForGlyph(index[0]), font.advancesForGlyphIndexes(index, QRawFont::UseDesignMetrics)[0].x()};
}

/// Returns the glyph, drawn out to reach from `top` to `bottom`.
Typeset stretched(const Typeset& glyph, double top, double bottom)
{
    const QRectF own = glyph.path.boundingRect();
    const double scale = (bottom - top) / own.height();
    return {QTransform(1, 0, 0, scale, 0, top - scale * own.top()).map(glyph.path), glyph.width, true};
}

Typeset stackedFraction(const Typeset& above, const Typeset& below)
{
    constexpr double scale = 0.85;
    constexpr double axis = -0.25 * mathEm; // The bar is level with a minus sign.
    constexpr double gap = 0.16 * mathEm;
    const double width = scale * std::max(above.width, below.width) + 0.4 * mathEm;
    Typeset result{{}, width, true};
    result.place(
        above,
        {(width - scale * above.width) / 2, axis - gap - scale * std::max(0.0, above.path.boundingRect().bottom())},
        scale);
    result.place(below,
                 {(width - scale * below.width) / 2,
                  axis + gap - scale * std::min(-0.6 * mathEm, below.path.boundingRect().top())},
                 scale);
    result.path.addRect(0.1 * mathEm, axis - 0.02 * mathEm, width - 0.2 * mathEm, 0.04 * mathEm);
    return result;
}

/// An accent over more than one letter is widened to span them all.
Typeset accented(Typeset base, QChar accent)
{
    const QPainterPath mark = mathGlyph(accent.unicode()).path;
    const QRectF own = mark.boundingRect();
    const QRectF under = base.path.boundingRect();
    const double scale = under.width() > mathEm && own.width() > 0.2 * mathEm ? under.width() / own.width() : 1;
    const QPointF shift(under.center().x() + 0.04 * mathEm - scale * own.center().x(),
                        under.top() - 0.08 * mathEm - own.bottom());
    base.path.addPath(QTransform(scale, 0, 0, 1, shift.x(), shift.y()).map(mark));
    return base;
}

bool isLatin(QChar c)
{
    return c.unicode() < 128 && c.isLetter();
}

/// From Unicode's mathematical alphabets, whose italic h lies apart.
char32_t mathLetter(QChar letter, bool bold)
{
    const char32_t code = letter.unicode();
    if (code >= U'α' && code <= U'ω')
        return 0x1D6FC + (code - U'α');
    if (!isLatin(letter))
        return code;
    if (code == U'h' && !bold)
        return 0x210E;
    return (bold ? 0x1D400 : 0x1D434) + (letter.isUpper() ? code - U'A' : code - U'a' + 26);
}

class Compositor {
public:
    explicit Compositor(QString source) : m_source(std::move(source)) {}

    /// Up to the closing brace, or the end. Scripts are set without spaces.
    Typeset row(bool isScript)
    {
        std::vector<Typeset> parts;
        std::vector<std::size_t> brackets; // The parts that open a bracket which is not yet closed.
        const auto addSpace = [&](double space) { parts.push_back({{}, space}); };
        for (skipSpaces(); m_at < m_source.size() && !take(u'}'); skipSpaces()) {
            const QChar c = peek();
            const double space = isScript || parts.empty()            ? 0
                                 : QStringView(u"=∈≈→").contains(c)   ? 0.28 * mathEm
                                 : QStringView(u"+−×·÷⊙").contains(c) ? 0.2 * mathEm
                                                                      : 0;
            addSpace(space);
            Typeset base = atom(isScript);
            if (c == '(' || c == '[') {
                brackets.push_back(parts.size());
            } else if ((c == ')' || c == ']') && !brackets.empty()) {
                const Typeset inside = joined(std::span(parts).subspan(brackets.back() + 1));
                if (const QRectF box = inside.path.boundingRect().adjusted(0, -8, 0, 8); inside.isTall)
                    for (Typeset* bracket : {&parts[brackets.back()], &base})
                        *bracket = stretched(*bracket, box.top(), box.bottom());
                brackets.pop_back();
            }
            parts.push_back(scripted(base));
            addSpace(space);
            if (!isScript && (c == ';' || (c == ',' && !peek().isDigit())))
                addSpace(0.2 * mathEm);
        }
        return joined(parts);
    }

private:
    static Typeset joined(std::span<const Typeset> parts)
    {
        Typeset result;
        for (const Typeset& part : parts)
            result.append(part);
        return result;
    }

    QChar peek() const { return m_at < m_source.size() ? m_source[m_at] : QChar(); }

    bool take(QChar c)
    {
        const bool found = peek() == c;
        m_at += found;
        return found;
    }

    void skipSpaces()
    {
        while (take(u' '))
            ;
    }

    Typeset atom(bool isScript)
    {
        if (take(u'{'))
            return row(isScript);
        if (take(u'~'))
            return {{}, 0.2 * mathEm};
        if (take(u'√'))
            return radical(scripted(atom(isScript)));
        if (take(fractionSlash)) {
            const Typeset above = atom(isScript);
            return stackedFraction(above, atom(isScript));
        }
        if (const QChar accent = peek(); accent.isMark() && take(accent))
            return accented(atom(isScript), accent);
        const bool bold = take(u'*');
        const QChar first = peek();
        ++m_at;
        if (!bold && ((isLatin(first) && isLatin(peek())) || first.isDigit())) {
            Typeset word = mathGlyph(first.unicode());
            for (; first.isDigit() ? peek().isDigit() : isLatin(peek()); ++m_at)
                word.append(mathGlyph(peek().unicode()));
            return word;
        }
        Typeset letter = mathGlyph(mathLetter(first, bold));
        letter.width = std::max(letter.width, letter.path.boundingRect().right() + (first.isLetter() ? 2 : 0));
        return letter;
    }

    Typeset scripted(Typeset base)
    {
        const double x = base.width;
        const QRectF box = base.path.boundingRect();
        const double high = base.isTall ? box.top() + 0.35 * mathEm : -0.4 * mathEm;
        const double low = base.isTall ? box.bottom() : 0.22 * mathEm;
        for (bool more = true; more;) {
            if (take(u'′'))
                base.place(mathGlyph(U'′'), {x, high + 0.4 * mathEm});
            else if (take(u'_'))
                base.place(atom(true), {x, low}, scriptSize);
            else if (take(u'^'))
                base.place(atom(true), {x, high}, scriptSize);
            else
                more = false;
        }
        base.width += base.width > x ? 0.04 * mathEm : 0;
        return base;
    }

    static Typeset radical(const Typeset& inner)
    {
        const QRectF box = inner.path.boundingRect();
        const double top = box.top() - 0.16 * mathEm;
        const Typeset sign = inner.isTall ? stretched(mathGlyph(U'√'), top, box.bottom() + 8) : mathGlyph(U'√');
        Typeset result;
        result.place(sign, {0, top - sign.path.boundingRect().top()});
        result.path.addRect(sign.width, top, inner.width, 0.04 * mathEm);
        result.append(inner);
        return result;
    }

    QString m_source;
    qsizetype m_at = 0;
};

const Typeset& typeset(const QString& equation)
{
    thread_local QCache<QString, Typeset> recent(300);
    if (!recent.contains(equation))
        recent.insert(equation, new Typeset(Compositor(equation).row(false)));
    return *recent.object(equation);
}

double mathScale(const TextStyle& style)
{
    return mathToText * style.size / mathEm;
}

} // namespace

QRectF equationBox(const QString& equation, const TextStyle& style)
{
    const Typeset& set = typeset(equation);
    const QRectF ink = set.path.boundingRect();
    const double scale = mathScale(style);
    return {0, scale * ink.top(), scale * set.width, scale * ink.height()};
}

double formulaWidth(const QString& text, const TextStyle& style)
{
    const QStringList parts = text.split('$');
    double width = 0;
    for (int i = 0; i < parts.size(); ++i)
        width += i % 2 == 0 ? textWidth(parts[i], style) : typeset(parts[i]).width * mathScale(style);
    return width;
}

double drawFormula(Figure& figure, QPointF at, const QString& text, TextStyle style, Align align, double room)
{
    while (style.size > 12 && formulaWidth(text, style) > room)
        --style.size;
    const double width = std::min(room, formulaWidth(text, style));
    const double left = at.x() - width * int(align) / 2;
    const QStringList parts = text.split('$');
    double x = left;
    for (int i = 0; i < parts.size() && x < left + room; ++i) {
        if (i % 2 == 0) {
            x += figure.text({x, at.y()}, parts[i], style, Align::Left, left + room - x);
            continue;
        }
        const Typeset& equation = typeset(parts[i]);
        const double scale = std::min(mathScale(style), (left + room - x) / equation.width);
        QPainterPath path = QTransform(scale, 0, 0, scale, x, baselineFor(at.y(), style)).map(equation.path);
        path.setFillRule(Qt::WindingFill);
        figure.add(Shape{path, style.colour, style.colour, 0.25}); // Its hairlines would fade on a projector.
        x += scale * equation.width;
    }
    return width;
}

} // namespace vitrine

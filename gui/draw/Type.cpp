#include "gui/draw/Type.h"

#include <QCache>
#include <QFontDatabase>
#include <QFontMetricsF>
#include <QGlyphRun>
#include <QLocale>
#include <QPainter>
#include <QTextLayout>

#include <cmath>

namespace vitrine {

namespace {

/// Shaping is most of the cost of text, and one frame has nearly the same words as the last.
template <typename Make>
const auto& remembered(const QString& text, const TextStyle& style, double width, Make make)
{
    using Value = decltype(make());
    thread_local QCache<std::pair<QString, double>, Value> recent(2000);
    const std::pair key(text + QChar(style.size) + QChar(int(style.weight)), width);
    if (!recent.contains(key))
        recent.insert(key, new Value(make()));
    return *recent.object(key);
}

struct ShapedLine {
    QList<QGlyphRun> glyphs;
    double width = 0;
    double baseline = 0;
};

const ShapedLine& shapedLine(const QString& text, const TextStyle& style)
{
    return remembered(text, style, 0, [&] {
        QTextLayout layout(text, typeface(style.size, style.weight));
        QTextOption option;
        option.setFlags(QTextOption::IncludeTrailingSpaces);
        option.setTextDirection(Qt::LeftToRight);
        layout.setTextOption(option);
        layout.beginLayout();
        const QTextLine line = layout.createLine();
        layout.endLayout();
        return ShapedLine{layout.glyphRuns(), line.naturalTextWidth(), line.ascent()};
    });
}

QStringList breakIntoLines(const QString& text, const TextStyle& style, double width, int maximumLines)
{
    const QString plain = text.simplified();
    QTextLayout layout(plain, typeface(style.size, style.weight));
    QTextOption option;
    option.setWrapMode(QTextOption::WrapAtWordBoundaryOrAnywhere);
    layout.setTextOption(option);
    layout.beginLayout();
    QStringList lines;
    for (QTextLine line = layout.createLine(); line.isValid() && !plain.isEmpty(); line = layout.createLine()) {
        line.setLineWidth(width);
        if (lines.size() + 1 >= maximumLines) {
            lines << elided(plain.mid(line.textStart()), style, width);
            break;
        }
        lines << plain.mid(line.textStart(), line.textLength()).trimmed();
    }
    layout.endLayout();
    return lines;
}

} // namespace

QFont typeface(int size, QFont::Weight weight)
{
    [[maybe_unused]] static const bool loaded = [] {
        for (const char* style : {"Regular", "Medium", "SemiBold"})
            QFontDatabase::addApplicationFont(QString(":/fonts/Inter-%1.otf").arg(style));
        return true;
    }();
    QFont font(QStringLiteral("Inter"));
    font.setPixelSize(size);
    font.setWeight(weight);
    font.setHintingPreference(QFont::PreferNoHinting);
    font.setStyleStrategy(QFont::NoSubpixelAntialias);
    return font;
}

QString printable(QString text)
{
    std::ranges::replace_if(
        text, [](QChar c) { return c.category() == QChar::Other_Control || c.unicode() >= 0xFFFE; }, QChar(' '));
    return text;
}

QString isolated(const QString& text)
{
    const bool reorders = std::ranges::any_of(text.toUcs4(), [](char32_t c) {
        const QChar::Direction direction = QChar::direction(c);
        return direction == QChar::DirR || direction == QChar::DirAL || direction == QChar::DirAN ||
               direction == QChar::DirRLE || direction == QChar::DirRLO || direction == QChar::DirRLI;
    });
    return reorders ? QChar(0x2068) + text + QChar(0x2069) : text; // Unicode's "first strong isolate", and its end
}

double textWidth(const QString& text, const TextStyle& style)
{
    return shapedLine(text, style).width;
}

void drawShaped(QPainter& painter, QPointF at, const QString& text, const TextStyle& style)
{
    const ShapedLine& line = shapedLine(text, style);
    for (const QGlyphRun& run : line.glyphs)
        painter.drawGlyphRun(at - QPointF(0, line.baseline), run);
}

QString elided(const QString& text, const TextStyle& style, double width)
{
    return remembered(text, style, width, [&] {
        return QFontMetricsF(typeface(style.size, style.weight)).elidedText(text, Qt::ElideRight, width + 0.5);
    });
}

QStringList wrapped(const QString& text, const TextStyle& style, double width, int maximumLines)
{
    return remembered(text + QChar(maximumLines), style, width,
                      [&] { return breakIntoLines(text, style, width, maximumLines); });
}

QString probabilityText(double probability)
{
    if (probability < 0.00005)
        return "<0.01%";
    return QString::number(100 * probability, 'f', probability < 0.00095 ? 2 : 1) + '%';
}

QString classScoreText(double score, Scoring scoring)
{
    if (scoring != Scoring::Raw)
        return probabilityText(score);
    return std::abs(score) >= 1000 ? QString::number(score, 'f', 0) : QString::number(score, 'g', 4);
}

QString shareText(double share)
{
    if (share <= 0)
        return "0%";
    if (share < 1e-6)
        return "<0.0001%";
    return QString::number(100 * share, 'f', std::max(1, 1 - int(std::floor(std::log10(100.5 * share))))) + '%';
}

QString scoreText(double score)
{
    return std::abs(score) >= 10 ? QString::number(score, 'f', 0) : QString::number(score, 'g', 2);
}

QString signedText(double value)
{
    const double size = std::abs(value);
    if (size < 5e-7)
        return "0";
    const int decimals = std::clamp(1 - int(std::floor(std::log10(1.005 * size))), 2, 6);
    return (value < 0 ? "−" : "+") + QString::number(size, 'f', decimals);
}

QString countText(qint64 count)
{
    return QLocale(QLocale::English).toString(count);
}

QString listText(const QStringList& names)
{
    constexpr int most = 5;
    return names.mid(0, most).join(", ") +
           (names.size() > most ? " and " + countText(names.size() - most) + " more" : QString());
}

QString countText(qint64 count, const QString& one, const QString& many)
{
    return countText(count) + ' ' + (count == 1 ? one : many);
}

} // namespace vitrine

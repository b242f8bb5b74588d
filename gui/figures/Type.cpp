#include "gui/figures/Type.h"

#include <QFontDatabase>
#include <QFontMetricsF>
#include <QLocale>
#include <QTextLayout>

#include <cmath>

namespace vitrine {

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

double textWidth(const QString& text, const TextStyle& style)
{
    return QFontMetricsF(typeface(style.size, style.weight)).horizontalAdvance(text);
}

QString elided(const QString& text, const TextStyle& style, double width)
{
    return QFontMetricsF(typeface(style.size, style.weight)).elidedText(text, Qt::ElideRight, width + 0.5);
}

QStringList wrapped(const QString& text, const TextStyle& style, double width, int maximumLines)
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

QString probabilityText(double probability)
{
    if (probability < 0.00005)
        return "<0.01%";
    return QString::number(100 * probability, 'f', probability < 0.00095 ? 2 : 1) + '%';
}

QString shareText(double share)
{
    if (share <= 0)
        return "0%";
    if (share < 1e-6)
        return "<0.0001%";
    return QString::number(100 * share, 'f', std::max(1, 1 - int(std::floor(std::log10(100.5 * share))))) + '%';
}

QString countText(qint64 count)
{
    return QLocale(QLocale::English).toString(count);
}

QString countText(qint64 count, const QString& one, const QString& many)
{
    return countText(count) + ' ' + (count == 1 ? one : many);
}

} // namespace vitrine

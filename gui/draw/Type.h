#pragma once

#include "core/model/Scoring.h"

#include <QColor>
#include <QFont>
#include <QStringList>

class QPainter;

namespace vitrine {

struct TextStyle {
    int size = 14; ///< The size is in logical pixels.
    QColor colour;
    QFont::Weight weight = QFont::Normal;
};

/// Inter, sized in pixels and unhinted, so that text measures the same on screen, in SVG and in PDF.
QFont typeface(int size, QFont::Weight weight = QFont::Normal);

/// Control characters become spaces: XML cannot hold them, and fonts cannot draw them.
QString printable(QString text);
/// A label or a name, ready to stand among other words: if it runs from right to left, it leaves their order alone.
QString isolated(const QString& text);
double textWidth(const QString& text, const TextStyle& style);
/// From the left end of its baseline, with the painter's pen.
void drawShaped(QPainter& painter, QPointF at, const QString& text, const TextStyle& style);
QString elided(const QString& text, const TextStyle& style, double width);
/// The last line is elided if the text needs more than `maximumLines`.
QStringList wrapped(const QString& text, const TextStyle& style, double width, int maximumLines);

/// "97.7%", "0.06%", "<0.01%"
QString probabilityText(double probability);
/// A class's score: a probability, or a raw output to four significant digits.
QString classScoreText(double score, Scoring scoring);
/// With at least two significant digits: "13.0%", "0.039%"
QString shareText(double share);
/// Two significant digits, or whole units: "0.0088", "12"
QString scoreText(double score);
/// With its sign, and two decimals or two significant digits: "+3.61", "−0.0088"
QString signedText(double value);
/// "1,000"
QString countText(qint64 count);
/// "a, b, c, d, e and 3 more"
QString listText(const QStringList& names);
/// "1 patch", "9 patches"
QString countText(qint64 count, const QString& one, const QString& many);

} // namespace vitrine

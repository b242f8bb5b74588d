#pragma once

#include "gui/views/View.h"

namespace vitrine::tour {

using Numbers = std::vector<float>;

/// A few of a step's numbers, worked by hand. Each row is one sum.
struct WorkedTable {
    enum class Format { Plain, Brief, Percent }; ///< Brief drops decimals that are zero.

    struct Term {
        QString sign; ///< + − × ÷ =, or → for the function that the heading names; none for the first.
        QString heading;
        Format format = Format::Plain;
    };

    struct Row {
        QString badge;
        QString label;
        std::optional<int> token; ///< This token's picture stands before the label.
        Numbers vector;           ///< Drawn small, after the label.
        std::vector<double> values;
        std::function<void(Scene&)> leadsTo; ///< A click on the label makes this change.
    };

    Row head; ///< What the table is about. It has no values.
    std::vector<Term> terms;
    std::vector<Row> rows;
    QString note;    ///< A line break starts a paragraph.
    QString closing; ///< This text stands at the note's right.

    /// As they are shown, by row and term. A term has the same decimals in every row.
    std::vector<QStringList> cells() const;
};

/// At least three significant digits: "−0.0123", "1,123.02"
QString numberText(double value);
QString percentText(double share);

/// Text with equations, broken at the spaces outside them.
QStringList wrappedFormula(const QString& text, const TextStyle& style, double width);

/// `pitch` is a row's height, and `scale` multiplies the sizes of text.
double tableHeight(const WorkedTable& table, double width, double pitch, double scale);
void drawTable(const Pane& pane, const QRectF& rect, const WorkedTable& table, double labelWidth, double pitch,
               double scale);

/// Turned, for a narrow space: one line a term, worked from the top down.
double uprightTableHeight(const WorkedTable& table, double width);
void drawUprightTable(const Pane& pane, const QRectF& rect, const WorkedTable& table);

} // namespace vitrine::tour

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
        std::optional<int> token; ///< Its picture stands before the label.
        Numbers vector;           ///< Drawn small, after the label.
        std::vector<double> values;
    };

    Row head; ///< What the table is about. It has no values.
    std::vector<Term> terms;
    std::vector<Row> rows;
    QString note;
    QString closing; ///< At the note's right.

    /// As they are shown, by row and term. A term has the same decimals in every row.
    std::vector<QStringList> cells() const;
};

/// At least three significant digits: "−0.0123", "1,123.02"
QString numberText(double value);
QString percentText(double share);

/// Rows grow a little where the step has `room`.
double tableHeight(const WorkedTable& table, double room);
void drawTable(const Pane& pane, const QRectF& rect, const WorkedTable& table, double labelWidth);

/// Turned, for a narrow space: one line a term, worked from the top down.
double uprightTableHeight(const WorkedTable& table);
void drawUprightTable(const Pane& pane, const QRectF& rect, const WorkedTable& table);

} // namespace vitrine::tour

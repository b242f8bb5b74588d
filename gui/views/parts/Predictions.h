#pragma once

#include "gui/draw/Figure.h"
#include "gui/draw/Theme.h"
#include "gui/engine/models/Run.h"

namespace vitrine {

double predictionsHeight(int count);

/// One bar a class, the first of them larger; raw outputs have no bars. The `lettered` classes are marked A and B.
void drawPredictions(Figure& figure, const Theme& colours, QPointF topLeft, double width,
                     const std::vector<Prediction>& predictions, Scoring scoring,
                     const std::vector<int>& lettered = {});

/// At the right of `area`, as many of the run's `count` likeliest as fit. Returns what is left of `area`.
QRectF drawPredictionsColumn(Figure& figure, const Theme& colours, const QRectF& area, const Run& run, int count);

/// The model's name and as many predictions as fit on one line. A long label is elided, to leave room for the others.
void drawPredictionsLine(Figure& figure, QPointF left, double width, const Run& run,
                         const std::vector<Prediction>& predictions, const TextStyle& style);

inline const QString noClassesText =
    QStringLiteral("This model has no classes, so it predicts nothing. Press Ctrl+T to teach it your own.");

} // namespace vitrine

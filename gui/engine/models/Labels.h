#pragma once

#include "core/model/Scoring.h"

#include <QStringList>

#include <string>
#include <vector>

namespace vitrine {

/// The names of a model's classes.
struct Labels {
    QStringList full;  ///< As the model has them, with synonyms.
    QStringList brief; ///< The first synonym of an ImageNet label. Any other name is whole.
};

/// The names in `file` if there is one; else the checkpoint's `own`; else ImageNet's for a head of its size, or
/// numbers.
Labels chooseLabels(const std::vector<std::string>& own, const QString& file, bool isTaught = false);

/// ImageNet-1k's classes in order, each as its WordNet id, a tab and its label.
QStringList imageNetLines();

struct Prediction {
    int index = 0;
    QString label; ///< Brief.
    float score = 0;
};

/// The likeliest first. Raw outputs are different quantities, so they keep the model's order.
std::vector<int> classOrder(const std::vector<float>& logits, Scoring scoring);

/// The first `count` in that order, or all if there are fewer.
std::vector<Prediction> topPredictions(const std::vector<float>& logits, Scoring scoring, const Labels& labels,
                                       int count);

} // namespace vitrine

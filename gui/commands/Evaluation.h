#pragma once

#include "gui/engine/folder/Grading.h"

#include <QJsonObject>

#include <memory>

namespace vitrine {

/// How well a model does on subfolders of photos, by the measure that suits its scores. docs/classes.md defines each.
class Evaluation {
public:
    virtual ~Evaluation() = default;

    /// What the model said of one photo. A score that does not apply is NaN.
    struct Answer {
        QString predicted;
        float score = 0;
        float labelScore = 0;
    };

    virtual Answer add(int subfolder, const std::vector<float>& logits) = 0;
    virtual QStringList lines() const = 0;
    virtual QJsonObject json() const = 0;
};

/// `own` are the model's labels, which `labels` may rename. Throws Error::Code::Read for subfolders that do not fit.
std::unique_ptr<Evaluation> makeEvaluation(Scoring scoring, const Subfolders& subfolders, const Labels& labels,
                                           const Labels& own);

} // namespace vitrine

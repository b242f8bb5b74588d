#pragma once

#include "core/base/Warning.h"
#include "gui/engine/models/ClassNames.h"

namespace vitrine {

// How a model's answers are set against a folder's labels. A model with one sigmoid output has a second class here,
// "not" the first, with the index 1.

/// The names of the subfolders, and what they mean where they are numbers.
struct Subfolders {
    QStringList names;
    std::optional<FolderNumbers> numbers;
    bool areTheWords = false; ///< The model's words were made from them, in their order.
};

inline bool isYesOrNo(Scoring scoring, qsizetype classes)
{
    return scoring == Scoring::Sigmoid && classes == 1;
}

/// The class of each subfolder. `own` are the model's labels, which `labels` may rename. Throws Error::Code::Read for
/// subfolders that do not fit, or asks what their numbers mean.
std::vector<int> truthsOf(Scoring scoring, const Subfolders& subfolders, const Labels& labels, const Labels& own,
                          Warnings& warnings);

/// `labels`, with the second class of a model that has one sigmoid output.
QStringList answerNames(Scoring scoring, QStringList labels);

struct Verdict {
    int guess = -1; ///< A model without classes has none, and one with raw outputs gives its first.
    float score = 0;
    float labelScore = 0; ///< That of the true class; NaN where there is none.
};

/// `truth` is -1 where the true class is not known.
Verdict verdictOf(const std::vector<float>& logits, Scoring scoring, int truth);

} // namespace vitrine

#include "gui/engine/folder/Grading.h"

#include "gui/scene/Text.h"

#include <limits>
#include <numeric>

namespace vitrine {
namespace {

std::vector<int> positiveAndNegatives(const QStringList& subfolders, const Labels& labels, const Labels& own,
                                      Warnings& warnings)
{
    std::vector<int> truths;
    QStringList negatives;
    for (const QString& name : subfolders) {
        try {
            truths.push_back(classesOfFolders({name}, labels, own, FolderNumbers::Names)[0]);
        } catch (const Error&) {
            truths.push_back(1);
            negatives << "“" + name + "”";
        }
    }
    if (negatives.size() == subfolders.size())
        throw makeError(Error::Code::Read, {},
                        "The model has one output, “" + labels.full[0] + "”, and no subfolder has that name.",
                        "Rename the subfolder that the output stands for, or name the output with --labels.");
    if (!negatives.isEmpty())
        warnings.push_back({{},
                            ("The photos in " + negatives.mid(0, 5).join(", ") +
                             (negatives.size() > 5 ? " and others" : "") + " count as not “" + labels.full[0] + "”.")
                                .toStdString()});
    return truths;
}

} // namespace

std::vector<int> truthsOf(Scoring scoring, const Subfolders& subfolders, const Labels& labels, const Labels& own,
                          Warnings& warnings)
{
    if (subfolders.areTheWords) {
        std::vector<int> truths(subfolders.names.size());
        std::iota(truths.begin(), truths.end(), 0);
        return truths;
    }
    return isYesOrNo(scoring, labels.full.size()) ? positiveAndNegatives(subfolders.names, labels, own, warnings)
                                                  : classesOfFolders(subfolders.names, labels, own, subfolders.numbers);
}

QStringList answerNames(Scoring scoring, QStringList labels)
{
    if (isYesOrNo(scoring, labels.size()))
        labels << "not " + labels[0];
    return labels;
}

Verdict verdictOf(const std::vector<float>& logits, Scoring scoring, int truth)
{
    constexpr float none = std::numeric_limits<float>::quiet_NaN();
    if (logits.empty())
        return {-1, none, none};
    std::vector<float> scores = scoresOf(logits, scoring);
    int guess = scoring == Scoring::Raw ? 0 : int(std::ranges::max_element(logits) - logits.begin());
    if (isYesOrNo(scoring, std::ssize(logits))) {
        scores.push_back(1 - scores[0]);
        guess = int(logits[0] < 0);
    }
    return {guess, scores[guess], truth < 0 ? none : scores[truth]};
}

} // namespace vitrine

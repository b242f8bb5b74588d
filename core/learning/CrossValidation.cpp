#include "core/learning/CrossValidation.h"

#include "core/model/Readout.h"
#include "core/model/Scoring.h"

#include <algorithm>
#include <limits>

namespace vitrine {
namespace {

/// Shows `judge` the logits [C] of each example that is in a fold, from a head that was fitted without that fold.
void forEachHeldOut(const Examples& examples, const FitOptions& options, const Progress& progress,
                    const std::function<void(int example, const Vector& logits)>& judge)
{
    const std::vector<int> folds = stratifiedFolds(examples.labels, examples.classes, examples.originals);
    for (int fold = 0; fold < foldCount; ++fold) {
        const auto heldOut = std::ranges::count(folds, fold);
        if (heldOut == 0)
            continue;
        Examples rest{Matrix(examples.features.rows() - heldOut, examples.features.cols()), {}, examples.classes};
        for (int i = 0; i < int(folds.size()); ++i) {
            if (folds[i] == fold)
                continue;
            rest.features.row(std::ssize(rest.labels)) = examples.features.row(i);
            rest.labels.push_back(examples.labels[i]);
        }
        const auto report = [&](std::int64_t done, std::int64_t total) {
            progress.report(fold * total + done, foldCount * total);
        };
        const Readout readout = withHead(Readout(), fitHead(std::move(rest), options, {progress.stop, report}));
        for (int i = 0; i < int(folds.size()); ++i)
            if (folds[i] == fold)
                judge(i, readout.classify(examples.features.row(i)));
    }
}

} // namespace

std::vector<int> stratifiedFolds(const std::vector<int>& labels, int classes, const std::vector<int>& originals)
{
    std::vector<std::vector<std::size_t>> members(classes);
    for (std::size_t i = 0; i < labels.size(); ++i)
        if (originals.empty() || originals[i] == int(i))
            members[labels[i]].push_back(i);

    std::vector<int> folds(labels.size(), -1);
    int dealt = 0;
    for (const auto& examples : members) {
        // A class's only example has no fold: held out, it would leave nothing to learn that class from.
        if (examples.size() < 2)
            continue;
        // Dealing on from where the last class ended keeps the folds' sizes within one of each other.
        std::vector<int> hand(examples.size());
        std::ranges::generate(hand, [&] { return dealt++ % foldCount; });
        std::ranges::sort(hand);
        for (std::size_t i = 0; i < examples.size(); ++i)
            folds[examples[i]] = hand[i];
    }
    // A copy joins its original's fold, or the head would be tested on a picture that it has learnt.
    for (std::size_t i = 0; i < originals.size(); ++i)
        folds[i] = folds[originals[i]];
    return folds;
}

std::vector<HeldOut> judgeHeldOut(const Examples& examples, const FitOptions& options, const Progress& progress)
{
    std::vector<HeldOut> judged(examples.labels.size());
    forEachHeldOut(examples, options, progress, [&](int i, const Vector& logits) {
        const std::vector<float> scores = scoresOf({logits.begin(), logits.end()}, Scoring::Softmax);
        logits.maxCoeff(&judged[i].likeliest);
        judged[i].score = scores[judged[i].likeliest];
        judged[i].doubt = 1 - scores[examples.labels[i]];
    });
    return judged;
}

std::vector<int> guessesOf(const std::vector<HeldOut>& judged)
{
    std::vector<int> guesses(judged.size());
    std::ranges::transform(judged, guesses.begin(), &HeldOut::likeliest);
    return guesses;
}

Eigen::MatrixXi confusionMatrix(const std::vector<int>& labels, const std::vector<int>& guesses, int classes)
{
    Eigen::MatrixXi counts = Eigen::MatrixXi::Zero(classes, classes);
    for (std::size_t i = 0; i < labels.size(); ++i)
        if (guesses[i] >= 0)
            ++counts(labels[i], guesses[i]);
    return counts;
}

} // namespace vitrine

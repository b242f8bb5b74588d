#include "core/model/Scoring.h"

#include <algorithm>
#include <cmath>

namespace vitrine {

std::vector<float> scoresOf(std::vector<float> logits, Scoring scoring)
{
    if (scoring == Scoring::Sigmoid) {
        for (float& logit : logits)
            logit = float(1 / (1 + std::exp(-double(logit))));
    } else if (scoring == Scoring::Softmax && !logits.empty()) {
        const double highest = std::ranges::max(logits);
        double sum = 0;
        for (const float logit : logits)
            sum += std::exp(logit - highest);
        for (float& logit : logits)
            logit = float(std::exp(logit - highest) / sum);
    }
    return logits;
}

} // namespace vitrine

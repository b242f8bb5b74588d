#include "core/analysis/Matches.h"

#include "core/analysis/TokenRow.h"
#include "core/kernels/Linear.h"
#include "core/model/Trace.h"

namespace vitrine {
namespace {

/// [T, D]: the tokens after `layer`, each of length 1, or 0 where it was.
Matrix unitTokens(const Trace& trace, int layer)
{
    Matrix tokens = trace.hidden(layer + 1);
    for (auto token : tokens.rowwise())
        token.normalize();
    return tokens;
}

/// [N, D]
Matrix unitPatchTokens(const Trace& trace, int layer)
{
    return unitTokens(trace, layer).bottomRows(trace.geometry().grid().count());
}

} // namespace

std::vector<Match> Matches::mutual() const
{
    std::vector<Match> pairs = ofFirst;
    // A pair is mutual if each patch is the other's best match, which weeds out patches that resemble everything.
    std::erase_if(pairs, [&](const Match& match) { return ofSecond[match.second].first != match.first; });
    std::ranges::stable_sort(pairs, std::greater(), &Match::cosine);
    return pairs;
}

PatchMap likeness(const Trace& first, const Trace& second, int layer, int query)
{
    const Vector chosen = querySelector(first.geometry(), query) * unitTokens(first, layer);               // [D]
    const Vector cosines = (chosen * unitPatchTokens(second, layer).transpose()).cwiseMax(-1).cwiseMin(1); // [N]
    return {
        .grid = second.geometry().grid(), .values = {cosines.begin(), cosines.end()}, .kind = PatchMap::Kind::Score};
}

Matches bestMatches(const Trace& first, const Trace& second, int layer, const Progress& progress)
{
    const Matrix tokens = unitPatchTokens(first, layer);
    // The second photo's tokens [N, D] are packed as a layer's weights, so that the cosines run on the tuned kernels.
    const Linear others(unitPatchTokens(second, layer), {});
    const int count = int(tokens.rows());
    constexpr Match none{.cosine = -2};
    Matches matches{std::vector(count, none), std::vector(others.outputs(), none)};

    // A few rows at a time: all the cosines of two large inputs would take a gigabyte.
    constexpr int rowsAtOnce = 256;
    for (int top = 0; top < count; top += rowsAtOnce) {
        progress.report(top, count);
        const Matrix cosines = others.apply(tokens.middleRows(top, std::min(rowsAtOnce, count - top)));
        for (int row = 0; row < cosines.rows(); ++row)
            for (int column = 0; column < cosines.cols(); ++column) {
                const Match match{top + row, column, std::clamp(cosines(row, column), -1.0F, 1.0F)};
                for (Match* best : {&matches.ofFirst[match.first], &matches.ofSecond[match.second]})
                    if (match.cosine > best->cosine)
                        *best = match;
            }
    }
    return matches;
}

} // namespace vitrine

#include "gui/engine/video/QueryFollower.h"

#include "core/analysis/TokenStatistics.h"
#include "core/model/Trace.h"

namespace vitrine {
namespace {

/// [patches, D], of unit length, and without their mean, which all of them share.
Matrix matchedTokens(const Trace& trace)
{
    Matrix tokens = tokensHalfwayUp(trace);
    tokens.rowwise().normalize(); // A few high-norm tokens would otherwise be the mean.
    tokens.rowwise() -= tokens.colwise().mean().eval();
    for (auto token : tokens.rowwise())
        token.normalize();
    return tokens;
}

} // namespace

QueryFollower::QueryFollower(const Trace& trace, Patch patch)
{
    const Matrix tokens = matchedTokens(trace);
    const auto token = tokens.row(trace.geometry().grid().index(patch));
    m_token.assign(token.begin(), token.end());
}

Patch QueryFollower::find(const Trace& trace) const
{
    const Eigen::Map<const Eigen::VectorXf> token(m_token.data(), std::ssize(m_token));
    int best = 0;
    (matchedTokens(trace) * token).maxCoeff(&best);
    const int columns = trace.geometry().grid().columns;
    return {best / columns, best % columns};
}

} // namespace vitrine

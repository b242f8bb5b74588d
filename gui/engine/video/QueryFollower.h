#pragma once

#include "core/base/Shapes.h"

#include <vector>

namespace vitrine {

class Trace;

/// Finds a patch's object again in later frames: the patch whose token is most like its token, by their cosine.
/// The first token is never replaced, so the query cannot drift, and returns to an object that was hidden.
class QueryFollower {
public:
    QueryFollower(const Trace& trace, Patch patch);

    /// `trace` is of the same model, at any input size.
    Patch find(const Trace& trace) const;

private:
    std::vector<float> m_token;
};

} // namespace vitrine

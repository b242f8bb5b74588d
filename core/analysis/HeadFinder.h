#pragma once

#include "core/base/Progress.h"
#include "core/base/Shapes.h"

#include <array>
#include <optional>
#include <vector>

namespace vitrine {

struct Recipe;
class Trace;

enum class HeadKind { Self, Left, Right, Above, Below, Row, Column, Colour, SamePart, Sink };
inline constexpr int headKindCount = 10;

struct FoundHead {
    HeadId head;
    double score = 0;
};

/// Scores every head of one model on each kind of job, over any number of photos. docs/reference/methods.md has the
/// rules.
class HeadFinder {
public:
    void add(const Trace& trace, const Recipe& recipe, const Progress& progress = {});
    /// The head with the highest mean score. Nothing if none scores above 0.
    std::optional<FoundHead> best(HeadKind kind) const;

private:
    std::vector<std::array<double, headKindCount>> m_sums; ///< The sums are ordered by layer, then head.
    int m_heads = 0;
    int m_photos = 0;
};

} // namespace vitrine

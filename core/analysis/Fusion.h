#pragma once

namespace vitrine {

/// How the heads of a layer become one matrix, element by element.
enum class Fusion { Mean, Max, Min };

enum class Direction {
    LooksAt,   ///< The query's row.
    AttendedBy ///< The map is the query's column of the attention matrix.
};

/// In place of a query token: the mean over all patches. In a model that pools by attention, it is the pooling query:
/// the mean is weighted by that attention, which is thereby the last step of rollout and of relevance.
inline constexpr int meanOfPatches = -1;

} // namespace vitrine

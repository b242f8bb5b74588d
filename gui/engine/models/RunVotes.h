#pragma once

#include "core/analysis/Votes.h"
#include "gui/engine/models/Run.h"

// The votes of a run, cached with it.
namespace vitrine {

/// An Error::Code::Model that says why the model has no votes, if it has none.
std::optional<Error> lacksVotes(const LoadedModel& model);
/// Swin and ResNet have a vote map, but no votes of single heads.
std::optional<Error> lacksVoteMap(const LoadedModel& model);

// These throw that, and may throw Pending.
std::shared_ptr<const Votes> votesOf(CacheAccess& access, const std::shared_ptr<const Run>& run, int classIndex,
                                     std::optional<int> against = std::nullopt);
/// One head's vote for every class.
std::shared_ptr<const std::vector<float>> classVotesOf(CacheAccess& access, const std::shared_ptr<const Run>& run,
                                                       HeadId head);

} // namespace vitrine

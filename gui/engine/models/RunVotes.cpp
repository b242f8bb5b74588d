#include "gui/engine/models/RunVotes.h"

#include "core/model/Model.h"
#include "gui/scene/Text.h"

namespace vitrine {

std::size_t bytesOf(const Votes& parts)
{
    return totalBytes(parts.maps, parts.rest);
}

namespace {

void requireVotes(const LoadedModel& model)
{
    if (const auto error = lacksVotes(model))
        throw Error(*error);
}

} // namespace

std::optional<Error> lacksVotes(const LoadedModel& model)
{
    const auto error = lacksDesign(model, Needs::PlainVit);
    return error ? error : lacksVoteMap(model);
}

std::optional<Error> lacksVoteMap(const LoadedModel& model)
{
    if (auto error = lacksClasses(model))
        return error;
    if (hasVotes(*model.model))
        return std::nullopt;
    const Readout& readout = model.model->readout;
    const QString cause = readout.pooling == Pooling::Attention ? "it pools the tokens with attention and an MLP"
                          : readout.hidden                      ? "its classification head is an MLP"
                                                                : "it takes the maximum over the tokens";
    return makeError(Error::Code::Model, model.title,
                     "This model has no votes: " + cause + ", so a logit is not a sum of what the heads added.",
                     "Explain it with relevance or Grad-CAM.");
}

std::shared_ptr<const Votes> votesOf(CacheAccess& access, const std::shared_ptr<const Run>& run, int classIndex,
                                     std::optional<int> against)
{
    requireVotes(*run->model);
    return access.require(cacheKey("votes", run->readOutKey, classIndex, against.value_or(-1)),
                          [=](CacheAccess& waiting) {
                              return votes(*run->model->model, *run->trace, classIndex, against, waiting.progress());
                          });
}

std::shared_ptr<const std::vector<float>> classVotesOf(CacheAccess& access, const std::shared_ptr<const Run>& run,
                                                       HeadId head)
{
    requireVotes(*run->model);
    return access.require(cacheKey("class votes", run->readOutKey, head.layer, head.head),
                          [=](CacheAccess&) { return votesOfHead(*run->model->model, *run->trace, head); });
}

} // namespace vitrine

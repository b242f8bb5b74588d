#include "gui/engine/models/FoundHeads.h"

#include "core/model/Trace.h"
#include "gui/engine/models/Run.h"

namespace vitrine {

std::vector<NamedHead> headKinds()
{
    return {{HeadKind::Self, "self", "Itself"},
            {HeadKind::Left, "left", "The patch to the left"},
            {HeadKind::Right, "right", "The patch to the right"},
            {HeadKind::Above, "above", "The patch above"},
            {HeadKind::Below, "below", "The patch below"},
            {HeadKind::Row, "row", "Its own row"},
            {HeadKind::Column, "column", "Its own column"},
            {HeadKind::Colour, "colour", "The same colour"},
            {HeadKind::SamePart, "same_part", "The same part"},
            {HeadKind::Sink, "sink", "High-norm tokens (an attention sink)"}};
}

std::vector<NamedHead> findHeads(CacheAccess& access, const RunSpec& spec)
{
    const auto loaded = tryGetBackbone(access, spec);
    if (const auto error = lacksDesign(*loaded, Needs::PlainVit))
        throw Error(*error);
    return *access.compute(cacheKey("found heads", loaded->key), [&](CacheAccess&) {
        const Progress cancelOnly{access.progress().stop};
        HeadFinder finder;
        for (std::size_t i = 0; i < samples().size(); ++i) {
            access.progress().report(std::int64_t(i), std::int64_t(samples().size()));
            const Trace trace(*loaded->model,
                              modelInput(*loaded->model, tryGetPhoto(access, {samples()[i].path()})->pixels, {}), {},
                              cancelOnly);
            finder.add(trace, loaded->model->recipe, cancelOnly);
        }
        std::vector<NamedHead> heads = headKinds();
        for (NamedHead& head : heads)
            head.found = finder.best(head.kind);
        return heads;
    });
}

} // namespace vitrine

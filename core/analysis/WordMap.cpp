#include "core/analysis/WordMap.h"

#include "core/base/Error.h"
#include "core/model/Trace.h"

#include <opencv2/imgproc.hpp>

namespace vitrine {
namespace {

/// [N, D]: what the block's attention would add to a token that attended to each patch alone.
Matrix ownValueOutputs(const Model& model, const Trace& trace, int layer)
{
    const Block& block = model.blocks[layer];
    Matrix normed = trace.hidden(layer).bottomRows(trace.geometry().grid().count());
    block.attentionNorm.apply(normed, normed);
    Matrix values = block.qkv.apply(normed).rightCols(model.shape.attentionWidth());
    const int d = model.shape.headWidth();
    for (int head = 0; head < model.shape.heads; ++head) {
        if (!trace.experiments().isLive({layer, head}))
            values.middleCols(head * d, d).setZero();
    }
    return block.projection.apply(values);
}

} // namespace

Matrix patchFeatures(const Model& model, const Trace& trace, int layer)
{
    // A skipped block attends to nothing, so the class token last did in the one before.
    while (layer >= 0 && trace.experiments().skips(layer))
        --layer;
    if (model.readout.headIsWords && model.readout.pooling == Pooling::ClassToken && layer >= 0)
        return model.readout.featuresOfEach(ownValueOutputs(model, trace, layer));
    return model.readout.featuresOfEach(trace.hidden(layer + 1).bottomRows(trace.geometry().grid().count()));
}

PatchMap wordMap(const Model& model, const ConstMatrixRef& features, Grid grid, int classIndex)
{
    const Readout& readout = model.readout;
    if (!readout.headIsWords || classIndex < 0 || classIndex >= readout.head->outputs())
        throw Error(Error::Code::Usage, "", "The word map needs one of the model's words.",
                    "Give words to a CLIP or SigLIP model.");
    const Vector word = readout.head->applyTransposed(Vector::Unit(readout.head->outputs(), classIndex)); // [E]
    const Vector cosines = word.normalized() * readout.wordSpace->embed(features).transpose();            // [N]
    return {.grid = grid, .values = {cosines.begin(), cosines.end()}, .kind = PatchMap::Kind::Score};
}

PatchMap smoothed(PatchMap map, double deviation)
{
    cv::Mat values(map.grid.rows, map.grid.columns, CV_32F, map.values.data());
    cv::GaussianBlur(values.clone(), values, {}, deviation, deviation, cv::BORDER_REFLECT);
    return map;
}

} // namespace vitrine

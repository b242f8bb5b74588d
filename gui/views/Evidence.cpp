#include "gui/views/Evidence.h"

#include "core/model/Trace.h"
#include "gui/engine/models/Explanations.h"

namespace vitrine::evidence {

PatchMap explanation(const Subject& subject, Method method, int classIndex)
{
    PatchMap map = explain(subject.inquiry, subject.run, method, classIndex, subject.at.token);
    if (subject.spec.scratch == Scratch::Auto ? hidesScratch(method) : subject.at.hidesScratch)
        map.hidden = scratch(subject, 0, subject.run->shape().layers - 1);
    return map;
}

PatchMap attention(const Subject& subject, int layer, std::optional<int> head)
{
    const auto compute = [=, run = subject.run, token = subject.at.token, spec = subject.spec](Inquiry&) {
        return head ? headMap(*run->trace, {layer, *head}, token, spec.direction)
                    : fusedMap(*run->trace, layer, spec.fusion, token, spec.direction);
    };
    // One token's row is quick. The mean of all rows reads whole matrices.
    PatchMap map;
    if (subject.at.token != meanOfPatches) {
        map = compute(subject.inquiry);
    } else {
        const FigureSpec& spec = subject.spec;
        map = *subject.inquiry.need(
            cacheKey("mean row", subject.run->key, layer, head.value_or(-1), int(spec.fusion), int(spec.direction)),
            compute);
    }
    if (subject.at.hidesScratch)
        map.hidden = scratch(subject, layer, layer);
    return map;
}

PatchSet scratch(const Subject& subject, int firstLayer, int lastLayer)
{
    return scratchOf(subject.inquiry, *subject.run, firstLayer, lastLayer);
}

std::vector<HeadStatistics> statistics(const Subject& subject, int layer)
{
    return *subject.inquiry.need(cacheKey("statistics", subject.run->key, layer),
                                 [run = subject.run, layer](Inquiry&) { return headStatistics(*run->trace, layer); });
}

QImage inputImage(const Subject& subject)
{
    return *subject.inquiry.now(cacheKey("input", subject.run->key), [&](Inquiry&) {
        const Size size = subject.geometry().input;
        const Matrix& pixels = subject.trace().input().pixels;
        const Recipe& recipe = subject.run->model->model->recipe;
        QImage image(size.width, size.height, QImage::Format_RGB32);
        for (int y = 0; y < size.height; ++y)
            for (int x = 0; x < size.width; ++x) {
                const auto level = [&](int channel) {
                    const float value =
                        pixels(channel * size.height + y, x) * recipe.deviation[channel] + recipe.mean[channel];
                    return std::clamp(qRound(255 * value), 0, 255);
                };
                image.setPixel(x, y, qRgb(level(0), level(1), level(2)));
            }
        return image;
    });
}

Selection headDefaults(Inquiry& inquiry, const std::shared_ptr<const Run>& run, const FigureSpec& spec)
{
    const ModelShape& shape = run->shape();
    Selection at{.layer = shape.layers - 1, .head = 0, .token = readOutToken(shape), .hidesScratch = true};
    if (suitsLastLayer(shape) && at.token != meanOfPatches)
        return at;
    at.layer = std::max(0, shape.layers / 3 - 1);
    if (spec.query.kind == Query::Kind::Auto)
        at.token = run->geometry.token(centralPeak(rolloutOf(inquiry, run, at.token, {.lastLayer = shape.layers - 1})));
    return at;
}

} // namespace vitrine::evidence

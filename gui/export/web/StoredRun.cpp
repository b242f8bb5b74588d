#include "gui/export/web/StoredRun.h"

#include "core/analysis/PackedAttention.h"
#include "core/model/Trace.h"
#include "gui/draw/Allocated.h"
#include "gui/draw/PhotoFrame.h"
#include "gui/engine/models/Explanations.h"
#include "gui/scene/Setting.h"
#include "gui/views/Selection.h"
#include "gui/views/parts/AlteredPhoto.h"

#include <QJsonArray>

#include <cmath>

namespace vitrine {
namespace {

/// As the model saw it. A tiny photo is enlarged, so that its patches have edges.
QImage pagePhoto(const Run& run)
{
    const QSize own = run.photo->pixels.size();
    const int side = std::clamp(std::max(own.width(), own.height()), 672, 1200);
    const QSize size = own.scaled(side, side, Qt::KeepAspectRatio).expandedTo({224, 224});
    return alteredPhoto(allocated(run.photo->pixels.scaled(size, Qt::IgnoreAspectRatio, Qt::SmoothTransformation)),
                        run.geometry, run.spec.experiments, run.model->blank);
}

QJsonObject storeToken(const InputGeometry& geometry, int token)
{
    Scene scene;
    scene.figure.query = queryFor(geometry, token);
    return {{"flag", settingForFlag("query").get(scene)}, {"name", tokenName(geometry, token)}};
}

} // namespace

qint64 storedRunBytes(const ModelShape& shape, int tokens)
{
    return qint64(shape.layers) * shape.attentionWidth() * (tokens + 1) * 4 * 4 / 3; // Base64 adds a third.
}

QJsonObject storeLayout(const Run& run)
{
    const InputGeometry& geometry = run.geometry;
    QJsonArray tokens;
    for (int token = 0; token < geometry.tokenCount(); ++token)
        tokens << storeToken(geometry, token);
    return {{"heads", run.shape().heads},
            {"headWidth", run.shape().headWidth()},
            {"rows", geometry.grid().rows},
            {"columns", geometry.grid().columns},
            {"tokens", tokens},
            {"mean", storeToken(geometry, meanOfPatches)}};
}

QJsonObject storeRun(const Run& run, CacheAccess& access, Attachments& attachments)
{
    const InputGeometry& geometry = run.geometry;
    QJsonArray layers;
    for (int layer = 0; layer < run.shape().layers; ++layer) {
        access.progress().throwIfCancelled();
        QJsonArray isLive;
        for (int head = 0; head < run.shape().heads; ++head)
            isLive << run.spec.experiments.isLive({layer, head});
        layers << QJsonObject{
            {"attachment", attachments.add(QByteArray::fromStdString(packAttention(*run.trace, layer)))},
            {"isLive", isLive},
            {"highNorm", jsonList(indicesOf(highNormPatchesOf(access, run, layer, layer)))}};
    }
    QJsonArray pooling;
    for (const auto head : run.trace->poolingAttention().rowwise()) {
        QJsonArray weights;
        for (const float weight : head)
            weights << weight;
        pooling << weights;
    }
    const QRectF seen = PhotoFrame{{0, 0, 1, 1}, geometry}.seenRect();
    QJsonObject stored{
        {"layers", layers},
        {"pooling", pooling},
        {"photo", attachments.addImage(pagePhoto(run), true)},
        {"photoAspect", PhotoFrame::aspect(geometry, PhotoFrame::Extent::Photo)},
        {"seenAspect", PhotoFrame::aspect(geometry, PhotoFrame::Extent::Seen)},
        {"seen", QJsonObject{{"x", seen.x()}, {"y", seen.y()}, {"width", seen.width()}, {"height", seen.height()}}}};
    const QJsonObject layout = storeLayout(run);
    for (const QString& key : layout.keys())
        stored[key] = layout[key];
    return stored;
}

} // namespace vitrine

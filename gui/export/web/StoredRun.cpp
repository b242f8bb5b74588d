#include "gui/export/web/StoredRun.h"

#include "core/model/Trace.h"
#include "gui/draw/Allocated.h"
#include "gui/draw/PhotoFrame.h"
#include "gui/scene/Setting.h"
#include "gui/views/Selection.h"
#include "gui/views/parts/AlteredPhoto.h"

#include <QJsonArray>
#include <QtEndian>

#include <cmath>

namespace vitrine {
namespace {

template <typename Number>
void appendLittleEndian(QByteArray& bytes, const Number* values, qsizetype count)
{
    bytes.resize(bytes.size() + count * qsizetype(sizeof(Number)));
    qToLittleEndian<Number>(values, count, bytes.data() + bytes.size() - count * qsizetype(sizeof(Number)));
}

/// Appends [T, d] 16-bit integers, and returns [d]: what 1 stands for in each column. Half-precision floats take the
/// same room, but are coarser and can overflow.
Vector appendQuantised(QByteArray& bytes, const ConstMatrixRef& values)
{
    const Vector steps = (values.cwiseAbs().colwise().maxCoeff() / 32767).cwiseMax(1e-30F);
    const Eigen::Matrix<qint16, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor> levels =
        (values.array().rowwise() / steps.array()).round().cast<qint16>();
    appendLittleEndian(bytes, levels.data(), levels.size());
    return steps;
}

/// For each head: q [T, d], k [T, d] and weights [d], such that a score is the sum of q * k * weight.
QByteArray packLayer(const Trace& trace, int layer)
{
    QByteArray bytes;
    for (int head = 0; head < trace.heads(); ++head) {
        const ConstMatrixRef keys = trace.keys({layer, head});
        // What all keys have in common moves a row's scores together, which softmax ignores.
        const Matrix centred = keys.rowwise() - keys.colwise().mean();
        Vector weights = appendQuantised(bytes, trace.queries({layer, head})) / std::sqrt(float(keys.cols()));
        weights.array() *= appendQuantised(bytes, centred).array();
        appendLittleEndian(bytes, weights.data(), weights.size());
    }
    return bytes;
}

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

QJsonObject storeRun(const Run& run, CacheAccess& access, Attachments& attachments)
{
    const InputGeometry& geometry = run.geometry;
    QJsonArray layers;
    for (int layer = 0; layer < run.shape().layers; ++layer) {
        access.progress().throwIfCancelled();
        QJsonArray isLive;
        for (int head = 0; head < run.shape().heads; ++head)
            isLive << run.spec.experiments.isLive({layer, head});
        layers << QJsonObject{{"attachment", attachments.add(packLayer(*run.trace, layer))}, {"isLive", isLive}};
    }
    QJsonArray tokens;
    for (int token = 0; token < geometry.tokenCount(); ++token)
        tokens << storeToken(geometry, token);
    QJsonArray pooling;
    for (const auto head : run.trace->poolingAttention().rowwise()) {
        QJsonArray weights;
        for (const float weight : head)
            weights << weight;
        pooling << weights;
    }
    const QRectF seen = PhotoFrame{{0, 0, 1, 1}, geometry}.seenRect();
    return {
        {"layers", layers},
        {"heads", run.shape().heads},
        {"headWidth", run.shape().headWidth()},
        {"rows", geometry.grid().rows},
        {"columns", geometry.grid().columns},
        {"tokens", tokens},
        {"mean", storeToken(geometry, meanOfPatches)},
        {"pooling", pooling},
        {"photo", attachments.addImage(pagePhoto(run), true)},
        {"photoAspect", PhotoFrame::aspect(geometry, PhotoFrame::Extent::Photo)},
        {"seenAspect", PhotoFrame::aspect(geometry, PhotoFrame::Extent::Seen)},
        {"seen", QJsonObject{{"x", seen.x()}, {"y", seen.y()}, {"width", seen.width()}, {"height", seen.height()}}}};
}

} // namespace vitrine

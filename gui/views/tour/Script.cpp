#include "gui/views/tour/Script.h"

#include "core/model/Trace.h"
#include "gui/draw/Type.h"
#include "gui/engine/models/Words.h"
#include "gui/io/SafeFile.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QRegularExpression>

namespace vitrine::tour {
namespace {

/// An entry "NAME [condition]" replaces some keys of the step's own, where that condition holds.
QJsonObject storedStep(const QString& name, const std::map<QString, bool>& holds)
{
    static const QJsonObject steps = QJsonDocument::fromJson(readFile(":/tour/steps.json", 1'000'000)).object();
    QJsonObject step = steps[name].toObject();
    for (const auto& [condition, isTrue] : holds) {
        const QJsonObject variant = isTrue ? steps[name + " [" + condition + ']'].toObject() : QJsonObject();
        for (const QString& key : variant.keys())
            step[key] = variant[key];
    }
    return step;
}

std::map<QString, bool> conditionsOf(const Run& run, const Selection& at)
{
    const Model& model = *run.model->model;
    const ModelShape& shape = run.shape();
    const Readout& readout = model.readout;
    const Pooling pooling = readout.pooling;
    return {{"class", shape.prefix.classToken},
            {"distillation", shape.prefix.distillation},
            {"registers", shape.prefix.registers > 0},
            {"extra", shape.prefix.count() > 0},
            {"cropped", run.geometry.seen.width < run.geometry.photo.width - 1 ||
                            run.geometry.seen.height < run.geometry.photo.height - 1},
            {"squashed", std::abs(run.geometry.seen.width / run.geometry.seen.height * run.geometry.input.height /
                                      run.geometry.input.width -
                                  1) > 0.05},
            {"later", at.layer > 0},
            {"stem", shape.hasStem},
            {"resized", run.geometry.grid() != model.embedding.trainedGrid},
            {"positions", !run.spec.experiments.noPositions},
            {"rotary", shape.isRotary},
            {"firstNorm", model.embedding.norm.has_value()},
            {"scaled", model.blocks[at.layer].mlpScale.size() > 0},
            {"gated", shape.gatedMlp},
            {"pools", shape.readsMean || !shape.prefix.classToken},
            {"readsClass", pooling == Pooling::ClassToken},
            {"readsDistillation", pooling == Pooling::ClassAndDistillation},
            {"readsClassAndMean", pooling == Pooling::ClassAndMean},
            {"normsLast", readout.pooledNorm.has_value()},
            {"classes", shape.classes > 0},
            {"softmax", shape.classes > 0 && shape.scoring == Scoring::Softmax},
            {"sigmoid", shape.classes > 0 && shape.scoring == Scoring::Sigmoid},
            {"raw", shape.classes > 0 && shape.scoring == Scoring::Raw},
            {"attends", shape.poolsByAttention()},
            {"words", run.model->words != nullptr},
            {"projects", readout.wordSpace && readout.wordSpace->projection},
            {"causal", shape.readsTextCausally},
            {"grey", shape.channels == 1},
            {"patchNorms", model.embedding.patchNorm.has_value()},
            {"hiddenLayer", readout.hidden.has_value()}};
}

QHash<QString, QString> valuesOfRun(const Run& run, const Selection& at)
{
    const Model& model = *run.model->model;
    const ModelShape& shape = run.shape();
    const InputGeometry& geometry = run.geometry;
    const Pooling pooling = model.readout.pooling;
    return {{"H", countText(geometry.input.height)},
            {"W", countText(geometry.input.width)},
            {"P", countText(geometry.patchSize)},
            {"N", countText(geometry.grid().count())},
            {"T", countText(geometry.tokenCount())},
            {"K", countText(patchLength(model))},
            {"channels", countText(shape.channels)},
            {"kd", countText(shape.attentionWidth())},
            {"outputs", countText(shape.classes, "output", "outputs")},
            {"D", countText(shape.width)},
            {"Y", countText(run.trace->output().features.size())},
            {"E", countText(run.model->words ? std::ssize(run.model->words->texts[0]->embedding) : 0)},
            {"textLength", countText(shape.textLength)},
            {"F", countText(shape.mlpSize)},
            {"L", countText(shape.layers)},
            {"C", countText(shape.classes)},
            {"k", countText(shape.heads)},
            {"d", countText(shape.headWidth())},
            {"extra", countText(shape.prefix.count())},
            {"registerCount", countText(shape.prefix.registers)},
            {"allHeads", countText(shape.layers * shape.heads)},
            {"layer", countText(at.layer + 1)},
            {"before", countText(at.layer)},
            {"head", countText(at.headId().head + 1)},
            {"activation", model.activation == Activation::Silu   ? "SiLU"
                           : model.activation == Activation::Relu ? "ReLU"
                                                                  : "GELU"},
            {"pool", pooling == Pooling::Max          ? "max"
                     : pooling == Pooling::MeanAndMax ? "meanmax"
                                                      : "mean"},
            {"pooled", pooling == Pooling::Max          ? "largest value"
                       : pooling == Pooling::MeanAndMax ? "blend of mean and largest value"
                                                        : "mean"}};
}

} // namespace

int patchLength(const Model& model)
{
    return model.embedding.projection.inputs() / (model.shape.hasStem ? 1 : 3 / model.shape.channels);
}

Script::Script(const QString& step, const Run& run, const Selection& at)
    : m_holds(conditionsOf(run, at)), m_step(storedStep(step, m_holds)), m_values(valuesOfRun(run, at))
{
}

QString Script::resolve(const QJsonValue& entry) const
{
    static const QRegularExpression guard(R"(^\[([!a-zA-Z ]+)\] )");
    QStringList sentences;
    for (const auto& element : entry.isArray() ? entry.toArray() : QJsonArray{entry}) {
        const QString sentence = element.toString();
        const QRegularExpressionMatch match = guard.match(sentence);
        if (std::ranges::all_of(match.captured(1).split(' ', Qt::SkipEmptyParts), [&](const QString& condition) {
                const bool isNegated = condition[0] == '!';
                return m_holds.at(condition.mid(isNegated)) != isNegated;
            }))
            sentences << sentence.mid(match.capturedLength());
    }
    QString text = sentences.join(' ');
    for (qsizetype open = text.indexOf('<'); open >= 0; open = text.indexOf('<', open + 1))
        if (const QString name = text.mid(open + 1).section('>', 0, 0); m_values.contains(name))
            text.replace(open, name.size() + 2, m_values[name]);
    return text;
}

} // namespace vitrine::tour

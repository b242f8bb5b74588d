#include "gui/views/Selection.h"

#include "core/analysis/PatchMap.h"
#include "gui/draw/PhotoFrame.h"
#include "gui/engine/models/ClassNames.h"
#include "gui/scene/Text.h"

namespace vitrine {
namespace {

/// `chosen` counts from 1, the result from 0.
int checkedIndex(int chosen, int count, const QString& noun, const PlannedRun& run, OutOfRange policy)
{
    if (chosen > count && policy == OutOfRange::Refuse)
        throw makeError(Error::Code::Usage, "--" + noun, QString("%1 has no such %2.").arg(run.model->title, noun),
                        QString("Choose from 1 to %1.").arg(count));
    return std::min(chosen, count) - 1;
}

std::optional<int> tokenOf(const Query& query, const InputGeometry& geometry)
{
    const PrefixTokens& prefix = geometry.prefix;
    const auto when = [](bool exists, int token) { return exists ? std::optional(token) : std::nullopt; };
    switch (query.kind) {
    case Query::Kind::ClassToken: return when(prefix.classToken, 0);
    case Query::Kind::Distillation: return when(prefix.distillation, int(prefix.classToken));
    case Query::Kind::Register:
        return when(query.registerIndex >= 0 && query.registerIndex < prefix.registers,
                    prefix.count() - prefix.registers + query.registerIndex);
    case Query::Kind::Patch: return when(geometry.grid().contains(query.patch), geometry.token(query.patch));
    case Query::Kind::Place: return geometry.token(patchNear(geometry, query.place));
    case Query::Kind::Mean: return meanOfPatches;
    case Query::Kind::Auto: break;
    }
    return std::nullopt;
}

std::vector<int> chosenClasses(const FigureSpec& spec, const PlannedRun& run, OutOfRange policy)
{
    const int count = run.shape().classes;
    const bool refuses = policy == OutOfRange::Refuse;
    if (spec.classCount() > 0 && refuses)
        requireClasses(*run.model);
    if (spec.classCount() > 2 && refuses)
        throw makeError(Error::Code::Usage, "--class", "A figure shows at most two classes.");
    std::vector<int> classes;
    for (const QString& name : spec.classNames) {
        try {
            classes.push_back(classNamed(*run.labels, name));
        } catch (const Error&) {
            if (refuses)
                throw;
        }
    }
    for (const int index : spec.classIndices) {
        if (index < count)
            classes.push_back(index);
        else if (refuses)
            throw makeError(Error::Code::Usage, "--class-index", run.model->title + " has no such class.",
                            QString("Choose from 0 to %1.").arg(count - 1));
    }
    return classes;
}

[[noreturn]] void refuseQuery(const PlannedRun& run, const InputGeometry& geometry)
{
    const PrefixTokens& prefix = geometry.prefix;
    QStringList valid;
    if (prefix.classToken)
        valid << "cls";
    if (prefix.distillation)
        valid << "dist";
    if (prefix.registers > 0)
        valid << QString("reg1 to reg%1").arg(prefix.registers);
    valid << "mean";
    throw makeError(Error::Code::Usage, "--query", run.model->title + " has no such token.",
                    QString("Choose %1, or a patch from 1,1 to %2,%3.")
                        .arg(valid.join(", "))
                        .arg(geometry.grid().rows)
                        .arg(geometry.grid().columns));
}

void requirePoolFits(const FigureSpec& spec, const PlannedRun& run)
{
    if (!run.shape().poolsByAttention())
        throw makeError(Error::Code::Usage, "--layer", run.model->title + " has no pooling head, as SigLIP has.",
                        QString("Choose from 1 to %1.").arg(run.shape().layers));
    if (tokenOf(spec.query, run.geometry).value_or(meanOfPatches) != meanOfPatches ||
        spec.direction != Direction::LooksAt)
        throw makeError(Error::Code::Usage, "--layer", "The pooling head has one query of its own.",
                        "Leave out --query and --direction.");
}

Selection withChoices(Selection defaults, const FigureSpec& spec, const PlannedRun& run, OutOfRange policy)
{
    Selection at = std::move(defaults);
    const ModelShape& shape = run.shape();
    if (spec.layer != 0)
        at.layer = checkedIndex(spec.layer > 0 ? spec.layer : shape.layers, shape.layers, "layer", run, policy);
    if (spec.firstLayer != 0)
        at.firstLayer = checkedIndex(spec.firstLayer, shape.layers, "layer", run, policy);
    if (at.firstLayer > at.layer && policy == OutOfRange::Refuse)
        throw makeError(Error::Code::Usage, "--layer", "The range runs backwards.",
                        QString("Give A-B with A at most B, from 1 to %1.").arg(shape.layers));
    at.firstLayer = std::min(at.firstLayer, at.layer);
    const InputGeometry geometry = run.geometryAt(at.layer);
    if (spec.head != 0)
        at.head = checkedIndex(spec.head, shape.stageOf(at.layer).heads, "head", run, policy);

    if (at.place)
        at.token = geometry.token(patchNear(geometry, *at.place));
    if (const auto token = tokenOf(spec.query, geometry))
        at.token = *token;
    else if (spec.query.kind != Query::Kind::Auto && policy == OutOfRange::Refuse)
        refuseQuery(run, geometry);
    at.isPool = spec.layer == FigureSpec::poolLayer && shape.poolsByAttention();
    if (spec.layer == FigureSpec::poolLayer && policy == OutOfRange::Refuse)
        requirePoolFits(spec, run);
    if (at.isPool)
        at.token = meanOfPatches;
    if (const int index = at.token - geometry.prefix.count(); index >= 0)
        at.patch = geometry.grid().patch(index);

    if (const int index = tokenOf(spec.key, geometry).value_or(-1) - geometry.prefix.count(); index >= 0)
        at.key = geometry.grid().patch(index);
    else if (spec.key.kind != Query::Kind::Auto && policy == OutOfRange::Refuse)
        throw makeError(Error::Code::Usage, "--key", "That is not one of the patches.",
                        QString("Choose from 1,1 to %1,%2.").arg(geometry.grid().rows).arg(geometry.grid().columns));

    at.classes = chosenClasses(spec, run, policy);
    if (spec.highNorm != HighNorm::Auto)
        at.hidesHighNorm = spec.highNorm == HighNorm::Hide;
    return at;
}

} // namespace

Selection applyChoices(Selection defaults, const FigureSpec& spec, const Run& run, OutOfRange policy)
{
    Selection at = withChoices(std::move(defaults), spec, run, policy);
    for (const Prediction& likely : run.predictions(2))
        if (at.classes.size() < 2 && std::ranges::count(at.classes, likely.index) == 0)
            at.classes.push_back(likely.index);
    return at;
}

void checkChoices(const FigureSpec& spec, const PlannedRun& run, int defaultLayer)
{
    withChoices({.layer = defaultLayer}, spec, run, OutOfRange::Refuse);
}

FigureSpec settled(FigureSpec spec, const Run& run, int defaultLayer)
{
    const Selection at = applyChoices({.layer = defaultLayer}, spec, run, OutOfRange::Clamp);
    if (const InputGeometry geometry = run.geometryAt(at.layer);
        spec.query.kind != Query::Kind::Place || !run.shape().hasStages())
        spec.query = tokenOf(spec.query, geometry) ? queryFor(geometry, at.token) : Query();
    spec.key = spec.key.isPinned() && tokenOf(spec.key, run.geometry)
                   ? queryFor(run.geometry, run.geometry.token(at.key))
                   : Query();
    if (at.isPool)
        spec.direction = Direction::LooksAt;
    spec.layer = std::min(spec.layer, at.layer + 1);
    spec.firstLayer = std::min(spec.firstLayer, at.firstLayer + 1);
    spec.head = std::min(spec.head, run.shape().stageOf(at.layer).heads);
    spec.classIndices = {at.classes.begin(), at.classes.begin() + std::min(spec.classCount(), int(at.classes.size()))};
    spec.classNames.clear();
    return spec;
}

QString methodName(Method method)
{
    return QStringList{"relevance", "Grad-CAM", "rollout", "votes"}[int(method)];
}

Query queryFor(const InputGeometry& geometry, int token)
{
    const PrefixTokens& prefix = geometry.prefix;
    if (token == meanOfPatches)
        return {Query::Kind::Mean};
    if (token >= prefix.count())
        return {.kind = Query::Kind::Patch, .patch = geometry.grid().patch(token - prefix.count())};
    if (const int index = token - (prefix.count() - prefix.registers); index >= 0)
        return {.kind = Query::Kind::Register, .registerIndex = index};
    return {token == 0 && prefix.classToken ? Query::Kind::ClassToken : Query::Kind::Distillation};
}

QString tokenName(const InputGeometry& geometry, int token)
{
    const Query query = queryFor(geometry, token);
    switch (query.kind) {
    case Query::Kind::ClassToken: return "the class token";
    case Query::Kind::Distillation: return "the distillation token";
    case Query::Kind::Register: return QString("register %1").arg(query.registerIndex + 1);
    case Query::Kind::Patch: return QString("row %1, column %2").arg(query.patch.row + 1).arg(query.patch.column + 1);
    default: return geometry.prefix.poolingQuery ? "the pooling query" : "the mean of all patches";
    }
}

QString prefixName(const PrefixTokens& prefix)
{
    if (prefix.count() == prefix.registers)
        return "the registers";
    return prefix.count() == 1 ? "the class token" : "the extra tokens";
}

} // namespace vitrine

#include "core/model/Cost.h"
#include "gui/engine/FieldText.h"

#include <set>

namespace vitrine {
namespace {

/// One range for each unbroken stretch of a row.
QString maskText(const Scene& scene)
{
    std::set<std::pair<int, int>> cells;
    for (const Patch patch : scene.run.experiments.masked)
        cells.emplace(patch.row + 1, patch.column + 1);
    QStringList ranges;
    for (const auto& [row, column] : cells) {
        if (cells.contains({row, column - 1}))
            continue;
        int last = column;
        while (cells.contains({row, last + 1}))
            ++last;
        ranges << QString("%1,%2").arg(row).arg(column) +
                      (last > column ? QString(":%1,%2").arg(row).arg(last) : QString());
    }
    return ranges.join('\n');
}

void setMask(Scene& scene, const QString& text)
{
    std::set<std::pair<int, int>> cells;
    int visited = 0; // Ranges may overlap, but not without end.
    for (const QString& range : valuesOf(text)) {
        const QStringList parts = captures(R"((\d{1,5}),(\d{1,5})(?::(\d{1,5}),(\d{1,5}))?)", range);
        if (parts.isEmpty())
            refuseValue("mask", range, "ROW,COL or ROW,COL:ROW,COL, counted from 1");
        const auto [top, bottom] = std::minmax({parts[1].toInt(), parts.value(3, parts[1]).toInt()});
        const auto [left, right] = std::minmax({parts[2].toInt(), parts.value(4, parts[2]).toInt()});
        for (int row = top; row <= bottom; ++row)
            for (int column = left; column <= right; ++column)
                if (cells.emplace(row - 1, column - 1); cells.size() > maximumTokens || ++visited > 10 * maximumTokens)
                    refuseValue("mask", range, QString("patches of the grid, which has at most %1").arg(maximumTokens));
    }
    scene.run.experiments.masked.clear();
    for (const auto& [row, column] : cells)
        scene.run.experiments.masked.push_back({row, column});
}

void setShuffle(Scene& scene, const QString& text)
{
    bool ok = false;
    scene.run.experiments.shuffleSeed = text.toUInt(&ok);
    if (!ok)
        refuseValue("shuffle", text, "a seed from 0 to 4294967295");
}

void setMutedHeads(Scene& scene, const QString& text)
{
    scene.run.experiments.mutedHeads.clear();
    for (const QString& value : valuesOf(text)) {
        const QStringList parts = captures(R"((\d{1,6}) *, *(\d{1,6}))", value);
        if (parts.isEmpty())
            refuseValue("mute-head", value, "LAYER,HEAD, counted from 1");
        scene.run.experiments.mutedHeads.push_back({parts[1].toInt() - 1, parts[2].toInt() - 1});
    }
}

/// A repeatable field, whose list `part` leads to.
template <typename Part, typename Format, typename Parse>
Field listField(Field::Group group, const QString& name, const QString& valueName, const QString& help, qsizetype most,
                Part part, Format format, Parse parse)
{
    const auto get = [=](const Scene& scene) {
        QStringList values;
        for (const auto& value : part(scene))
            values << format(value);
        return values.join('\n');
    };
    const auto set = [=](Scene& scene, const QString& text) {
        if (valuesOf(text).size() > most)
            refuseValue(name, valuesOf(text).join(' ').left(80), QString("at most %1 of them").arg(most));
        part(scene).clear();
        for (const QString& value : valuesOf(text))
            part(scene).push_back(parse(value));
    };
    return {group, name, valueName, help, get, set, true};
}

} // namespace

std::vector<Field> experimentFields()
{
    constexpr auto group = Field::Group::Experiment;
    return {
        {group, "mask", "R,C[:R,C]", "Blank a patch, or a range with both corners. Repeatable.", maskText, setMask,
         true},
        {group, "shuffle", "SEED", "Shuffle the patches.",
         [](const Scene& scene) {
             const auto seed = scene.run.experiments.shuffleSeed;
             return seed ? QString::number(*seed) : QString();
         },
         setShuffle},
        {group, "shuffle-block", "N", "Shuffle squares of N x N patches.",
         [](const Scene& scene) { return QString::number(scene.run.experiments.shuffleBlock); },
         [](Scene& scene, const QString& text) {
             scene.run.experiments.shuffleBlock = parseCount("shuffle-block", text, 1, 128);
         }},
        {group,
         "no-positions",
         {},
         "Add no position embeddings.",
         [](const Scene& scene) { return scene.run.experiments.noPositions ? "true" : "false"; },
         [](Scene& scene, const QString& text) { scene.run.experiments.noPositions = text == "true"; }},
        listField(
            group, "skip-layer", "L", "Skip a layer. Repeatable.", 1000,
            [](auto& scene) -> auto& { return scene.run.experiments.skippedLayers; },
            [](int layer) { return QString::number(layer + 1); },
            [](const QString& text) {
                if (captures(R"(\d{1,6})", text).isEmpty())
                    refuseValue("skip-layer", text, "a layer counted from 1");
                return text.toInt() - 1;
            }),
        {group, "mute-head", "L,H", "Mute a head. Repeatable.",
         [](const Scene& scene) {
             QStringList heads;
             for (const HeadId id : scene.run.experiments.mutedHeads)
                 heads << QString("%1,%2").arg(id.layer + 1).arg(id.head + 1);
             return heads.join('\n');
         },
         setMutedHeads, true},
        {group, "join", "IMAGE", "Put a second photo beside the first, in one input.",
         [](const Scene& scene) { return scene.run.joinedPhoto; },
         [](Scene& scene, const QString& text) { scene.run.joinedPhoto = text; }},
    };
}

std::vector<Field> classFields()
{
    constexpr auto group = Field::Group::Figure;
    static const QStringList methods{"relevance", "gradcam", "rollout"};
    const auto same = [](const QString& text) { return text; };
    return {
        listField(
            group, "class", "LABEL", "The class to explain (default: the likeliest). Give two to compare them.", 2,
            [](auto& scene) -> auto& { return scene.figure.classNames; }, same, same),
        listField(
            group, "class-index", "N", "The same by its index, counted from 0.", 2,
            [](auto& scene) -> auto& { return scene.figure.classIndices; },
            [](int index) { return QString::number(index); },
            [](const QString& text) { return parseCount("class-index", text, 0, 10'000'000); }),
        listField(
            group, "method", methods.join('|'), "The map to test or to follow. Give two to compare them.", 2,
            [](auto& scene) -> auto& { return scene.figure.methods; },
            [](Method method) { return methods[int(method)]; },
            [](const QString& text) {
                if (!methods.contains(text))
                    refuseValue("method", text, "one of " + methods.join(", "));
                return Method(methods.indexOf(text));
            }),
        {group, "share", "SHARE", "The share of patches deleted or inserted in the pictures (default: 0.2).",
         [](const Scene& scene) { return QString::number(scene.figure.step / 10.0); },
         [](Scene& scene, const QString& text) {
             if (captures(R"([01](\.0*)?|0?\.\d0*)", text).isEmpty())
                 refuseValue("share", text, "one of 0, 0.1 and so on to 1");
             scene.figure.step = qRound(10 * text.toDouble());
         }},
    };
}

} // namespace vitrine

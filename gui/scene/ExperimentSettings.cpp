#include "core/model/Cost.h"
#include "gui/scene/SettingDeclaration.h"

#include <set>

namespace vitrine {
namespace {

using Seed = decltype(Experiments::shuffleSeed);

/// One range for each unbroken stretch of a row.
QString formatMask(const std::vector<Patch>& masked)
{
    std::set<std::pair<int, int>> cells;
    for (const Patch patch : masked)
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

std::vector<Patch> parseMask(const QString& flag, const QString& text)
{
    std::set<std::pair<int, int>> cells;
    int visited = 0; // Ranges may overlap, but not without end.
    for (const QString& range : valuesOf(text)) {
        const QStringList parts = captures(R"((\d{1,5}),(\d{1,5})(?::(\d{1,5}),(\d{1,5}))?)", range);
        if (parts.isEmpty())
            refuseValue(flag, range, "ROW,COL or ROW,COL:ROW,COL, counted from 1");
        const auto [top, bottom] = std::minmax({parts[1].toInt(), parts.value(3, parts[1]).toInt()});
        const auto [left, right] = std::minmax({parts[2].toInt(), parts.value(4, parts[2]).toInt()});
        for (int row = top; row <= bottom; ++row)
            for (int column = left; column <= right; ++column)
                if (cells.emplace(row - 1, column - 1); cells.size() > maximumTokens || ++visited > 10 * maximumTokens)
                    refuseValue(flag, range, QString("patches of the grid, which has at most %1").arg(maximumTokens));
    }
    std::vector<Patch> masked;
    masked.reserve(cells.size());
    for (const auto& [row, column] : cells)
        masked.push_back({row, column});
    return masked;
}

TextForm<Seed> seedText()
{
    const auto parse = [](const QString& flag, const QString& text) {
        bool ok = false;
        const Seed seed = text.toUInt(&ok);
        if (!ok)
            refuseValue(flag, text, "a seed from 0 to 4294967295");
        return seed;
    };
    return {"SEED", [](const Seed& seed) { return seed ? QString::number(*seed) : QString(); }, parse};
}

TextForm<int> layerIndexText()
{
    const auto parse = [](const QString& flag, const QString& text) {
        if (captures(R"(\d{1,6})", text).isEmpty())
            refuseValue(flag, text, "a layer counted from 1");
        return text.toInt() - 1;
    };
    return {"L", [](int layer) { return QString::number(layer + 1); }, parse};
}

/// For a head or a unit, whose number within its layer is the member `index`.
template <typename Id>
TextForm<Id> partOfLayerText(const QString& noun, int Id::*index)
{
    const auto parse = [=](const QString& flag, const QString& text) {
        const QStringList parts = captures(R"((\d{1,6}) *, *(\d{1,6}))", text);
        if (parts.isEmpty())
            refuseValue(flag, text, "LAYER," + noun + ", counted from 1");
        return Id{parts[1].toInt() - 1, parts[2].toInt() - 1};
    };
    return {"L," + noun.left(1), [=](Id id) { return QString("%1,%2").arg(id.layer + 1).arg(id.*index + 1); }, parse};
}

Setting distortionSetting(Distortion kind, const QString& valueName, double lowest, double highest)
{
    return makeSetting<double>(
        Setting::Group::Experiment,
        {infoOf(kind).flag, numberText(valueName, "a number", lowest, highest), infoOf(kind).help,
         Setting::ResetWithModel},
        [=](const Scene& scene) { return scene.run.distortions[kind]; },
        [=](Scene& scene, const double& strength) { scene.run.distortions[kind] = strength; });
}

} // namespace

const DistortionInfo& infoOf(Distortion kind)
{
    static const std::array<DistortionInfo, allDistortions.size()> table{
        {{"shift", "Shift", " px", 40, "Move the input this many of its pixels to the right."},
         {"rotate", "Rotate", "°", 180, "Turn the input this many degrees clockwise."},
         {"blur", "Blur", " px", 10, "Blur the input by a Gaussian of this deviation, in its pixels."},
         {"noise", "Noise", "/255", 100, "Add Gaussian noise of this deviation, in levels of 255."},
         {"adversarial", "Adversarial", "/255", 5,
          "Move each pixel this many levels of 255 against the model's answer."}}};
    return table.at(int(kind));
}

Distortion variedDistortion(const FigureSpec& figure, const RunSpec& run)
{
    const auto inForce =
        std::ranges::find_if(allDistortions, [&](Distortion kind) { return run.distortions[kind] != 0; });
    return figure.varied.value_or(inForce == allDistortions.end() ? Distortion::Noise : *inForce);
}

const std::vector<Setting>& experimentSettings()
{
    constexpr auto group = Setting::Group::Experiment;
    constexpr auto scope = Setting::ResetWithModel;
    using Heads = std::vector<HeadId>;
    using Units = std::vector<UnitId>;
    static const std::vector<Setting> table{
        makeSetting<std::vector<Patch>>(group,
                                        {"mask",
                                         {"R,C[:R,C]", formatMask, parseMask, true},
                                         "Blank a patch, or a range with both corners. Repeatable.",
                                         scope},
                                        VITRINE_MEMBER(run.experiments.masked)),
        makeSetting<Seed>(group, {"shuffle", seedText(), "Shuffle the patches.", scope},
                          VITRINE_MEMBER(run.experiments.shuffleSeed)),
        makeSetting<int>(group, {"shuffle-block", wholeNumberText(1, 128), "Shuffle squares of N x N patches.", scope},
                         VITRINE_MEMBER(run.experiments.shuffleBlock)),
        makeSetting<bool>(
            group, {"no-positions", switchTo(true), "Add no position embeddings, or leave out rotary ones.", scope},
            VITRINE_MEMBER(run.experiments.noPositions)),
        makeSetting<std::vector<int>>(
            group, {"skip-layer", listOf<std::vector<int>>(layerIndexText(), 1000), "Skip a layer. Repeatable.", scope},
            VITRINE_MEMBER(run.experiments.skippedLayers)),
        makeSetting<Heads>(
            group,
            {"mute-head", listOf<Heads>(partOfLayerText("HEAD", &HeadId::head)), "Mute a head. Repeatable.", scope},
            VITRINE_MEMBER(run.experiments.mutedHeads)),
        makeSetting<Units>(group,
                           {"mute-unit", listOf<Units>(partOfLayerText("UNIT", &UnitId::unit), 1000),
                            "Mute a unit of an MLP. Repeatable.", scope},
                           VITRINE_MEMBER(run.experiments.mutedUnits)),
        distortionSetting(Distortion::Shift, "PIXELS", -1000, 1000),
        distortionSetting(Distortion::Rotate, "DEGREES", -360, 360),
        distortionSetting(Distortion::Blur, "PIXELS", 0, 100),
        distortionSetting(Distortion::Noise, "LEVELS", 0, 255),
        distortionSetting(Distortion::Adversarial, "LEVELS", 0, 255),
    };
    return table;
}

} // namespace vitrine

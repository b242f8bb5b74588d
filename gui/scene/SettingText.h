#pragma once

#include "gui/scene/Scene.h"

#include <functional>

// How each type of setting is written on the command line and in a stored Scene.
namespace vitrine {

template <typename T>
struct TextForm {
    QString valueName; ///< Empty for a switch.
    std::function<QString(const T&)> format;
    /// Throws Error::Code::Usage, which names the flag.
    std::function<T(const QString& flag, const QString& text)> parse;
    bool isRepeatable = false;
};

/// A LayerRange holds FigureSpec's firstLayer and layer.
struct LayerRange {
    int first = 0;
    int last = 0;
};

[[noreturn]] void refuseValue(const QString& flag, const QString& text, const QString& valid);

/// The captures of `pattern`, which must match all of `text`; or nothing.
QStringList captures(const QString& pattern, const QString& text);

/// A repeatable setting's values.
inline QStringList valuesOf(const QString& text)
{
    return text.split('\n', Qt::SkipEmptyParts);
}

int parseChoice(const QString& flag, const QString& text, const QStringList& names);

TextForm<QString> plainText(const QString& valueName);
/// A flag without a value, which gives its setting this one.
TextForm<bool> switchTo(bool value);
TextForm<int> wholeNumberText(int lowest, int highest);
/// `noun` is for the refusal: "a number".
TextForm<double> numberText(const QString& valueName, const QString& noun, double lowest, double highest);
TextForm<double> shareOfOneText();
TextForm<int> tenthsText();
TextForm<InputSize> inputSizeText();
TextForm<LayerRange> layerRangeText();
TextForm<int> headText();
TextForm<std::optional<int>> snapshotText();
TextForm<Query> queryText();
TextForm<Source> sourceText();
/// Its sides are shares of a photo, with four decimals.
TextForm<QRectF> regionText();
TextForm<GridColumn> columnText();
TextForm<std::optional<Normalisation>> normalisationText();
TextForm<std::optional<LevelChoice>> levelsText();
TextForm<std::vector<int>> bandsText();
/// FLAG=VALUE, for one of checkpointSettings().
TextForm<QString> checkpointPairText();

/// `names` are in the order of the enumeration.
template <typename Enum>
TextForm<Enum> choiceText(const QStringList& names)
{
    return {names.join('|'), [=](Enum value) { return names[int(value)]; },
            [=](const QString& flag, const QString& text) { return Enum(parseChoice(flag, text, names)); }};
}

/// For a flag that has no default value.
template <typename T>
TextForm<std::optional<T>> optionalOf(const TextForm<T>& form)
{
    return {form.valueName, [=](const std::optional<T>& value) { return value ? form.format(*value) : QString(); },
            [=](const QString& flag, const QString& text) { return std::optional(form.parse(flag, text)); }};
}

/// For a flag that may be given up to `most` times.
template <typename List>
TextForm<List> listOf(const TextForm<typename List::value_type>& element, int most = std::numeric_limits<int>::max())
{
    const auto format = [=](const List& list) {
        QStringList values;
        for (const auto& value : list)
            values << element.format(value);
        return values.join('\n');
    };
    const auto parse = [=](const QString& flag, const QString& text) {
        const QStringList values = valuesOf(text);
        if (values.size() > most)
            refuseValue(flag, values.join(' ').left(80), QString("at most %1 of them").arg(most));
        List list;
        for (const QString& value : values)
            list.push_back(element.parse(flag, value));
        return list;
    };
    return {element.valueName, format, parse, true};
}

} // namespace vitrine

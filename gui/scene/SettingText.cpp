#include "gui/scene/SettingText.h"

#include "gui/scene/Setting.h"
#include "gui/scene/Text.h"

#include <QLocale>
#include <QRegularExpression>

#include <cmath>

namespace vitrine {
namespace {

QString shortest(double value)
{
    return QString::number(value, 'f', QLocale::FloatingPointShortest);
}

// 0 cannot be stored, as it means "the view's choice". This stands in, so that the refusal can name the model's range.
int ordinal(const QString& digits)
{
    return digits.toInt() > 0 ? digits.toInt() : std::numeric_limits<int>::max();
}

QString formatQuery(const Query& query)
{
    switch (query.kind) {
    case Query::Kind::ClassToken: return "cls";
    case Query::Kind::Distillation: return "dist";
    case Query::Kind::Register: return "reg" + QString::number(query.registerIndex + 1);
    case Query::Kind::Mean: return "mean";
    case Query::Kind::Patch: return QString("%1,%2").arg(query.patch.row + 1).arg(query.patch.column + 1);
    case Query::Kind::Place: return '@' + shortest(query.place.x()) + ',' + shortest(query.place.y());
    case Query::Kind::Auto: break;
    }
    return "auto";
}

Query parseQuery(const QString& flag, const QString& text)
{
    using Kind = Query::Kind;
    if (const auto index = QStringList{"auto", "cls", "dist", "mean"}.indexOf(text.toLower()); index >= 0)
        return {std::array{Kind::Auto, Kind::ClassToken, Kind::Distillation, Kind::Mean}[index]};
    if (const QStringList named = captures(R"(reg(\d{1,6}))", text); !named.isEmpty())
        return {.kind = Kind::Register, .registerIndex = named[1].toInt() - 1};
    if (const QStringList cell = captures(R"((\d{1,6}) *, *(\d{1,6}))", text); !cell.isEmpty())
        return {.kind = Kind::Patch, .patch = {cell[1].toInt() - 1, cell[2].toInt() - 1}};
    if (const QStringList place = captures(R"(@(1|0|0\.\d+),(1|0|0\.\d+))", text); !place.isEmpty())
        return Query::at({place[1].toDouble(), place[2].toDouble()});
    refuseValue(flag, text, "auto, cls, dist, regN, mean, ROW,COL counted from 1, or @X,Y as shares of the photo");
}

constexpr std::array<std::pair<const char*, Normalisation>, 4> namedNormalisations{{{"imagenet", imageNetNormalisation},
                                                                                    {"half", halfNormalisation},
                                                                                    {"clip", clipNormalisation},
                                                                                    {"none", noNormalisation}}};

QString formatNormalisation(const Normalisation& value)
{
    for (const auto& [name, named] : namedNormalisations)
        if (named == value)
            return name;
    const auto three = [](const std::array<float, 3>& numbers) {
        QStringList texts;
        for (const float number : numbers) {
            int digits = 6;
            while (digits < 9 && QString::number(number, 'g', digits).toFloat() != number)
                ++digits;
            texts << QString::number(number, 'g', digits);
        }
        return texts.join(',');
    };
    return three(value.mean) + '/' + three(value.deviation);
}

/// One number stands for all three channels. Brackets and spaces, as in Python's lists, are ignored.
Normalisation parseNormalisation(const QString& flag, const QString& text)
{
    for (const auto& [name, named] : namedNormalisations)
        if (text.trimmed().toLower() == name)
            return named;
    const QStringList halves = QString(text).remove(QRegularExpression(R"([][()])")).split('/');
    bool isValid = halves.size() == 2;
    const auto three = [&](const QString& half, float lowest) {
        const QStringList numbers = half.split(',');
        isValid &= numbers.size() == 1 || numbers.size() == 3;
        std::array<float, 3> values{};
        for (int channel = 0; channel < 3; ++channel) {
            bool ok = false;
            values[channel] = numbers.value(channel, numbers[0]).toFloat(&ok);
            isValid &= ok && values[channel] >= lowest && values[channel] <= 1;
        }
        return values;
    };
    const Normalisation value{three(halves[0], 0), three(halves.value(1), 1e-4F)};
    if (!isValid)
        refuseValue(flag, text,
                    "imagenet, half, clip, none, or the means and deviations as R,G,B/R,G,B, for levels from 0 to 1");
    return value;
}

} // namespace

void refuseValue(const QString& flag, const QString& text, const QString& valid)
{
    throw makeError(Error::Code::Usage, "--" + flag, QString("“%1” is not valid.").arg(text), "Give " + valid + '.');
}

QStringList captures(const QString& pattern, const QString& text)
{
    return QRegularExpression(QRegularExpression::anchoredPattern(pattern))
        .match(text.trimmed().toLower())
        .capturedTexts();
}

int parseCount(const QString& flag, const QString& text, int lowest, int highest)
{
    bool ok = false;
    const int value = text.toInt(&ok);
    if (!ok || value < lowest || value > highest)
        refuseValue(flag, text, QString("a whole number from %1 to %2").arg(lowest).arg(highest));
    return value;
}

int parseChoice(const QString& flag, const QString& text, const QStringList& names)
{
    const auto index = names.indexOf(text.toLower().replace("gray", "grey"));
    if (index < 0)
        refuseValue(flag, text, "one of " + names.join(", "));
    return int(index);
}

TextForm<QString> plainText(const QString& valueName)
{
    return {valueName, [](const QString& text) { return text; },
            [](const QString&, const QString& text) { return text; }};
}

TextForm<bool> switchTo(bool value)
{
    TextForm<bool> form = choiceText<bool>(value ? QStringList{"false", "true"} : QStringList{"true", "false"});
    form.valueName.clear();
    return form;
}

TextForm<int> wholeNumberText(int lowest, int highest)
{
    return {"N", [](int value) { return QString::number(value); },
            [=](const QString& flag, const QString& text) { return parseCount(flag, text, lowest, highest); }};
}

TextForm<double> numberText(const QString& valueName, const QString& noun, double lowest, double highest)
{
    const auto parse = [=](const QString& flag, const QString& text) {
        bool ok = false;
        const double value = text.toDouble(&ok);
        if (!ok || !(value >= lowest && value <= highest))
            refuseValue(flag, text, noun + " from " + shortest(lowest) + " to " + shortest(highest));
        return value;
    };
    return {valueName, shortest, parse};
}

TextForm<double> shareOfOneText()
{
    return numberText("SHARE", "a share", 0, 1);
}

TextForm<int> tenthsText()
{
    const auto parse = [](const QString& flag, const QString& text) {
        if (captures(R"([01](\.0*)?|0?\.\d0*)", text).isEmpty())
            refuseValue(flag, text, "one of 0, 0.1 and so on to 1");
        return qRound(10 * text.toDouble());
    };
    return {"SHARE", [](int tenths) { return QString::number(tenths / 10.0); }, parse};
}

TextForm<InputSize> inputSizeText()
{
    const auto format = [](const InputSize& value) -> QString {
        const auto [size, keepShape] = value;
        if (size == Size())
            return keepShape ? "photo" : "auto";
        const QString width = QString::number(size.width);
        return (keepShape ? "photo:" : "") +
               (size.width == size.height ? width : width + 'x' + QString::number(size.height));
    };
    const auto parse = [](const QString& flag, const QString& text) {
        const QStringList parts = captures(R"(auto|(photo)|(photo:)?([1-9]\d{0,5})(?:[x×]([1-9]\d{0,5}))?)", text);
        if (parts.isEmpty())
            refuseValue(flag, text, "N or WIDTHxHEIGHT in pixels, or photo or photo:N to keep the photo's shape");
        return InputSize{{parts.value(3).toInt(), parts.value(4, parts.value(3)).toInt()},
                         parts[0].startsWith("photo")};
    };
    return {"SIZE", format, parse};
}

TextForm<LayerRange> layerRangeText()
{
    const auto format = [](const LayerRange& range) -> QString {
        if (range.first == 0 && range.last == 0)
            return "auto";
        const QString last = range.last > 0                        ? QString::number(range.last)
                             : range.last == FigureSpec::poolLayer ? "pool"
                                                                   : "last";
        return range.first > 0 ? QString::number(range.first) + '-' + last : last;
    };
    const auto parse = [](const QString& flag, const QString& text) {
        const QStringList parts = captures(R"(auto|(?:(\d+)-)?(\d+|last|pool))", text);
        if (parts.isEmpty())
            refuseValue(flag, text, "a layer counted from 1, last, pool, or a range such as 5-12");
        return LayerRange{parts.value(1).isEmpty() ? 0 : ordinal(parts[1]), parts[0] == "auto"   ? 0
                                                                            : parts[2] == "last" ? FigureSpec::lastLayer
                                                                            : parts[2] == "pool" ? FigureSpec::poolLayer
                                                                                                 : ordinal(parts[2])};
    };
    return {"LAYER", format, parse};
}

TextForm<int> headText()
{
    const auto parse = [](const QString& flag, const QString& text) {
        const QStringList parts = captures(R"(auto|\d+)", text);
        if (parts.isEmpty())
            refuseValue(flag, text, "a head counted from 1");
        return parts[0] == "auto" ? 0 : ordinal(parts[0]);
    };
    return {"N", [](int head) { return head == 0 ? "auto" : QString::number(head); }, parse};
}

TextForm<std::optional<Normalisation>> normalisationText()
{
    return optionalOf<Normalisation>({"NORMALISATION", formatNormalisation, parseNormalisation});
}

TextForm<std::optional<LevelChoice>> levelsText()
{
    using Kind = LevelChoice::Kind;
    const auto format = [](const LevelChoice& choice) -> QString {
        return choice.kind == Kind::Own        ? "own"
               : choice.kind == Kind::AsBefore ? "as-before"
                                               : shortest(choice.black) + ',' + shortest(choice.white);
    };
    const auto parse = [](const QString& flag, const QString& text) {
        if (text == "own" || text == "as-before")
            return LevelChoice{text == "own" ? Kind::Own : Kind::AsBefore};
        bool hasBlack = false;
        bool hasWhite = false;
        const LevelChoice choice{Kind::Given, text.section(',', 0, 0).toDouble(&hasBlack),
                                 text.section(',', 1).toDouble(&hasWhite)};
        if (!hasBlack || !hasWhite || !(choice.black < choice.white) || !std::isfinite(choice.white - choice.black))
            refuseValue(flag, text, "black and a higher white, as in 0,4095; or own, for each picture's range");
        return choice;
    };
    return optionalOf<LevelChoice>({"LOW,HIGH|own", format, parse});
}

TextForm<std::vector<int>> bandsText()
{
    const auto format = [](const std::vector<int>& bands) {
        QStringList numbers;
        for (const int band : bands)
            numbers << QString::number(band);
        return numbers.join(',');
    };
    const auto parse = [](const QString& flag, const QString& text) {
        if (captures(R"([1-9]\d{0,3}( *, *[1-9]\d{0,3}){0,2})", text).isEmpty())
            refuseValue(flag, text, "up to three bands counted from 1, as in 4,3,2");
        std::vector<int> bands;
        for (const QString& number : text.split(','))
            bands.push_back(number.toInt());
        return bands;
    };
    return {"R,G,B", format, parse};
}

TextForm<QString> checkpointPairText()
{
    const auto parse = [](const QString& flag, const QString& text) {
        SettingList allowed = checkpointSettings();
        allowed.insert(allowed.end(), {setting::scoring, setting::inputSize});
        const auto named =
            std::ranges::find(allowed, text.section('=', 0, 0), [](const Setting& each) { return each.flag; });
        if (named == allowed.end() || !text.contains('='))
            refuseValue(flag, text, "a checkpoint's setting and its value, as in attention-heads=6");
        Scene trial;
        named->get().set(trial, text.section('=', 1));
        return text;
    };
    return {"FLAG=VALUE", [](const QString& text) { return text; }, parse};
}

TextForm<std::optional<int>> snapshotText()
{
    const auto parse = [](const QString& flag, const QString& text) {
        if (captures(R"(last|\d{1,9})", text).isEmpty())
            refuseValue(flag, text, "a step of training, or last");
        return text == "last" ? lastSnapshot : text.toInt();
    };
    return optionalOf<int>(
        {"STEP", [](int step) { return step == lastSnapshot ? "last" : QString::number(step); }, parse});
}

TextForm<Source> sourceText()
{
    return {"IMAGE", toText, [](const QString&, const QString& text) { return sourceFromText(text); }};
}

TextForm<QRectF> regionText()
{
    const auto format = [](const QRectF& region) {
        QStringList sides;
        for (const double side : {region.left(), region.top(), region.right(), region.bottom()})
            sides << shortest(std::round(1e4 * side) / 1e4);
        return sides.join(',');
    };
    const auto parse = [](const QString& flag, const QString& text) {
        const QStringList sides = captures(QStringList(4, R"((1|1\.0*|0|0?\.\d+))").join(" *, *"), text);
        const auto side = [&](int index) { return std::round(1e4 * sides.value(index).toDouble()) / 1e4; };
        const QRectF region(QPointF(side(1), side(2)), QPointF(side(3), side(4)));
        if (region.isEmpty())
            refuseValue(flag, text, "LEFT,TOP,RIGHT,BOTTOM as shares from 0 to 1, as in 0.7,0.1,0.9,0.2");
        return region;
    };
    return {"L,T,R,B", format, parse};
}

TextForm<Query> queryText()
{
    return {"QUERY", formatQuery, parseQuery};
}

} // namespace vitrine

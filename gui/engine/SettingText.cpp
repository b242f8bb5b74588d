#include "gui/engine/Fields.h"

#include "gui/engine/FieldText.h"
#include "gui/io/Text.h"

#include <QLocale>
#include <QRegularExpression>

namespace vitrine {
namespace {

using Group = Field::Group;

QString shortest(double value)
{
    return QString::number(value, 'f', QLocale::FloatingPointShortest);
}

/// `part` leads from a Scene, constant or not, to the setting.
// NOLINTBEGIN(bugprone-macro-parentheses): its argument is a member's name.
#define PART(path)                                                                                                     \
    [](auto& scene) -> auto&                                                                                           \
    {                                                                                                                  \
        return scene.path;                                                                                             \
    }
// NOLINTEND(bugprone-macro-parentheses)

template <typename Part>
Field textField(Group group, const QString& name, const QString& valueName, const QString& help, Part part)
{
    return {group,
            name,
            valueName,
            help,
            [=](const Scene& scene) { return part(scene); },
            [=](Scene& scene, const QString& text) { part(scene) = text; }};
}

/// `names` are in the order of the enumeration.
template <typename Part>
Field choiceField(Group group, const QString& name, const QStringList& names, const QString& help, Part part)
{
    return {group,
            name,
            names.join('|'),
            help,
            [=](const Scene& scene) { return names[int(part(scene))]; },
            [=](Scene& scene, const QString& text) {
                const auto index = names.indexOf(text.toLower().replace("gray", "grey"));
                if (index < 0)
                    refuseValue(name, text, "one of " + names.join(", "));
                part(scene) = std::remove_reference_t<decltype(part(scene))>(index);
            }};
}

/// A switch whose name starts with "no-" turns its setting off.
template <typename Part>
Field switchField(Group group, const QString& name, const QString& help, Part part)
{
    Field result = choiceField(
        group, name, name.startsWith("no-") ? QStringList{"true", "false"} : QStringList{"false", "true"}, help, part);
    result.valueName.clear();
    return result;
}

template <typename Part>
Field shareField(const QString& name, double highest, const QString& help, Part part)
{
    return {Group::Figure,
            name,
            "SHARE",
            help,
            [=](const Scene& scene) { return shortest(part(scene)); },
            [=](Scene& scene, const QString& text) {
                bool ok = false;
                const double value = text.toDouble(&ok);
                if (!ok || !(value >= 0 && value <= highest))
                    refuseValue(name, text, "a share from 0 to " + shortest(highest));
                part(scene) = value;
            }};
}

template <typename Part>
Field countField(Group group, const QString& name, int lowest, int highest, const QString& help, Part part)
{
    return {group,
            name,
            "N",
            help,
            [=](const Scene& scene) { return QString::number(part(scene)); },
            [=](Scene& scene, const QString& text) { part(scene) = parseCount(name, text, lowest, highest); }};
}

QString inputSizeText(const Scene& scene)
{
    const auto [size, keepShape] = scene.run.inputSize;
    if (size == Size())
        return keepShape ? "photo" : "auto";
    const QString width = QString::number(size.width);
    return (keepShape ? "photo:" : "") +
           (size.width == size.height ? width : width + 'x' + QString::number(size.height));
}

void setInputSize(Scene& scene, const QString& text)
{
    const QStringList parts = captures(R"(auto|(photo)|(photo:)?([1-9]\d{0,5})(?:[x×]([1-9]\d{0,5}))?)", text);
    if (parts.isEmpty())
        refuseValue("input-size", text, "N or WIDTHxHEIGHT in pixels, or photo or photo:N to keep the photo's shape");
    scene.run.inputSize = {{parts.value(3).toInt(), parts.value(4, parts.value(3)).toInt()},
                           parts[0].startsWith("photo")};
}

QString layerText(const Scene& scene)
{
    const FigureSpec& spec = scene.figure;
    if (spec.layer == 0 && spec.firstLayer == 0)
        return "auto";
    const QString last = spec.layer > 0 ? QString::number(spec.layer) : "last";
    return spec.firstLayer > 0 ? QString::number(spec.firstLayer) + '-' + last : last;
}

// 0 cannot be stored, as it means "the view's choice". This stands in, so that the refusal can name the model's range.
int ordinal(const QString& digits)
{
    return digits.toInt() > 0 ? digits.toInt() : std::numeric_limits<int>::max();
}

void setLayer(Scene& scene, const QString& text)
{
    const QStringList parts = captures(R"(auto|(?:(\d+)-)?(\d+|last))", text);
    if (parts.isEmpty())
        refuseValue("layer", text, "a layer counted from 1, last, or a range such as 5-12");
    scene.figure.firstLayer = parts.value(1).isEmpty() ? 0 : ordinal(parts[1]);
    scene.figure.layer = parts[0] == "auto" ? 0 : parts[2] == "last" ? FigureSpec::lastLayer : ordinal(parts[2]);
}

QString headText(const Scene& scene)
{
    return scene.figure.head == 0 ? "auto" : QString::number(scene.figure.head);
}

void setHead(Scene& scene, const QString& text)
{
    const QStringList parts = captures(R"(auto|\d+)", text);
    if (parts.isEmpty())
        refuseValue("head", text, "a head counted from 1");
    scene.figure.head = parts[0] == "auto" ? 0 : ordinal(parts[0]);
}

QString queryText(const Query& query)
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

void setQuery(const QString& flag, Query& query, const QString& text)
{
    using Kind = Query::Kind;
    if (const auto index = QStringList{"auto", "cls", "dist", "mean"}.indexOf(text.toLower()); index >= 0)
        query = {std::array{Kind::Auto, Kind::ClassToken, Kind::Distillation, Kind::Mean}[index]};
    else if (const QStringList named = captures(R"(reg(\d{1,6}))", text); !named.isEmpty())
        query = {.kind = Kind::Register, .registerIndex = named[1].toInt() - 1};
    else if (const QStringList cell = captures(R"((\d{1,6}) *, *(\d{1,6}))", text); !cell.isEmpty())
        query = {.kind = Kind::Patch, .patch = {cell[1].toInt() - 1, cell[2].toInt() - 1}};
    else if (const QStringList place = captures(R"(@(1|0|0\.\d+),(1|0|0\.\d+))", text); !place.isEmpty())
        query = Query::at({place[1].toDouble(), place[2].toDouble()});
    else
        refuseValue(flag, text, "auto, cls, dist, regN, mean, ROW,COL counted from 1, or @X,Y as shares of the photo");
}

template <typename Part>
Field tokenField(const QString& name, const QString& help, Part part)
{
    return {Group::Figure,
            name,
            "QUERY",
            help,
            [=](const Scene& scene) { return queryText(part(scene)); },
            [=](Scene& scene, const QString& text) { setQuery(name, part(scene), text); }};
}

void setTemperature(Scene& scene, const QString& text)
{
    const double value = text.toDouble();
    if (!(value >= 0.1 && value <= 10))
        refuseValue("temperature", text, "a number from 0.1 to 10");
    scene.figure.temperature = value;
}

std::vector<Field> plainFields()
{
    return {
        textField(Group::Run, "model", "MODEL",
                  "A folder or weight file, a catalog name or a hub id (default: vit-b16).", PART(run.model)),
        {Group::Run, "input-size", "SIZE",
         "N or WxH, a multiple of the patch. photo or photo:N keeps the photo's shape.", inputSizeText, setInputSize},
        textField(Group::Run, "labels", "FILE", "Your own class names, one a line.", PART(run.labels)),
        textField(Group::Run, "classes", "FILE", "Classes that “vitrine teach” wrote, in place of the model's own.",
                  PART(run.classes)),

        textField(Group::Figure, "view", "VIEW", "What to draw (default: what suits the model).", PART(figure.view)),
        {Group::Figure, "layer", "LAYER", "N, last or A-B. For rollout, N means 1-N.", layerText, setLayer},
        {Group::Figure, "head", "N", "The head. Without it, attention fuses all heads.", headText, setHead},
        choiceField(Group::Figure, "fusion", {"mean", "max", "min"}, "How heads are fused.", PART(figure.fusion)),
        shareField("discard", 1, "The share of weakest links that rollout drops.", PART(figure.discard)),
        tokenField("query", "auto, cls, dist, regN, mean, ROW,COL or @X,Y.", PART(figure.query)),
        tokenField("key", "The patch that the tour works through as key B.", PART(figure.key)),
        {Group::Figure, "temperature", "T", "Divides the logits in the tour's last step (default: 1).",
         [](const Scene& scene) { return shortest(scene.figure.temperature); }, setTemperature},
        shareField("apart", 1, "How far the tour's patches have moved into a sequence (default: 1).",
                   PART(figure.apart)),
        {Group::Figure, "with-photo", "IMAGE", "Another photo to average over. Repeatable.",
         [](const Scene& scene) { return scene.figure.otherPhotos.join('\n'); },
         [](Scene& scene, const QString& text) { scene.figure.otherPhotos = valuesOf(text); }, true},
        choiceField(Group::Figure, "direction", {"looks-at", "attended-by"}, "The query's row, or its column.",
                    PART(figure.direction)),
        choiceField(Group::Figure, "look", {"auto", "heat", "spotlight", "raw"}, "How a map is painted.",
                    PART(figure.look)),
        choiceField(Group::Figure, "scratch", {"auto", "show", "hide"}, "What to do with scratch patches.",
                    PART(figure.scratch)),
        choiceField(Group::Figure, "colormap", {"inferno", "magma", "viridis", "cividis", "turbo", "grey"},
                    "The colours of a map.", PART(figure.colourMap)),
        shareField("opacity", 1, "Of the map; 0 gives back the photo (default: 0.6).", PART(figure.opacity)),
        switchField(Group::Figure, "insert", "Test a map by inserting its patches, not deleting them.",
                    PART(figure.inserts)),
        switchField(Group::Figure, "grid", "Draw the patch grid.", PART(figure.grid)),
        switchField(Group::Figure, "shared-scale", "One colour scale for all heads.", PART(figure.sharedScale)),
        shareField("outline", 1, "Outline the fewest patches that hold this share of the map.", PART(figure.outline)),
        textField(Group::Figure, "compare-model", "MODEL", "Show a second model beside the first.", PART(compareModel)),
        textField(Group::Figure, "compare-photo", "IMAGE", "Show a second photo beside the first.", PART(comparePhoto)),

        choiceField(Group::Sheet, "size", {"16:9", "4:3", "column", "photo"},
                    "A slide, a paper's column or the photo's own size.", PART(sheet.paper)),
        countField(Group::Sheet, "width", 64, maximumExportSide, "The figure's width in pixels.", PART(sheet.width)),
        choiceField(Group::Sheet, "background", {"light", "dark", "transparent"}, "Behind the figure.",
                    PART(sheet.background)),
        textField(Group::Sheet, "title", "TEXT", "Your own title.", PART(sheet.title)),
        textField(Group::Sheet, "caption", "TEXT", "Your own caption.", PART(sheet.caption)),
        switchField(Group::Sheet, "no-title", "Leave out the title.", PART(sheet.hasTitle)),
        switchField(Group::Sheet, "no-caption", "Leave out the caption.", PART(sheet.hasCaption)),
        switchField(Group::Sheet, "no-colorbar", "Leave out the colour bar.", PART(sheet.hasColourBar)),
        switchField(Group::Sheet, "no-predictions", "Leave out the predictions.", PART(sheet.hasPredictions)),
        countField(Group::Sheet, "top", 1, 20, "How many predictions, as far as they fit (default: 5).",
                   PART(sheet.top)),
        switchField(Group::Sheet, "bare", "The overlay alone, at the photo's own size.", PART(sheet.bare)),
    };
}

#undef PART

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

const std::vector<Field>& fields()
{
    static const std::vector<Field> table = [] {
        std::vector<Field> all;
        for (const std::vector<Field>& part : {plainFields(), experimentFields(), classFields()})
            all.insert(all.end(), part.begin(), part.end());
        std::ranges::stable_sort(all, {}, &Field::group);
        return all;
    }();
    return table;
}

const Field& field(const QString& name)
{
    const auto found = std::ranges::find(fields(), name, &Field::name);
    if (found == fields().end())
        throw makeError(Error::Code::Usage, name, "There is no such setting.");
    return *found;
}

int parseCount(const QString& flag, const QString& text, int lowest, int highest)
{
    bool ok = false;
    const int value = text.toInt(&ok);
    if (!ok || value < lowest || value > highest)
        refuseValue(flag, text, QString("a whole number from %1 to %2").arg(lowest).arg(highest));
    return value;
}

} // namespace vitrine

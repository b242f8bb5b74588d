#include "core/model/Cost.h"
#include "gui/draw/Chart.h"
#include "gui/views/View.h"

#include <cmath>
#include <limits>

namespace vitrine {
namespace {

constexpr int cardFacts = 8;

struct CardColumn {
    QString name;
    std::array<double, cardFacts> facts;
};

CardColumn cardColumn(const QString& name, const ModelShape& shape, Size input, double parameters)
{
    const int tokens = (input.width / shape.patchSize) * (input.height / shape.patchSize) + shape.prefix.count();
    return {name,
            {double(shape.layers), double(shape.width), double(shape.mlpSize), double(shape.heads),
             double(shape.patchSize), double(tokens), forwardFlops(shape, input), parameters}};
}

/// The loaded model, then table 1 of Dosovitskiy et al. 2021, as B/16, L/16 and H/14 on 224 pixels and 1,000 classes.
std::array<CardColumn, 4> cardColumns(const ViewInput& input)
{
    const auto published = [](const QString& name, int layers, int width, int heads, int patch, double parameters) {
        return cardColumn(name,
                          {.layers = layers,
                           .width = width,
                           .mlpSize = 4 * width,
                           .heads = heads,
                           .patchSize = patch,
                           .classes = 1000},
                          {224, 224}, parameters);
    };
    const ModelShape& shape = input.run->shape();
    return {cardColumn(input.run->model->title, shape, input.geometry().input, double(shape.parameters.total())),
            published("Base", 12, 768, 12, 16, 86e6), published("Large", 24, 1024, 16, 16, 307e6),
            published("Huge", 32, 1280, 16, 14, 632e6)};
}

/// "86.6M", "35.1G"
QString magnitudeText(double count)
{
    int steps = 0;
    for (; count >= 999.5 && steps < 4; ++steps)
        count /= 1000;
    return QString::number(count, 'g', 3) + QStringList{"", "k", "M", "G", "T"}[steps];
}

void addCardHotspot(const Pane& pane, const QRectF& row, const QString& heading, double count, const QString& note)
{
    const Hover hover{
        .anchor = {row.right() - 1, row.top(), 1, row.height()},
        .heading = heading,
        .value = countText(qint64(count)),
        .note = note,
        .marks = [row, colour = withAlpha(pane.colours.text, 0.07)](Figure& overlay) { overlay.box(row, 4, colour); }};
    pane.figure.group().hotspots.push_back({row, [hover](QPointF) { return Hover(hover); }});
}

void drawCardTable(const Pane& pane, const QRectF& area)
{
    Figure& figure = pane.figure;
    const ModelShape& shape = pane.input.run->shape();
    const InputGeometry& geometry = pane.input.geometry();
    const auto columns = cardColumns(pane.input);
    const QStringList names{"Layers", "Width", "MLP size", "Heads", "Patch", "Tokens", "Operations", "Parameters"};
    const QStringList notes{"blocks of attention and an MLP",
                            "numbers in each token",
                            shape.gatedMlp ? "hidden units, each with a gate" : "hidden units in each MLP",
                            QString("in each layer, each %1 wide").arg(shape.headWidth()),
                            shape.hasStem ? "pixels from one token to the next" : "pixels along a patch's side",
                            QString("%1 × %2 patches").arg(geometry.grid().rows).arg(geometry.grid().columns) +
                                (geometry.prefix.count() > 0 ? " and " + prefixName(geometry.prefix) : ""),
                            shape.hasStem ? "for one photo, without the CNN stem"
                                          : "for one photo; a multiply-add is two",
                            "learned numbers"};

    const double pitch = area.height() / (cardFacts + 1);
    const int size = pitch >= 34 && area.width() >= 440 ? 16 : 13;
    const double nameWidth = 6.0 * size;
    const double unit = (area.width() - nameWidth) / 5;
    const auto xOf = [&](int column) { return area.left() + nameWidth + unit * (column == 0 ? 1 : column + 1.5); };
    figure.box({area.left() + nameWidth, area.top(), 2 * unit, area.height()}, 6, pane.colours.tint);
    for (int row = -1; row < cardFacts; ++row) {
        const QRectF rect(area.left(), area.top() + (row + 1) * pitch, area.width(), pitch);
        const double y = rect.center().y();
        for (int column = 0; column < 4; ++column) {
            const auto& [name, facts] = columns[column];
            const QString text = row < 0 ? name : row < 6 ? countText(qint64(facts[row])) : magnitudeText(facts[row]);
            figure.text({xOf(column), y}, text, column == 0 || row < 0 ? pane.strong(size) : pane.muted(size),
                        Align::Centre, column == 0 ? 2 * unit - 4 : unit);
        }
        if (row < 0)
            continue;
        if (pitch >= 22 || row == 0)
            figure.line({rect.left(), std::round(rect.top()) + 0.5}, {rect.right(), std::round(rect.top()) + 0.5},
                        pane.colours.line);
        figure.text({rect.left(), y}, names[row], pane.plain(size));
        addCardHotspot(pane, rect, names[row], columns[0].facts[row], notes[row]);
    }
}

const QStringList stageFactNames{"Layers", "Rows", "Columns", "Width", "MLP size", "Heads", "Window"};

/// A ResNet has only the first four facts.
RawValues stageFactsOf(const ViewInput& input)
{
    const ModelShape& shape = input.run->shape();
    const int count = shape.hasAttention() ? int(stageFactNames.size()) : 4;
    RawValues raw{{"stage", "fact"}, {int(shape.stages.size()), count}};
    for (const Stage& stage : shape.stages) {
        const Grid grid = input.geometry().withPatchSize(stage.stride).grid();
        const std::array facts{stage.layers,  grid.rows,   grid.columns, stage.width,
                               stage.mlpSize, stage.heads, stage.window};
        std::transform(facts.begin(), facts.begin() + count, std::back_inserter(raw.values),
                       [](int fact) { return float(fact); });
    }
    return raw;
}

void drawStageTable(const Pane& pane, const QRectF& area)
{
    const RawValues facts = stageFactsOf(pane.input);
    const ModelShape& shape = pane.input.run->shape();
    const int rows = facts.shape[1];
    const double pitch = area.height() / (rows + 2);
    const int size = pitch >= 34 && area.width() >= 440 ? 16 : 13;
    const double unit = (area.width() - 6.0 * size) / facts.shape[0];
    const auto middleOf = [&](int row) { return area.top() + (row + 1.5) * pitch; };
    for (int row = -1; row <= rows; ++row) {
        for (int stage = 0; stage < facts.shape[0] && row < rows; ++stage)
            pane.figure.text({area.left() + 6.0 * size + (stage + 0.5) * unit, middleOf(row)},
                             row < 0 ? QString("Stage %1").arg(stage + 1)
                                     : countText(qint64(facts.values[stage * rows + row])),
                             pane.strong(size), Align::Centre, unit);
        if (const double y = std::round(middleOf(row) - pitch / 2) + 0.5; row >= 0)
            pane.figure.line({area.left(), y}, {area.right(), y}, pane.colours.line);
        pane.figure.text({area.left(), middleOf(row)}, row >= 0 && row < rows ? stageFactNames[row] : "",
                         pane.plain(size));
    }
    pane.figure.text({area.left(), middleOf(rows)},
                     magnitudeText(double(shape.parameters.total())) + " parameters, and " +
                         magnitudeText(forwardFlops(shape, pane.input.geometry().input)) + " operations a photo",
                     pane.plain(size), Align::Left, area.width());
}

std::array<std::int64_t, 5> parameterParts(const ModelShape& shape)
{
    const ModelShape::Parameters& parts = shape.parameters;
    return {parts.embedding, parts.attention, parts.mlp, parts.norms, parts.head};
}

void drawParameterBars(const Pane& pane, const QRectF& area)
{
    Figure& figure = pane.figure;
    const ModelShape& shape = pane.input.run->shape();
    const auto parts = parameterParts(shape);
    const QStringList names = shape.hasAttention()
                                  ? QStringList{"Embedding", "Attention", "MLPs", "LayerNorms", "Classifier"}
                                  : QStringList{"First filters", "Attention", "Blocks", "BatchNorms", "Classifier"};
    QStringList notes{
        shape.hasStages() ? "the patch filters, and the merging between stages"
        : shape.isRotary  ? "the patch filters and " + prefixName(shape.prefix) + "; rotary positions have no weights"
        : shape.hasStem   ? "the CNN stem, the projection and the positions"
        : shape.prefix.count() > 0 ? "the patch filters, the positions and " + prefixName(shape.prefix)
                                   : "the patch filters and the positions",
        "queries, keys, values and output projections", "widening and narrowing, in every layer",
        "LayerNorms, and any LayerScale",
        shape.takesWords() && (shape.classes == 0 || pane.input.run->model->words)
            ? "the cosine's scale, and its bias or the projection before it"
        : shape.classes > 0 ? "the classification head, for " + countText(shape.classes, "class", "classes")
                            : "this model has no classes"};
    if (!shape.hasAttention())
        notes = {"the 7 × 7 convolution", "a ResNet has none", "the convolutions of the residual blocks",
                 "a gain and a bias for each channel", notes.back()};

    const double pitch = area.height() / double(parts.size() + 1);
    const bool stacks = pitch >= 44; // The bar stands under its name, not beside it.
    const int size = stacks ? 16 : 13;
    figure.text({area.left(), area.top() + std::min(pitch, area.height() / (stacks ? cardFacts + 1 : 1)) / 2},
                "Where the parameters sit", pane.strong(size), Align::Left, area.width());
    for (int i = 0; i < int(parts.size()); ++i) {
        const QRectF row(area.left(), area.top() + (i + 1) * pitch, area.width(), pitch);
        const double share = double(parts[i]) / double(shape.parameters.total());
        const double y = row.center().y() - (stacks ? 14 : 0);
        figure.text({row.left(), y}, names[i], pane.plain(size));
        figure.text({row.right() - 4.4 * size, y}, parts[i] > 0 ? magnitudeText(double(parts[i])) : "none",
                    pane.strong(size), Align::Right);
        if (parts[i] > 0)
            figure.text({row.right(), y}, share < 1e-4 ? "<0.01%" : shareText(share), pane.muted(size), Align::Right);
        const QRectF track =
            stacks ? QRectF(row.left(), y + 16, row.width(), 12) : QRectF(row.left() + 86, y - 4, row.width() - 196, 8);
        figure.box(track, 3, pane.colours.field);
        if (parts[i] > 0)
            figure.box({track.topLeft(), QSizeF(std::max(2.0, share * track.width()), track.height())}, 3,
                       pane.colours.accent);
        addCardHotspot(pane, row, names[i], double(parts[i]), notes[i]);
    }
}

class ModelCardView : public View {
public:
    ModelCardView()
        : View({.name = "card",
                .label = "Model card",
                .page = Page::Model,
                .showsWeights = true,
                .needs = Needs::Nothing})
    {
    }

    Caption caption(const ViewInput& input) const override
    {
        if (input.run->shape().hasStages())
            return {"Model card", "stage by stage",
                    "From each stage to the next, the grid is half as fine and each place holds more numbers. A "
                    "multiply-add "
                    "counts as two operations.",
                    "Size does not say how well a model was trained."};
        return {"Model card", "beside the paper's three sizes",
                QString("The paper's models are ViT-B/16, L/16 and H/14 at 224 × 224 pixels. Operations are for one "
                        "photo, with a multiply-add as two%1.")
                    .arg(input.run->shape().hasStem ? ", and leave out the CNN stem" : ""),
                "Size does not say how well a model was trained."};
    }

    void draw(const Pane& pane, const QRectF& area) const override
    {
        const bool wide = area.width() >= 700 && area.width() > area.height();
        const double margin = wide ? 20 : 10;
        QRectF table = area;
        QRectF bars = area;
        if (wide) {
            table.setWidth(std::round(0.6 * area.width()));
            bars.setLeft(table.right() + 16);
        } else {
            table.setHeight(std::round(0.6 * (area.height() - 48)) + 20);
            bars.setTop(table.bottom() + 8);
        }
        (pane.input.run->shape().hasStages() ? drawStageTable : drawCardTable)(pane, drawCard(pane, table, margin));
        drawParameterBars(pane, drawCard(pane, bars, margin));
    }

    double heightFor(const ViewInput&, double) const override { return 48 + 15 * 25; }

    RawValues values(const ViewInput& input) const override
    {
        if (input.run->shape().hasStages())
            return stageFactsOf(input);
        const auto parts = parameterParts(input.run->shape());
        RawValues raw{{"model", "fact"}, {4, cardFacts + int(parts.size())}};
        for (const CardColumn& column : cardColumns(input)) {
            const bool isOwn = raw.values.empty();
            for (const double fact : column.facts)
                raw.values.push_back(float(fact));
            for (const std::int64_t part : parts)
                raw.values.push_back(isOwn ? float(part) : std::numeric_limits<float>::quiet_NaN());
        }
        return raw;
    }
};

} // namespace

const View& modelCardView()
{
    static const ModelCardView view;
    return view;
}

} // namespace vitrine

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
    const QStringList names{"Embedding", "Attention", "MLPs", "LayerNorms", "Classifier"};
    const QStringList notes{
        shape.isRotary  ? "the patch filters and " + prefixName(shape.prefix) + "; rotary positions have no weights"
        : shape.hasStem ? "the CNN stem, the projection and the positions"
        : shape.prefix.count() > 0 ? "the patch filters, the positions and " + prefixName(shape.prefix)
                                   : "the patch filters and the positions",
        "queries, keys, values and output projections", "widening and narrowing, in every layer",
        "LayerNorms, and any LayerScale",
        shape.takesWords() && (shape.classes == 0 || pane.input.run->model->words)
            ? "the cosine's scale, and its bias or the projection before it"
        : shape.classes > 0 ? "the classification head, for " + countText(shape.classes, "class", "classes")
                            : "this model has no classes"};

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
    ModelCardView() : View({.name = "card", .label = "Model card", .page = Page::Model, .showsWeights = true}) {}

    Caption caption(const ViewInput& input) const override
    {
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
        drawCardTable(pane, drawCard(pane, table, margin));
        drawParameterBars(pane, drawCard(pane, bars, margin));
    }

    double heightFor(const ViewInput&, double) const override { return 48 + 15 * 25; }

    RawValues values(const ViewInput& input) const override
    {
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

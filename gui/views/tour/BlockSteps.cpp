// Steps 4 and 6: LayerNorm, the paper's equation 3, and the whole encoder.

#include "core/kernels/Operations.h"
#include "gui/views/tour/Working.h"

namespace vitrine::tour {
namespace {

void workNorm(Step& step, const ViewInput& input, const LayerNorm& norm, const Matrix& before, const Matrix& after)
{
    const int token = input.at.token;
    const Vector x = before.row(token);
    const Vector normed = after.row(token);
    step.table.head = tokenRow(input, token);
    step.table.terms = normTerms("after");
    step.table.terms.insert(step.table.terms.begin(), {"", "before"});
    const std::vector<int> worked = telling(x);
    for (const int index : worked) {
        std::vector<double> values = normValues(norm, x, normed, index);
        values.insert(values.begin(), x[index]);
        step.table.rows.push_back(numberRow(step.table.rows.size(), index, values));
    }
    step.script.define("mean", numberText(step.table.rows[0].values[1]));
    step.script.define("deviation", numberText(step.table.rows[0].values[2]));
    step.result = numbersOf(normed);
    step.columns = {photoColumn({token}), vectorColumn(numbersOf(x), worked), vectorColumn(step.result, worked)};
}

Vector activated(Activation activation, const Vector& x)
{
    Matrix y(1, x.size());
    activate(activation, x, y);
    return y;
}

/// The activation's curve, through the worked units.
Column curveColumn(Activation activation, const QPolygonF& units)
{
    return {[=](const Pane& pane, const QRectF& rect) {
        const QRectF span = units.boundingRect();
        Axis across = Axis::covering(std::min(span.left(), -3.0), std::max(span.right(), 2.0));
        across.ticks = roundTicks(across.from, across.to, 6);
        const Vector x = Vector::LinSpaced(160, float(across.from), float(across.to));
        const Vector y = activated(activation, x);
        const Chart chart = Chart::draw(pane, drawCard(pane, rect, 10).adjusted(0, 16, -4, 4), across,
                                        Axis::covering(-0.1 * y.maxCoeff() - 0.3, y.maxCoeff()));
        QPolygonF curve;
        for (int i = 0; i < x.size(); ++i)
            curve << QPointF(x[i], y[i]);
        chart.line(pane.figure, curve, pane.colours.accent, 2.5);
        drawPointers(pane, chart, units);
    }};
}

/// The token after each layer, one below the other.
Column historyColumn(int token)
{
    return {[=](const Pane& pane, const QRectF& rect) {
        const Trace& trace = pane.input.trace();
        QRectF line = drawCard(pane, rect, 8);
        line.setHeight(line.height() / (trace.layers() + 1));
        const int chosen = pane.input.at.layer + 1;
        const int stride = int(std::ceil(13 / line.height()));
        for (int layer = 0; layer <= trace.layers(); ++layer, line.moveTop(line.bottom())) {
            if (layer == chosen)
                pane.figure.box(line, 3, pane.colours.tint);
            if (layer % stride == chosen % stride)
                pane.figure.text({line.left() + 20, line.center().y()}, QString::number(layer),
                                 layer == chosen ? pane.strong() : pane.muted(), Align::Right);
            // A few numbers are far larger than the rest, so only the first are drawn, at a size that shows them.
            const Vector first =
                trace.hidden(layer).row(token).head(std::min<Eigen::Index>(64, trace.hidden(0).cols()));
            drawStrip(pane.figure, line.adjusted(28, 0.5, -4, -0.5), numbersOf(first),
                      layer == chosen ? pane.colours.accent : pane.colours.muted);
            if (layer > 0)
                pane.figure.group().hotspots.push_back(
                    {line, {}, [=](Scene& scene, QPointF) { scene.figure.layer = layer; }});
        }
    }};
}

double cosine(const Vector& a, const Vector& b)
{
    return a.dot(b) / std::max(1e-30F, a.norm() * b.norm());
}

/// The token's similarity to its first and to its last state, layer by layer.
Column driftColumn(int token)
{
    return {[=](const Pane& pane, const QRectF& rect) {
        const Trace& trace = pane.input.trace();
        const QRectF inside = drawCard(pane, rect, 10);
        std::array<QPolygonF, 2> curves;
        for (int layer = 0; layer <= trace.layers(); ++layer)
            for (const int end : {0, 1})
                curves[end] << QPointF(
                    layer, cosine(trace.hidden(layer).row(token), trace.hidden(end * trace.layers()).row(token)));
        const double lowest = std::min({0.0, curves[0].boundingRect().top(), curves[1].boundingRect().top()});
        const Chart chart = Chart::draw(pane, inside.adjusted(0, 14, 0, 4), Axis::counting(0, trace.layers()),
                                        Axis::covering(lowest, 1));
        const int chosen = pane.input.at.layer + 1;
        for (const int end : {0, 1}) {
            const QColor colour = end == 0 ? pane.colours.muted : pane.colours.accent;
            chart.line(pane.figure, curves[end], colour, 2, end == 0);
            chart.dots(pane.figure, {curves[end][chosen]}, 4.5, colour, pane.colours.panel);
            pane.figure.text({end == 0 ? chart.rect.left() : chart.rect.right(), inside.top() + 6},
                             end == 0 ? "with the first" : "with the last", {13, colour, QFont::Medium},
                             end == 0 ? Align::Left : Align::Right);
        }
    }};
}

} // namespace

void fillAttentionNorm(Step& step, const ViewInput& input)
{
    const auto values = blockOf(input);
    workNorm(step, input, input.run->model->model->blocks[input.at.layer].attentionNorm, values->input, values->normed);
}

void fillMlpNorm(Step& step, const ViewInput& input)
{
    const auto values = blockOf(input);
    workNorm(step, input, input.run->model->model->blocks[input.at.layer].mlpNorm, values->afterAttention,
             values->mlpInput);
}

void fillWiden(Step& step, const ViewInput& input)
{
    const auto values = blockOf(input);
    const Model& model = *input.run->model->model;
    const Vector& bias = model.blocks[input.at.layer].widen.bias();
    const int token = input.at.token;
    const int size = model.shape.mlpSize;
    const Vector widened = values->widened.row(token).head(size);
    const Vector bent = activated(model.activation, widened);

    // The highest unit, the one deepest in GELU's dip, and the first of the lowest quarter.
    const std::vector<int> order = ranking(numbersOf(widened));
    std::vector<int> worked{order[0], 0, order[order.size() * 3 / 4]};
    (widened.array() + 0.75F).abs().minCoeff(&worked[1]);

    step.table.head = tokenRow(input, token, values->mlpInput.row(token));
    step.table.terms = {{"", "$*x *W_1$"}, {"+", "bias"}, {"=", "$h$"}, {"→", step.script["activated"]}};
    if (model.shape.gatedMlp)
        step.table.terms.insert(step.table.terms.end(), {{"×", "gate $g$"}, {"=", "$a$"}});
    QPolygonF units;
    for (const int index : worked) {
        WorkedTable::Row row =
            numberRow(units.size(), index, {widened[index] - bias[index], bias[index], widened[index], bent[index]});
        row.label = "Unit " + countText(index + 1);
        row.leadsTo = [=, layer = input.at.layer, query = queryFor(input.geometry(), token)](Scene& scene) {
            scene.figure.view = neuronsView().name();
            scene.figure.layer = layer + 1;
            scene.figure.query = query;
            scene.figure.unit = index + 1;
        };
        if (model.shape.gatedMlp)
            row.values.insert(row.values.end(),
                              {values->widened(token, size + index), values->activated(token, index)});
        step.table.rows.push_back(row);
        units << QPointF(widened[index], bent[index]);
    }
    step.script.define("active", countText((widened.array() > 0).count()));
    step.columns = {photoColumn({token}), vectorColumn(numbersOf(widened), worked, "Unit"),
                    curveColumn(model.activation, units)};
    step.result = numbersOf(values->activated.row(token));
}

void fillNarrow(Step& step, const ViewInput& input)
{
    const auto values = blockOf(input);
    const Block& block = input.run->model->model->blocks[input.at.layer];
    const int token = input.at.token;
    const Vector units = values->activated.row(token);
    int strongest = 0;
    units.cwiseAbs().maxCoeff(&strongest);
    step.script.define("unit", countText(strongest + 1));
    step.table.head = tokenRow(input, token, units);
    step.columns = {vectorColumn(numbersOf(units), {}, "Unit")};
    workReturn(step, {block.narrow, block.mlpScale, units, values->afterAttention.row(token), values->output.row(token),
                      strongest, 1});
}

void fillLayers(Step& step, const ViewInput& input)
{
    const Trace& trace = input.trace();
    const int token = input.at.token;
    step.table.head = tokenRow(input, token);
    step.table.terms = {
        {"", "first number of $*z_{ℓ−1}$"}, {"+", "what the layer adds"}, {"=", "first number of $*z_ℓ$"}};
    const int first = std::max(0, std::min(input.at.layer - 1, trace.layers() - 3));
    for (int layer = first; layer < std::min(first + 3, trace.layers()); ++layer) {
        const double before = trace.hidden(layer)(token, 0);
        const double after = trace.hidden(layer + 1)(token, 0);
        step.table.rows.push_back(
            {.label = "Layer " + countText(layer + 1), .values = {before, after - before, after}});
    }
    step.columns = {photoColumn({token}), historyColumn(token), driftColumn(token)};
    step.result = numbersOf(trace.hidden(input.at.layer + 1).row(token));
}

} // namespace vitrine::tour

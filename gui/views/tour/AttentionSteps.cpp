// Step 5: the paper's equations 5 to 8, and 2.

#include "core/analysis/TokenRow.h"
#include "gui/views/tour/Working.h"

#include <set>

namespace vitrine::tour {
namespace {

bool touches(Patch a, Patch b)
{
    return std::max(std::abs(a.row - b.row), std::abs(a.column - b.column)) <= 1;
}

/// One query in one head.
struct Asking {
    int token = 0;
    Vector products; ///< [T] q·k
    Vector weights;  ///< [T]
    Marked marked;

    explicit Asking(const ViewInput& input) : token(input.at.token)
    {
        const Trace& trace = input.trace();
        const HeadId head = input.at.headId();
        products = trace.queries(head).row(token) * trace.keys(head).transpose();
        weights = trace.attentionRow(head, token);

        // The first is the best match that does not touch the query, and the third the worst.
        const InputGeometry& geometry = input.geometry();
        const Grid grid = geometry.grid();
        const int extra = geometry.prefix.count();
        const std::vector<int> order = ranking(numbersOf(products.tail(grid.count())));
        const auto distant = std::ranges::find_if(
            order, [&](int index) { return !input.at.patch || !touches(grid.patch(index), *input.at.patch); });
        marked = {token,
                  {extra + (distant == order.end() ? order.front() : *distant), geometry.token(input.at.key),
                   extra + order.back()}};
    }

    /// The sum of `values` [T] over the worked keys, each counted once.
    double overKeys(const Vector& values) const
    {
        double sum = 0;
        for (const int key : distinctKeys())
            sum += values[key];
        return sum;
    }

    std::set<int> distinctKeys() const { return {marked.keys.begin(), marked.keys.end()}; }
};

Column weightsColumn(const ViewInput& input, const Asking& asking, bool withBadges)
{
    const PatchMap map = toPatchMap(input.geometry(), asking.weights);
    return mapColumn(map, colourScale(map, Look::Auto, ColourMap::Inferno), "weight", asking.marked, withBadges);
}

/// Every head's map. A click selects that head.
Column allHeadsColumn(int token)
{
    return {[=](const Pane& pane, const QRectF& rect) {
        const ViewInput& input = pane.input;
        const int heads = input.run->shape().heads;
        const double aspect = double(input.geometry().input.width) / input.geometry().input.height;
        const double photoAspect = PhotoFrame::aspect(input.geometry(), PhotoFrame::Extent::Seen);
        const auto cellFor = [&](int across) {
            const int lines = (heads + across - 1) / across;
            return QSizeF((rect.width() + 4) / across, (rect.height() + 4) / lines);
        };
        // Any shape from the input's to the photo's will do.
        const auto tileFor = [&](int across) {
            const QSizeF cell = cellFor(across) - QSizeF(4, 4);
            return fitted(
                std::clamp(cell.width() / cell.height(), std::min(aspect, photoAspect), std::max(aspect, photoAspect)),
                {QPointF(), cell});
        };
        int across = 1;
        for (int tried = 2; tried <= heads; ++tried)
            across = tileFor(tried).width() > tileFor(across).width() ? tried : across;

        for (int head = 0; head < heads; ++head) {
            const int line = head / across;
            const QRectF tile = tileFor(across).translated(
                (rect.topLeft() + QPointF(head % across * cellFor(across).width(), line * cellFor(across).height()))
                    .toPoint());
            const PatchMap map =
                toPatchMap(input.geometry(), input.trace().attentionRow({input.at.layer, head}, token));
            drawMap(pane, {tile, input.geometry(), PhotoFrame::Extent::Seen}, map,
                    colourScale(map, Look::Auto, ColourMap::Inferno), 4);
            if (head == input.at.head)
                pane.figure.box(tile.adjusted(-2, -2, 2, 2), 6, {}, pane.colours.accent, 2.5);
            if (tile.width() > 36 && tile.height() > 24)
                pane.figure.text(tile.topLeft() + QPointF(4, 10), QString::number(head + 1),
                                 {13, mark::hover, QFont::DemiBold});
            pane.figure.group().hotspots.push_back(
                {tile, {}, [=](Scene& scene, QPointF) { scene.figure.head = head + 1; }});
        }
    }};
}

/// The worked keys' values, one below the other.
Column valuesColumn(const std::vector<Numbers>& values)
{
    return {[=](const Pane& pane, const QRectF& rect) {
        QRectF line = drawCard(pane, rect, 10);
        line.setHeight(line.height() / double(values.size()));
        for (std::size_t i = 0; i < values.size(); ++i, line.moveTop(line.bottom())) {
            drawBadge(pane.figure, {line.left() + 12, line.center().y()}, subscripted(u'v', i), pane.colours.field,
                      pane.colours.text);
            drawStrip(pane.figure, line.adjusted(34, 3, 0, -3), values[i], pane.colours.muted);
        }
    }};
}

} // namespace

Patch bestNearbyKey(const Run& run, const Selection& at)
{
    const Grid grid = run.geometry.grid();
    if (at.patch)
        for (const int index : ranking(numbersOf(run.trace->attentionRow(at.headId(), at.token).tail(grid.count()))))
            if (touches(grid.patch(index), *at.patch) && grid.patch(index) != *at.patch)
                return grid.patch(index);
    return {grid.rows / 2, grid.columns / 2};
}

void fillScores(Step& step, const ViewInput& input)
{
    const Asking asking(input);
    const HeadId head = input.at.headId();
    const float root = std::sqrt(float(input.run->shape().headWidth()));
    const Vector scores = asking.products / root;
    const Exponent exponent(scores);
    exponent.explain(step.script);

    using enum WorkedTable::Format;
    step.table.head = tokenRow(input, asking.token, input.trace().queries(head).row(asking.token), "q");
    step.table.terms = {{"", "$*q · *k$"},   {"÷", "$√{D_h}$", Brief}, {"=", "score $s$"}, {"→", exponent.heading("s")},
                        {"÷", "sum of all"}, {"=", "weight", Percent}};
    for (const int key : asking.marked.keys) {
        WorkedTable::Row row =
            tokenRow(input, key, input.trace().keys(head).row(key), subscripted(u'k', step.table.rows.size()));
        row.values = {asking.products[key],     root,         scores[key],
                      exponent.of(scores[key]), exponent.sum, asking.weights[key]};
        step.table.rows.push_back(row);
    }
    const PrefixTokens& prefix = input.geometry().prefix;
    step.script.define("others", countText(asking.weights.size() - qsizetype(asking.distinctKeys().size())));
    step.script.define("second", step.script[input.spec.key != Query() ? "chosen"
                                             : input.at.patch          ? "nearby"
                                                                       : "middle"]);
    step.script.define("prefix", prefixName(prefix));
    step.script.define("share", percentText(asking.weights.head(prefix.count()).sum()));
    step.table.closing = percentText(asking.weights.cast<double>().sum() - asking.overKeys(asking.weights));

    PatchMap map = toPatchMap(input.geometry(), scores);
    map.kind = PatchMap::Kind::Score;
    const float limit = scores.tail(map.grid.count()).cwiseAbs().maxCoeff();
    step.columns = {
        photoColumn(asking.marked),
        mapColumn(map, {.low = -limit, .high = limit, .colours = ColourMap::Diverging}, "score", asking.marked),
        weightsColumn(input, asking, false)};
    step.lastAlone = weightsColumn(input, asking, true);
    step.result = numbersOf(asking.weights);
}

void fillValues(Step& step, const ViewInput& input)
{
    const auto block = blockOf(input);
    Asking asking(input);
    asking.marked.symbol = u'v';
    const int width = input.run->shape().headWidth();
    const int start = input.at.headId().head * width;
    const auto values = block->qkv.middleCols(2 * input.run->shape().attentionWidth() + start, width); // [T, d]
    const Vector output = block->joinedHeads.row(asking.token).segment(start, width);
    int index = 0;
    output.cwiseAbs().maxCoeff(&index);
    const Vector shares = asking.weights.cwiseProduct(values.col(index).transpose()); // [T]

    step.table.head = tokenRow(input, asking.token, output, "q");
    step.table.terms = {{"", "weight", WorkedTable::Format::Percent},
                        {"×", QString("number %1 of its value $*v$").arg(index + 1)},
                        {"=", "what it adds"}};
    std::vector<Numbers> offered;
    for (const int key : asking.marked.keys) {
        WorkedTable::Row row = tokenRow(input, key, {}, subscripted(u'v', offered.size()));
        row.values = {asking.weights[key], values(key, index), shares[key]};
        step.table.rows.push_back(row);
        offered.push_back(numbersOf(values.row(key)));
    }
    step.script.define("others", countText(shares.size() - qsizetype(asking.distinctKeys().size())));
    step.script.define("j", countText(index + 1));
    step.table.closing = numberText(asking.overKeys(shares)) + "  +  " +
                         numberText(shares.cast<double>().sum() - asking.overKeys(shares)) + "  =  " +
                         numberText(output[index]);
    step.result = numbersOf(output);
    step.columns = {weightsColumn(input, asking, true), valuesColumn(offered), vectorColumn(step.result)};
}

void fillJoin(Step& step, const ViewInput& input)
{
    const auto values = blockOf(input);
    const Block& block = input.run->model->model->blocks[input.at.layer];
    const int token = input.at.token;
    const int width = input.run->shape().headWidth();
    step.table.head = tokenRow(input, token, values->joinedHeads.row(token));
    step.columns = {allHeadsColumn(token)};
    workReturn(step, {block.projection, block.attentionScale, values->joinedHeads.row(token), values->input.row(token),
                      values->afterAttention.row(token), input.at.headId().head * width, width});
}

} // namespace vitrine::tour

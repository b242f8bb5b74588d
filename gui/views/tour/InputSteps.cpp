// Steps 1 to 3: the paper's equation 1.

#include "core/analysis/ModelStatistics.h"
#include "core/model/Rotary.h"
#include "gui/draw/Marks.h"
#include "gui/views/tour/Sequence.h"
#include "gui/views/tour/Working.h"

namespace vitrine::tour {
namespace {

/// The worked filters, large, over as many of the first as fit. `filters` is [D, K].
Column filtersColumn(const std::shared_ptr<const Matrix>& filters, const std::vector<int>& worked)
{
    return {[=](const Pane& pane, const QRectF& rect) {
        const QRectF inside = drawCard(pane, rect, 10);
        const auto draw = [&](int index, const QRectF& tile) {
            const Vector filter = filters->row(index);
            if (pane.input.run->shape().hasStem) // These weigh a CNN's features, which make no picture.
                drawStrip(pane.figure, tile, numbersOf(filter), pane.colours.accent);
            else
                pane.figure.add(Picture{
                    tile,
                    3,
                    {{filterImage(numbersOf(filter), pane.input.geometry().patchSize), tile, Picture::Kind::Blocks}}});
        };
        const double pitch = (inside.width() + 8) / 3;
        const double side = std::floor(std::min(pitch - 8, inside.height()));
        for (std::size_t i = 0; i < worked.size(); ++i) {
            const QRectF tile(std::round(inside.left() + double(i) * pitch), inside.top(), side, side);
            draw(worked[i], tile);
            drawBadge(pane.figure, tile.topLeft() + QPointF(13, 13), letter(i), mark::hover, mark::keyline);
        }
        constexpr int across = 9;
        const double small = (inside.width() + 3) / across;
        const int count = std::min(int(filters->rows()), across * int((inside.height() - side - 5) / small));
        for (int i = 0; i < count; ++i) {
            const int line = i / across;
            draw(i, {inside.left() + i % across * small, inside.top() + side + 8 + line * small, small - 3, small - 3});
        }
    }};
}

/// The photo, with the tokens that have no pixels in front of it.
Column extraTokensColumn(int token)
{
    return {[=](const Pane& pane, const QRectF& rect) {
        const InputGeometry geometry = pane.input.geometry();
        const int extra = geometry.prefix.count();
        const double pitch = std::min(34.0, (rect.height() + 6) / std::max(1, extra));
        for (int i = 0; i < extra && pitch >= 20; ++i) {
            const QRectF tile(rect.left(), rect.top() + i * pitch, 28, pitch - 6);
            drawToken(pane, tile, i);
            if (i == token)
                drawMarker(pane.figure, tile, mark::query);
            const auto hover = [=](QPointF) {
                return Hover{
                    .anchor = tile, .heading = QString("Token %1").arg(i + 1), .value = tokenName(geometry, i)};
            };
            pane.figure.group().hotspots.push_back(
                {tile, hover, [=](Scene& scene, QPointF) { scene.figure.query = queryFor(geometry, i); }});
        }
        photoColumn({token}).draw(pane, rect.adjusted(extra > 0 ? 36 : 0, 0, 0, 0));
    }};
}

/// Step 3 of a model with rotary positions: the fastest and the slowest angle down, and the fastest across.
void fillAngles(Step& step, const ViewInput& input)
{
    const Model& model = *input.run->model->model;
    const Grid grid = input.geometry().grid();
    const int token = input.at.token;
    const int quarter = model.shape.headWidth() / 4;
    const std::optional<Patch> patch = input.run->spec.experiments.noPositions ? std::nullopt : input.at.patch;
    const Vector angles = patch ? Vector(rotaryAngles(model, grid).row(grid.index(*patch))) : Vector::Zero(2 * quarter);
    const double down = patch ? rotaryPlace(patch->row, grid.rows) : 0;
    const double across = patch ? rotaryPlace(patch->column, grid.columns) : 0;

    step.table.head = tokenRow(input, token);
    step.table.terms = {{"", "place"}, {"×", "frequency"}, {"=", "angle"}};
    for (const int j : {0, quarter - 1, quarter}) {
        step.table.rows.push_back(
            {.label = QString("angle %1, by %2").arg(j + 1).arg(j < quarter ? "row" : "column"),
             .values = {j < quarter ? down : across, rotaryFrequency(model, j % quarter), angles[j]}});
    }
    step.result = numbersOf(embeddingOf(input)->tokens.row(token));
    step.columns = {extraTokensColumn(token),
                    mapColumn(positionSimilarity(model, input.geometry(), token),
                              {.low = -1, .high = 1, .colours = ColourMap::Diverging}, "cosine", {token}),
                    vectorColumn(numbersOf(angles), {})};
}

} // namespace

void fillPatches(Step& step, const ViewInput& input)
{
    const InputGeometry& geometry = input.geometry();
    const Recipe& recipe = input.run->model->model->recipe;
    const int token = input.at.token;
    const int index = token - geometry.prefix.count();
    const Patch patch = geometry.grid().patch(index);
    const Vector flattened = embeddingOf(input)->patches.row(index).head(patchLength(*input.run->model->model));
    const int channels = input.run->shape().channels;

    using enum WorkedTable::Format;
    step.table.head = tokenRow(input, token, flattened);
    step.table.terms = {
        {"", "pixel", Brief}, {"÷", "", Brief}, {"−", "fixed shift"}, {"÷", "fixed scale"}, {"=", "model's input"}};
    for (int channel = 0; channel < channels; ++channel) {
        const double value = input.trace().input().pixels(
            channel * geometry.input.height + patch.row * geometry.patchSize, patch.column * geometry.patchSize);
        const double mean = recipe.mean[channel];
        const double deviation = recipe.deviation[channel];
        step.table.rows.push_back(
            {.label = (channels == 1 ? "Grey" : QStringList{"Red", "Green", "Blue"}[channel]) + " of its first pixel",
             .values = {255 * (value * deviation + mean), 255, mean, deviation, value}});
    }
    step.script.define("i", countText(index + 1));
    step.columns = sequenceColumns(token);
    step.result = numbersOf(flattened);
}

void fillEmbedding(Step& step, const ViewInput& input)
{
    const auto model = input.run->model;
    const Linear& projection = model->model->embedding.projection;
    const auto values = embeddingOf(input);
    const auto filters = input.access.require(cacheKey("patch projection", model->key), [=](CacheAccess&) {
        return model->model->embedding.projection.weight();
    });
    const int token = input.at.token;
    const int patch = token - input.geometry().prefix.count();
    const bool hasNorms = model->model->embedding.patchNorm.has_value();
    const Vector x = (hasNorms ? values->normedPatches : values->patches).row(patch).head(patchLength(*model->model));
    const Vector product = hasNorms ? Vector(values->projected.row(patch)) : Vector(values->embeddings.row(token));
    const Vector embedded = values->embeddings.row(token);

    step.script.define("i", countText(patch + 1));
    step.table.head = tokenRow(input, token, x);
    step.table.terms = {{"", "first input"},
                        {"×", "its entry in $*E$"},
                        {"+", "other " + countText(x.size() - 1) + " products"},
                        {"+", "bias"},
                        {"=", "$*x_p *E + *b$"}};
    const std::vector<int> worked =
        telling(product - projection.bias()); // The bias is the same for every patch, so it is left out.
    for (const int index : worked) {
        // Equal planes have equal shares of each weight.
        const Vector filter = filters->row(index).head(x.size()) * float(int(projection.inputs() / x.size()));
        const double rest = x.tail(x.size() - 1).dot(filter.tail(x.size() - 1));
        step.table.rows.push_back(numberRow(step.table.rows.size(), index,
                                            {x[0], filter[0], rest, projection.bias()[index], product[index]}));
    }
    step.columns = {photoColumn({token}), filtersColumn(filters, worked), vectorColumn(numbersOf(product), worked)};
    step.result = numbersOf(embedded);
}

void fillPosition(Step& step, const ViewInput& input)
{
    if (input.run->shape().isRotary)
        return fillAngles(step, input);
    const InputGeometry& geometry = input.geometry();
    const std::optional<LayerNorm>& norm = input.run->model->model->embedding.norm;
    const auto values = embeddingOf(input);
    const int token = input.at.token;

    step.table.head = {.label = "The first number of"};
    step.table.terms = {{"", "token"}, {"+", "position"}};
    for (const auto& term : norm ? normTerms("$*z_0$") : std::vector<WorkedTable::Term>{{"=", "$*z_0$"}})
        step.table.terms.push_back(term);
    const int last = geometry.tokenCount() - 1;
    for (const int shown : {0, token == 0 || token == last ? last / 2 : token, last}) {
        WorkedTable::Row row = tokenRow(input, shown, values->tokens.row(shown));
        row.values = {values->embeddings(shown, 0), values->positions(shown, 0)};
        const Vector sum = values->embeddings.row(shown) + values->positions.row(shown);
        for (const double value : norm ? normValues(*norm, sum, values->tokens.row(shown), 0)
                                       : std::vector<double>{values->tokens(shown, 0)})
            row.values.push_back(value);
        step.table.rows.push_back(row);
    }

    const PatchMap likeness = positionSimilarity(*input.run->model->model, geometry, token);
    step.result = numbersOf(values->tokens.row(token));
    step.columns = {extraTokensColumn(token),
                    mapColumn(likeness, {.low = -1, .high = 1, .colours = ColourMap::Diverging}, "cosine", {token}),
                    sumColumn({{"token", numbersOf(values->embeddings.row(token))},
                               {"$+$ position", numbersOf(values->positions.row(token))},
                               {norm ? "$LN →$ $*z_0$" : "$=$ $*z_0$", step.result}})};
}

} // namespace vitrine::tour

// Steps 7 and 8 in CLIP and SigLIP: the pooling head, the text encoder and the cosine.

#include "core/model/Trace.h"
#include "gui/draw/Card.h"
#include "gui/engine/models/Words.h"
#include "gui/views/Analyses.h"
#include "gui/views/tour/Working.h"

#include <cmath>

namespace vitrine::tour {
namespace {

struct PoolingValues {
    AttentionPool::Steps steps;

    std::size_t bytes() const { return totalBytes(steps.keys, steps.values, steps.attention); }
};

std::shared_ptr<const PoolingValues> poolingValuesOf(const ViewInput& input)
{
    return input.access.require(cacheKey("pooling values", input.run->key), [run = input.run](CacheAccess&) {
        const Readout& readout = run->model->model->readout;
        const ConstMatrixRef last = run->trace->hidden(run->shape().layers);
        Matrix tokens = last.bottomRows(last.rows() - readout.firstPooledToken);
        if (readout.tokenNorm)
            readout.tokenNorm->apply(tokens, tokens);
        return PoolingValues{readout.attentionPool->apply(tokens)};
    });
}

/// A plate for each token, with its id under it, in as many lines as fit.
Column tokensColumn(const TokenizedText& text, const QString& sentence)
{
    const auto draw = [=](const Pane& pane, const QRectF& rect) {
        const QRectF inside = drawCard(pane, rect, 12);
        const bool isRoomy = inside.height() >= 150 && inside.width() >= 380 && text.pieces.size() <= 16;
        const TextStyle style = pane.plain(isRoomy ? 20 : 14, QFont::Medium);
        const TextStyle small = pane.muted(isRoomy ? 14 : 12);
        const double plate = style.size + 14;
        const double pitch = plate + small.size + 16;

        QStringList labels;
        QStringList notes;
        for (std::size_t i = 0; i < text.pieces.size(); ++i) {
            labels << QString::fromStdString(text.pieces[i]).replace(' ', u'·');
            notes << QString::number(text.ids[i]);
        }
        if (const auto padding = qint64(text.ids.size() - text.pieces.size()); padding > 0) {
            labels << "padding";
            notes << "× " + countText(padding);
        }

        std::vector<QRectF> plates;
        QPointF at;
        for (qsizetype i = 0; i < labels.size(); ++i) {
            const double width = std::min(
                inside.width(), std::ceil(std::max(textWidth(labels[i], style), textWidth(notes[i], small))) + 16);
            if (at.x() + width > inside.width())
                at = {0, at.y() + pitch};
            if (at.y() > 0 && at.y() + pitch + 30 > inside.height())
                break;
            plates.emplace_back(at, QSizeF(width, plate));
            at.rx() += width + 6;
        }

        const double heading = inside.height() >= pitch + 30 ? style.size + 16 : 0;
        const double top = std::round(inside.center().y() - (heading + plates.back().top() + pitch - 8) / 2);
        const auto left = labels.size() - std::ssize(plates);
        if (heading > 0)
            pane.figure.text({inside.left(), top + 8},
                             (left > 0 ? "The first " + countText(std::ssize(plates)) + " tokens of “" : QString("“")) +
                                 isolated(sentence) + "”",
                             pane.muted(isRoomy ? 16 : 13), Align::Left, inside.width());
        for (std::size_t i = 0; i < plates.size(); ++i) {
            const QRectF box = plates[i].translated(inside.left(), top + heading);
            pane.figure.box(box, 6, i < text.pieces.size() ? pane.colours.tint : pane.colours.field);
            pane.figure.text(box.center(), labels[qsizetype(i)], style, Align::Centre, box.width());
            pane.figure.text({box.center().x(), box.bottom() + 4 + small.size / 2.0}, notes[qsizetype(i)], small,
                             Align::Centre);
        }
    };
    return {.draw = draw, .span = 2};
}

} // namespace

void fillPooling(Step& step, const ViewInput& input)
{
    const Readout& readout = input.run->model->model->readout;
    const AttentionPool& pool = *readout.attentionPool;
    const auto values = poolingValuesOf(input);
    const int head = input.at.headId().head;
    const int width = int(pool.query.size()) / pool.heads;
    const Vector query = pool.query.segment(head * width, width);
    const Vector products = query * values->steps.keys.middleCols(head * width, width).transpose(); // [T]
    const double root = std::sqrt(double(width));
    const Vector scores = products / root;
    const Vector weights = values->steps.attention.row(head);
    const Exponent exponent(scores);

    using enum WorkedTable::Format;
    step.table.head = {.label = "The query", .vector = numbersOf(query)};
    step.table.terms = {{"", "$*q · *k$"},   {"÷", "$√{D_h}$", Brief}, {"=", "score $s$"}, {"→", exponent.heading("s")},
                        {"÷", "sum of all"}, {"=", "weight", Percent}};
    std::vector<int> keys = ranking(numbersOf(weights));
    keys.resize(std::min<std::size_t>(3, keys.size()));
    double rest = 1;
    for (const int key : keys) {
        WorkedTable::Row row = tokenRow(input, readout.firstPooledToken + key);
        row.values = {products[key], root, scores[key], exponent.of(scores[key]), exponent.sum, weights[key]};
        step.table.rows.push_back(row);
        rest -= weights[key];
    }
    step.table.closing = percentText(rest);
    exponent.explain(step.script);
    step.script.define("others", countText(weights.size() - std::ssize(keys)));

    const PatchMap attention = poolingMap(input.trace(), head);
    const int patches = attention.grid.count();
    const PatchMap matches{attention.grid, numbersOf(scores.tail(patches)), {}, 0, PatchMap::Kind::Score};
    step.columns = {vectorColumn(numbersOf(query)),
                    mapColumn(matches, colourScale(matches, Look::Raw, ColourMap::Inferno), "score", {-1}),
                    mapColumn(attention, colourScale(attention, Look::Auto, ColourMap::Inferno), "weight", {-1})};
    step.result = numbersOf(weights);
}

void fillPooledReadOut(Step& step, const ViewInput& input)
{
    const AttentionPool::Steps& steps = poolingValuesOf(input)->steps;
    const Vector change = steps.output - steps.attended;
    const std::vector<int> worked = telling(steps.output);
    step.table.head = {.label = "All patches together"};
    step.table.terms = {{"", "$*a$"}, {"+", "$MLP(LN(*a))$"}, {"=", step.script["after"]}};
    for (const int index : worked)
        step.table.rows.push_back(
            numberRow(step.table.rows.size(), index, {steps.attended[index], change[index], steps.output[index]}));

    const int layers = input.run->shape().layers;
    PatchMap gathered = poolingMap(input.trace(), Fusion::Mean);
    gathered.hidden = analyses::highNorm(input, 0, layers - 1);
    step.result = numbersOf(input.trace().output().features);
    step.columns = {mapColumn(gathered, colourScale(gathered, Look::Heat, ColourMap::Inferno), "weight", {-1}),
                    vectorColumn(numbersOf(steps.attended), worked), vectorColumn(step.result, worked)};
}

void fillText(Step& step, const ViewInput& input)
{
    const Words& words = *input.run->model->words;
    const int target = input.at.classes[0];
    const EncodedText& text = *words.texts[target];
    step.script.define("pieces", countText(std::ssize(text.tokens.pieces)));
    step.result = text.embedding;
    step.columns = {
        tokensColumn(text.tokens, input.run->spec.prompt.section('\n', 0, 0).replace("{}", words.list[target])),
        vectorColumn(step.result)};
}

void fillCosine(Step& step, const ViewInput& input)
{
    const Run& run = *input.run;
    const WordSpace& space = *run.model->model->readout.wordSpace;
    const Vector image = space.project(input.trace().output().features); // [E]
    const double length = image.cast<double>().norm();
    const auto embeddingOfWord = [&](int index) {
        return Vector(Vector::Map(run.model->words->texts[index]->embedding.data(), image.size()));
    };

    std::vector<int> worked{input.at.classes[0]};
    for (const Prediction& likely : run.predictions(3))
        if (worked.size() < 3 && likely.index != worked[0])
            worked.push_back(likely.index);
    step.table.head = {.label = "Each word's vector"};
    step.table.terms = {{"", "$*e · *t$"},  {"÷", "length of $*e$"}, {"=", "cosine"},
                        {"×", "scale $s$"}, {"+", "bias $b$"},       {"=", "logit $u$"}};
    for (const int index : worked) {
        const double product = image.cast<double>().dot(embeddingOfWord(index).cast<double>());
        step.table.rows.push_back(
            {.badge = letter(step.table.rows.size()),
             .label = run.labels->brief[index],
             .values = {product, length, product / length, space.scale, space.bias, run.logits[index]}});
    }

    const Vector text = embeddingOfWord(worked[0]);
    step.result = numbersOf(image.cwiseProduct(text) / length);
    step.script.define("cosine", numberText(step.table.rows[0].values[2]));
    step.columns = {vectorColumn(numbersOf(image)), vectorColumn(numbersOf(text)), vectorColumn(step.result)};
}

} // namespace vitrine::tour

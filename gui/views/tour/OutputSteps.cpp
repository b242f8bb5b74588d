// Steps 7 and 8: the paper's equation 4, and the head.

#include "gui/engine/models/Explanations.h"
#include "gui/views/parts/Predictions.h"
#include "gui/views/tour/Working.h"

namespace vitrine::tour {
namespace {

/// For a read-out whose last operation is the pooling. `tokens` are those that it pools.
void workPooling(WorkedTable& table, Pooling pooling, const Matrix& tokens, const Vector& y,
                 const std::vector<int>& worked)
{
    using enum WorkedTable::Format;
    if (pooling != Pooling::Max)
        table.terms = {{"", "sum over the tokens"}, {"÷", "tokens", Brief}};
    if (pooling != Pooling::Mean)
        table.terms.push_back({table.terms.empty() ? "" : "+", "largest over the tokens"});
    if (pooling == Pooling::MeanAndMax)
        table.terms.push_back({"÷", "", Brief});
    table.terms.push_back({"=", "$*y$"});
    for (const int index : worked) {
        std::vector<double> values;
        if (pooling != Pooling::Max)
            values = {tokens.col(index).cast<double>().sum(), double(tokens.rows())};
        if (pooling != Pooling::Mean)
            values.push_back(tokens.col(index).maxCoeff());
        if (pooling == Pooling::MeanAndMax)
            values.push_back(2);
        values.push_back(y[index]);
        table.rows.push_back(numberRow(table.rows.size(), index, values));
    }
}

Column likeliestColumn(const std::vector<Prediction>& likeliest)
{
    return {[=](const Pane& pane, const QRectF& rect) {
        const QRectF inside = drawCard(pane, rect, 12);
        std::vector<Prediction> shown = likeliest;
        while (shown.size() > 1 && predictionsHeight(int(shown.size())) > inside.height() + 4)
            shown.pop_back();
        const double top = std::round(inside.center().y() - predictionsHeight(int(shown.size())) / 2) - 2;
        drawPredictions(pane.figure, pane.colours, {inside.left(), top}, inside.width(), shown,
                        pane.input.run->shape().scoring);
    }};
}

} // namespace

void fillReadOut(Step& step, const ViewInput& input)
{
    const Trace& trace = input.trace();
    const Readout& readout = input.run->model->model->readout;
    if (readout.attentionPool)
        return fillPooledReadOut(step, input);
    const ConstMatrixRef last = trace.hidden(trace.layers());
    const Vector& y = trace.output().features;
    const int token = readOutToken(input.run->shape());
    const PatchMap gathered = rolloutOf(input.access, input.run, token, {.lastLayer = trace.layers() - 1});

    // Families differ in whether they pool, and in whether the norm comes before or after that.
    const bool pools = readout.pooling >= Pooling::Mean;
    Readout unnormed = readout;
    (readout.pooledNorm ? unnormed.pooledNorm : unnormed.tokenNorm).reset();
    const Vector before = unnormed.features(last).head(last.cols());
    const std::vector<int> worked = telling(before);
    const std::optional<LayerNorm>& norm = readout.pooledNorm || pools ? readout.pooledNorm : readout.tokenNorm;
    if (norm || !pools) {
        step.table.terms = norm ? normTerms("$*y$") : std::vector<WorkedTable::Term>{{"=", "$*y$"}};
        step.table.terms.insert(step.table.terms.begin(), {"", step.script["before"]});
        for (const int index : worked) {
            std::vector<double> values = norm ? normValues(*norm, before, y, index) : std::vector<double>{y[index]};
            values.insert(values.begin(), before[index]);
            step.table.rows.push_back(numberRow(step.table.rows.size(), index, values));
        }
    } else {
        Matrix tokens = last.bottomRows(last.rows() - readout.firstPooledToken);
        if (readout.tokenNorm)
            readout.tokenNorm->apply(tokens, tokens);
        workPooling(step.table, readout.pooling, tokens, y, worked);
    }

    step.table.head = pools ? WorkedTable::Row{.label = "All patches together"} : tokenRow(input, 0);

    step.result = numbersOf(y);
    step.columns = {mapColumn(gathered, colourScale(gathered, Look::Heat, ColourMap::Inferno), "rollout", {-1}),
                    vectorColumn(numbersOf(before), worked), vectorColumn(step.result, worked)};
}

void fillClasses(Step& step, const ViewInput& input)
{
    const Run& run = *input.run;
    const Vector& features = input.trace().output().features;
    const Vector logits = Vector::Map(run.logits.data(), std::ssize(run.logits));

    step.columns = {vectorColumn(numbersOf(features))};
    const std::optional<Linear>& head = run.model->model->readout.head;
    if (!head) {
        step.columns[0].span = 3;
        step.result = numbersOf(features);
        return;
    }

    const Scoring scoring = run.shape().scoring;
    const double temperature = run.isRaw() ? 1 : input.spec.temperature;
    const Vector scaled = logits / temperature;
    const Exponent exponent(scaled);
    step.result = scoresOf(numbersOf(scaled), scoring);
    std::vector<Prediction> likeliest = run.predictions(14);

    using enum WorkedTable::Format;
    std::vector<WorkedTable::Term>& terms = step.table.terms;
    step.table.head = {.label = run.isRaw()        ? "The first outputs"
                                : run.model->words ? "The likeliest words"
                                                   : "The likeliest classes"};
    terms = {{"", step.script["product"]}, {"+", "bias"}, {"=", run.isRaw() ? "output $u$" : "logit $u$"}};
    if (scoring == Scoring::Softmax)
        terms.insert(terms.end(),
                     {{"÷", "$τ$", Brief}, {"→", exponent.heading("u/τ")}, {"÷", "sum of all"}, {"=", "$p$", Percent}});
    else if (scoring == Scoring::Sigmoid)
        terms.insert(terms.end(), {{"÷", "$τ$", Brief}, {"→", "$p = σ(u/τ)$", Percent}});

    std::vector<int> worked;
    double rest = 1;
    for (Prediction& likely : likeliest) {
        const int index = likely.index;
        likely.score = step.result[index];
        if (worked.size() == 3)
            continue;
        const double logit = logits[index];
        const double bias = head->bias()[index];
        std::vector<double> values{logit - bias, bias, logit};
        if (scoring == Scoring::Softmax)
            values.insert(values.end(), {temperature, exponent.of(scaled[index]), exponent.sum, likely.score});
        else if (scoring == Scoring::Sigmoid)
            values.insert(values.end(), {temperature, likely.score});
        step.table.rows.push_back({.badge = letter(worked.size()), .label = likely.label, .values = values});
        worked.push_back(index);
        rest -= likely.score;
    }
    exponent.explain(step.script);
    const auto others = scaled.size() - qsizetype(worked.size());
    const auto [one, many] = run.model->words ? std::pair("word", "words") : std::pair("class", "classes");
    step.script.define("others",
                       others == 0 ? QString("No other ") + one : "The other " + countText(others, one, many));
    step.script.define("tau", QString::number(temperature));
    step.table.closing = others == 0 || scoring != Scoring::Softmax ? QString() : percentText(rest);
    step.columns.push_back(vectorColumn(run.logits, worked, run.isRaw() ? "Output" : "Class"));
    step.columns.push_back(likeliestColumn(likeliest));
}

} // namespace vitrine::tour

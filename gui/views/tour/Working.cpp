#include "gui/views/tour/Working.h"

#include "gui/views/parts/Pointer.h"

namespace vitrine::tour {

std::shared_ptr<const EmbeddingValues> embeddingOf(const ViewInput& input)
{
    return input.access.require(cacheKey("embedding values", input.run->key), [run = input.run](CacheAccess& waiting) {
        return embeddingValues(*run->model->model, *run->trace, {waiting.progress().stop});
    });
}

std::shared_ptr<const BlockValues> blockOf(const ViewInput& input)
{
    return input.access.require(cacheKey("block values", input.run->key, input.at.layer),
                                [run = input.run, layer = input.at.layer](CacheAccess& waiting) {
                                    return blockValues(*run->model->model, *run->trace, layer,
                                                       {waiting.progress().stop});
                                });
}

Numbers numbersOf(const Vector& vector)
{
    return {vector.begin(), vector.end()};
}

std::vector<int> telling(const Vector& vector)
{
    std::vector<int> others = ranking(numbersOf(vector));
    std::erase(others, 0);
    if (others.size() > 2)
        others.erase(others.begin() + 1, others.end() - 1);
    others.insert(others.begin(), 0);
    return others;
}

WorkedTable::Row tokenRow(const ViewInput& input, int token, const Vector& vector, const QString& badge)
{
    return {badge, capitalised(tokenName(input.geometry(), token).remove("the ").replace("column", "col")), token,
            numbersOf(vector)};
}

WorkedTable::Row numberRow(std::size_t place, int index, const std::vector<double>& values)
{
    return {.badge = letter(place), .label = "Number " + countText(index + 1), .values = values};
}

std::vector<WorkedTable::Term> normTerms(const QString& result)
{
    return {{"−", "mean $μ$"}, {"÷", "deviation $σ$"}, {"×", "gain $γ$"}, {"+", "bias $β$"}, {"=", result}};
}

std::vector<double> normValues(const LayerNorm& norm, const Vector& x, const Vector& normed, int index)
{
    const double mean = x.cast<double>().mean();
    const double variance = (x.cast<double>().array() - mean).square().mean();
    return {mean, std::sqrt(variance + norm.epsilon), norm.gain[index], norm.bias[index], normed[index]};
}

void workReturn(Step& step, const Return& sum)
{
    Matrix parts = Matrix::Zero(2, sum.input.size());
    parts.row(0).segment(sum.first, sum.count) = sum.input.segment(sum.first, sum.count);
    parts.row(1) = sum.input - parts.row(0);
    const Vector& bias = sum.linear.bias();
    const Matrix products = sum.linear.apply(parts).rowwise() - bias; // [2, D]
    const Vector change = sum.after - sum.before;
    const bool isScaled = sum.scale.size() > 0;

    const Script& script = step.script;
    step.table.terms = {{"", script["part"]}, {"+", script["rest"]}, {"+", "bias"}};
    if (isScaled)
        step.table.terms.push_back({"×", "scale $λ$"});
    step.table.terms.insert(step.table.terms.end(), {{"+", script["before"]}, {"=", script["after"]}});
    const std::vector<int> worked = telling(change);
    for (const int index : worked) {
        std::vector<double> values{products(0, index), products(1, index), bias[index]};
        if (isScaled)
            values.push_back(sum.scale[index]);
        values.insert(values.end(), {sum.before[index], sum.after[index]});
        step.table.rows.push_back(numberRow(step.table.rows.size(), index, values));
    }

    step.script.define("change", shareText(change.norm() / std::max(1e-30F, sum.before.norm())));
    step.columns.push_back(vectorColumn(numbersOf(change), worked));
    step.columns.push_back(sumColumn({{script["before"], numbersOf(sum.before)},
                                      {"$+$ " + script["branch"], numbersOf(change)},
                                      {"$=$ " + script["after"], numbersOf(sum.after)}}));
    step.result = numbersOf(sum.after);
}

Exponent::Exponent(const Vector& scores)
{
    if (const float highest = scores.maxCoeff(); highest > 11 || highest < 0)
        shift = std::floor(highest) - 5;
    for (const float score : scores)
        sum += of(score);
}

void Exponent::explain(Script& script) const
{
    script.define("moved", (shift > 0 ? "lowered by " : "raised by ") + QString::number(std::abs(shift), 'f', 0));
    script.define("shifted", shift == 0 ? QString() : script["shift"]);
}

QString Exponent::heading(const QString& name) const
{
    return QString("$exp(%1%2)$")
        .arg(name, shift == 0 ? QString() : (shift > 0 ? " − " : " + ") + QString::number(std::abs(shift), 'f', 0));
}

} // namespace vitrine::tour

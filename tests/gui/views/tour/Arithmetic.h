#pragma once

#include <QStringList>

#include <algorithm>
#include <cmath>

namespace vitrine::test {

/// All that a number on the page could stand for.
struct Range {
    double low = 0;
    double high = 0;

    /// "−1,123.02", "7.91%", "<0.01%". A number without decimals is exact, unless it is huge.
    static Range read(QString text)
    {
        text.remove(',').remove('(').remove(')').replace(u'−', '-');
        if (text == "<0.01%")
            return {0, 0.00005};
        const double unit = text.endsWith('%') ? 0.01 : 1;
        const double value = text.remove('%').toDouble();
        const double half = text.contains('.')      ? 0.5 * std::pow(10, -text.section('.', 1).size())
                            : std::abs(value) < 1e5 ? 0
                                                    : 0.5;
        return {unit * (value - half), unit * (value + half)};
    }

    Range with(const QString& sign, const Range& other) const
    {
        const auto apply = [&](double a, double b) {
            return sign == "+" ? a + b : sign == "−" ? a - b : sign == "×" ? a * b : a / b;
        };
        const auto [least, most] = std::minmax(
            {apply(low, other.low), apply(low, other.high), apply(high, other.low), apply(high, other.high)});
        return {least, most};
    }

    template <typename Function>
    Range through(const Function& function) const
    {
        const auto [least, most] = std::minmax({function(low), function((low + high) / 2), function(high)});
        return {least, most};
    }

    /// Allows for float32, in which the model works.
    bool meets(const Range& other) const
    {
        const double slack = 2e-6 * std::max({1.0, std::abs(low), std::abs(high)});
        return low - slack <= other.high && other.low <= high + slack;
    }
};

/// Numbers and signs in turn, with brackets on the numbers, by the usual rules of precedence.
inline Range evaluate(const QStringList& words)
{
    const auto close = std::ranges::find_if(words, [](const QString& word) { return word.endsWith(')'); });
    qsizetype next = close == words.end() ? 1 : close - words.begin() + 1;
    QStringList inner = words.mid(0, next);
    inner.back().remove(')');
    Range product = next == 1 ? Range::read(words[0]) : evaluate(inner);
    Range sum;
    QString pending = "+";
    for (; next < words.size(); next += 2) {
        const Range operand = Range::read(words[next + 1]);
        if (words[next] == "×" || words[next] == "÷") {
            product = product.with(words[next], operand);
        } else {
            sum = sum.with(std::exchange(pending, words[next]), std::exchange(product, operand));
        }
    }
    return sum.with(pending, product);
}

} // namespace vitrine::test

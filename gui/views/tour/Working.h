#pragma once

#include "core/model/Walkthrough.h"
#include "gui/views/tour/Pictures.h"

// The values and the sums that the steps share.
namespace vitrine::tour {

// These may throw Pending.
std::shared_ptr<const EmbeddingValues> embeddingOf(const ViewInput& input);
std::shared_ptr<const BlockValues> blockOf(const ViewInput& input);

Numbers numbersOf(const Vector& vector);

/// Where the first, the highest and the lowest are; or others, so that they differ.
std::vector<int> telling(const Vector& vector);

WorkedTable::Row tokenRow(const ViewInput& input, int token, const Vector& vector = {}, const QString& badge = {});
WorkedTable::Row numberRow(std::size_t place, int index, const std::vector<double>& values);

/// Continues a sum whose last value is x[index], to LN(x)[index].
std::vector<WorkedTable::Term> normTerms(const QString& result);
std::vector<double> normValues(const LayerNorm& norm, const Vector& x, const Vector& normed, int index);

/// A branch that returns to the token: before + scale * linear(input) = after.
struct Return {
    const Linear& linear;
    const Vector& scale;
    Vector input;
    Vector before;
    Vector after;
    int first; ///< The inputs that are worked apart from the others.
    int count;
};

/// Fills the table, the last two columns and the result. The script names the terms.
void workReturn(Step& step, const Return& sum);

/// exp(x - shift) stays a readable number.
struct Exponent {
    explicit Exponent(const Vector& scores);

    double of(double score) const { return std::exp(score - shift); }
    QString heading(const QString& name) const;
    /// Makes "<shifted>" the script's sentence on the shift, if there is one.
    void explain(Script& script) const;

    double shift = 0;
    double sum = 0;
};

} // namespace vitrine::tour

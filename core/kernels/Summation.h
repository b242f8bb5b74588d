#pragma once

namespace vitrine {

/// How a matrix product adds up its terms, from the most precise way to the fastest.
enum class Summation {
    Doubles,   ///< Only the result is rounded to float32. This takes twice as long.
    ShortRuns, ///< A few terms are summed at a time and then added to the total, which about halves the error.
    LongRuns,
    Strassen, ///< Seven products do the work of eight, with a few times the error. A small product uses long runs.
};

} // namespace vitrine

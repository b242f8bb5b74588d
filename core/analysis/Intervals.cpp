#include "core/analysis/Intervals.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <numeric>

namespace vitrine {
namespace {

constexpr double normalQuantile = 1.959963984540054;

/// P(|T| < √ν tan θ) for Student's T with ν degrees of freedom (Abramowitz and Stegun, 26.7.3 and 26.7.4).
double studentShare(double theta, int degrees)
{
    const double cosine = std::cos(theta);
    const bool isOdd = degrees % 2 == 1;
    double sum = 0;
    double term = isOdd ? cosine : 1;
    for (int power = int(isOdd); power <= degrees - 2; power += 2) {
        sum += term;
        term *= cosine * cosine * (power + 1) / (power + 2);
    }
    return isOdd ? 2 / std::numbers::pi * (theta + std::sin(theta) * sum) : std::sin(theta) * sum;
}

double studentQuantile(int degrees)
{
    double low = 0;
    double high = std::numbers::pi / 2;
    for (int step = 0; step < 50; ++step) {
        const double middle = (low + high) / 2;
        (studentShare(middle, degrees) < 0.95 ? low : high) = middle;
    }
    return std::sqrt(degrees) * std::tan(low);
}

} // namespace

Estimate estimateShare(int count, int total)
{
    const double z2 = normalQuantile * normalQuantile;
    const double centre = (count + z2 / 2) / (total + z2);
    const double half = normalQuantile * std::sqrt(double(count) * (total - count) / total + z2 / 4) / (total + z2);
    return {double(count) / total, std::max(0.0, centre - half), std::min(1.0, centre + half)};
}

Estimate estimateMean(const std::vector<double>& values)
{
    const int count = int(values.size());
    const double mean = std::accumulate(values.begin(), values.end(), 0.0) / count;
    double squares = 0;
    for (const double value : values)
        squares += (value - mean) * (value - mean);
    const double half = count < 2 ? std::numeric_limits<double>::infinity()
                                  : studentQuantile(count - 1) * std::sqrt(squares / (count - 1) / count);
    return {mean, mean - half, mean + half};
}

} // namespace vitrine

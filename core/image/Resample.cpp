#include "core/image/Resample.h"

#include "core/base/Parallel.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace vitrine {
namespace {

/// Pillow resizes 8-bit images in fixed point, with this many bits after the point.
constexpr int fractionBits = 22;
constexpr std::int32_t fixedHalf = 1 << (fractionBits - 1);

double filterRadius(Filter filter)
{
    switch (filter) {
    case Filter::Lanczos: return 3;
    case Filter::Bicubic: return 2;
    case Filter::Bilinear:
    case Filter::Hamming: return 1;
    default: return 0.5;
    }
}

double sinc(double x)
{
    return x == 0 ? 1 : std::sin(x * std::numbers::pi) / (x * std::numbers::pi);
}

double filterValue(Filter filter, double offset)
{
    const double x = std::abs(offset);
    switch (filter) {
    case Filter::Lanczos: return x < 3 ? sinc(x) * sinc(x / 3) : 0;
    case Filter::Bicubic: // Keys' cubic with a = -0.5
        if (x < 1)
            return (1.5 * x - 2.5) * x * x + 1;
        return x < 2 ? (((x - 5) * x + 8) * x - 4) * -0.5 : 0;
    case Filter::Bilinear: return std::max(1 - x, 0.0);
    case Filter::Hamming: return x < 1 ? sinc(x) * (0.54F + 0.46F * std::cos(x * std::numbers::pi)) : 0;
    default: return offset > -0.5 && offset <= 0.5 ? 1 : 0;
    }
}

/// One output pixel: a weighted sum of the source pixels from `first` on.
struct Taps {
    int first = 0;
    std::vector<double> weights;

    int count() const { return int(weights.size()); }
};

/// The taps of outputs begin ... begin + count - 1, along an axis resized from `from` to `to` pixels.
std::vector<Taps> axisTaps(int from, int to, Filter filter, int begin, int count)
{
    const double scale = double(from) / to;
    std::vector<Taps> axis;
    axis.reserve(count);
    if (filter == Filter::Nearest) {
        // Pillow steps by repeated addition, and its rounding decides the ties.
        double centre = scale / 2;
        for (int i = 0; i < begin + count; ++i, centre += scale) {
            if (i >= begin)
                axis.push_back({std::min(int(centre), from - 1), {1.0}});
        }
        return axis;
    }

    // Shrinking stretches the filter, which is what antialiases.
    const double stretch = std::max(scale, 1.0);
    const double radius = filterRadius(filter) * stretch;
    for (int i = begin; i < begin + count; ++i) {
        const double centre = (i + 0.5) * scale;
        Taps taps{int(std::max(centre - radius + 0.5, 0.0)), {}};
        const int end = int(std::min(centre + radius + 0.5, double(from)));
        double sum = 0;
        for (int j = taps.first; j < end; ++j)
            sum += taps.weights.emplace_back(filterValue(filter, (j - centre + 0.5) * (1 / stretch)));
        for (double& weight : taps.weights)
            weight /= sum == 0 ? 1 : sum;
        axis.push_back(std::move(taps));
    }
    return axis;
}

/// Makes the taps count from the first source pixel that any of them reads. Returns that pixel and how many are read.
std::pair<int, int> rebaseTaps(std::vector<Taps>& axis)
{
    const int first = axis.front().first;
    for (Taps& taps : axis)
        taps.first -= first;
    return {first, axis.back().first + axis.back().count()};
}

std::int32_t toFixedPoint(double weight)
{
    return std::int32_t(weight * (1 << fractionBits) + std::copysign(0.5, weight));
}

std::uint8_t toLevel(std::int32_t sum)
{
    return std::uint8_t(std::clamp((sum + fixedHalf) >> fractionBits, 0, 255));
}

/// Fixed-point weights as high * 256 + low. Every CPU multiplies and adds 16-bit numbers in vectors, and a large photo
/// spends nearly all of its time here.
class SplitTaps {
public:
    explicit SplitTaps(const Taps& taps) : m_first(taps.first)
    {
        for (const double weight : taps.weights) {
            const std::int32_t fixed = toFixedPoint(weight);
            m_high.push_back(std::int16_t(fixed / 256));
            m_low.push_back(std::int16_t(fixed % 256));
        }
        m_high.resize((m_high.size() + lanes - 1) / lanes * lanes);
        m_low.resize(m_high.size());
    }

    /// `plane` is one channel of a row, followed by `lanes` spare values.
    std::uint8_t apply(const std::int16_t* plane) const
    {
        const std::int16_t* values = plane + m_first;
        std::int32_t high = 0;
        std::int32_t low = 0;
        for (std::size_t i = 0; i < m_high.size(); ++i) {
            high += values[i] * m_high[i];
            low += values[i] * m_low[i];
        }
        return toLevel(high * 256 + low);
    }

    static constexpr std::size_t lanes = 8;

private:
    int m_first;
    std::vector<std::int16_t> m_high;
    std::vector<std::int16_t> m_low;
};

RgbImage resampleAcross(const RgbView& source, const std::vector<Taps>& axis)
{
    const std::vector<SplitTaps> outputs(axis.begin(), axis.end());
    const std::size_t width = source.size.width;
    const std::size_t planeSize = width + SplitTaps::lanes;
    constexpr int band = 32;
    RgbImage result({int(axis.size()), source.size.height});
    parallelFor((source.size.height + band - 1) / band, [&](int index) {
        std::vector<std::int16_t> planes(3 * planeSize);
        std::int16_t* red = planes.data();
        std::int16_t* green = red + planeSize;
        std::int16_t* blue = green + planeSize;
        for (int y = index * band; y < std::min((index + 1) * band, source.size.height); ++y) {
            const std::uint8_t* in = source.row(y);
            for (std::size_t x = 0, end = width; x < end; ++x, in += 3) {
                red[x] = in[0];
                green[x] = in[1];
                blue[x] = in[2];
            }
            std::uint8_t* out = result.row(y);
            for (const SplitTaps& taps : outputs) {
                for (const std::int16_t* plane : {red, green, blue})
                    *out++ = taps.apply(plane);
            }
        }
    });
    return result;
}

RgbImage resampleDown(const RgbView& source, const std::vector<Taps>& axis)
{
    RgbImage result({source.size.width, int(axis.size())});
    parallelFor(int(axis.size()), [&](int y) {
        std::vector<std::int32_t> sums(std::size_t(3) * source.size.width);
        const Taps& taps = axis[y];
        for (int j = 0; j < taps.count(); ++j) {
            const std::int32_t weight = toFixedPoint(taps.weights[j]);
            const std::uint8_t* in = source.row(taps.first + j);
            for (std::size_t i = 0; i < sums.size(); ++i)
                sums[i] += in[i] * weight;
        }
        std::transform(sums.begin(), sums.end(), result.row(y), toLevel);
    });
    return result;
}

} // namespace

Matrix resampleWeights(int from, int to, Filter filter)
{
    Matrix weights = Matrix::Zero(to, from);
    int row = 0;
    for (const Taps& taps : axisTaps(from, to, filter, 0, to))
        std::copy(taps.weights.begin(), taps.weights.end(), &weights(row++, taps.first));
    return weights;
}

RgbImage resample(const RgbView& photo, Size size, Filter filter, PixelWindow window)
{
    std::vector<Taps> across = axisTaps(photo.size.width, size.width, filter, window.x, window.size.width);
    std::vector<Taps> down = axisTaps(photo.size.height, size.height, filter, window.y, window.size.height);
    const auto [left, width] = rebaseTaps(across);
    const auto [top, height] = rebaseTaps(down);
    const RgbView used{photo.row(top) + std::ptrdiff_t(3) * left, {width, height}, photo.stride};

    // Each pass rounds to 8 bits, so their order matters. Pillow goes across first, unless it shrinks a tall strip.
    if (photo.size.height > std::int64_t(100) * photo.size.width && size.height < photo.size.height)
        return resampleAcross(resampleDown(used, down).view(), across);
    return resampleDown(resampleAcross(used, across).view(), down);
}

} // namespace vitrine

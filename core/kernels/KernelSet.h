#pragma once

// The boundary between portable code and the code that is compiled once for each instruction set. Nothing beyond it
// includes Eigen: the linker could pick a copy of an inline function that was built for a newer CPU.

#include "core/kernels/Activation.h"
#include "core/kernels/Summation.h"

#include <cstddef>
#include <cstdint>
#include <vector>

namespace vitrine {

/// Rows of floats, `stride` floats apart.
template <typename Float>
struct Rows {
    Float* data = nullptr;
    std::ptrdiff_t stride = 0;

    Float* operator[](std::ptrdiff_t row) const { return data + row * stride; }
    Rows from(std::ptrdiff_t row, std::ptrdiff_t column) const { return {data + row * stride + column, stride}; }
};
template <typename Float>
Rows(Float*, std::ptrdiff_t) -> Rows<Float>;
using InputRows = Rows<const float>;
using OutputRows = Rows<float>;

/// c [rows, columns] = a [rows, inner] b [inner, columns] + bias
struct Product {
    /// A panel is [inner, panelWidth], contiguous, and zero past the last column. The stride is from panel to panel.
    enum class Layout { Plain, Transposed, Panels, TransposedPanels };
    /// The most inputs that a tile sums over at a time.
    static constexpr int maximumDepth = 384;
    static constexpr int shortRun = 64;

    int rows = 0;
    int inner = 0;
    int columns = 0;
    InputRows a;
    bool aIsTransposed = false;
    InputRows b;
    Layout bLayout = Layout::Plain;
    OutputRows c;
    const float* bias = nullptr;  ///< Padded to whole panels; or null.
    bool adds = false;            ///< c += scale * (a b + bias)
    const float* scale = nullptr; ///< [columns], or null for 1
    /// Doubles and Strassen need b in panels and a bias, and Doubles cannot add.
    Summation summation = Summation::LongRuns;
};

/// The same by Strassen's method, for b in whole pairs of panels, a bias, and an inner size that 2 * depth divides.
struct StrassenProduct : Product {
    static constexpr int factorCount = 7;

    int depth = 0;            ///< The inputs that a tile sums over at a time.
    float* factors = nullptr; ///< Aligned room for [factorCount, halfRows, inner / 2] values.

    /// Rows 2i and 2i + 1 are a pair. A last row may be alone.
    int halfRows() const { return (rows + 1) / 2; }
};

/// The part of c that one thread computes at a time. Its first column is the first of a panel.
struct ProductPart {
    static constexpr int maximumRows = 264;
    static constexpr int maximumColumns = 96;

    int firstRow = 0;
    int rows = 0;
    int firstColumn = 0;
    int columns = 0;
    int nextColumn = 0; ///< The first of the part that this thread is likely to take next, which it starts to fetch.
};

/// A row of softmax is exp(scale * (x - largest)) * reciprocalSum.
struct SoftmaxTotals {
    float largest;
    float reciprocalSum;
};

/// The kernels of one instruction set. Each runs on the calling thread.
struct KernelSet {
    static constexpr int bandTiles = 10;

    const char* name;
    int tileRows;
    int panelWidth;

    /// The order of additions depends on `inner` alone, so the way c is cut into parts never changes a result.
    void (*multiply)(const Product& product, const ProductPart& part);
    /// The same in double precision.
    void (*multiplyInDoubles)(const Product& product, const ProductPart& part);
    /// The whole of a product of up to bandTiles tiles' rows and a short sum, with b in panels. Meanwhile the rows of c
    /// below are fetched.
    void (*multiplyBand)(const Product& product);
    /// Fills one row of each left factor, from a pair of a's rows.
    void (*packLeftFactors)(const StrassenProduct& product, int pair);
    /// Then computes a part of c, whose rows count pairs.
    void (*multiplyQuarters)(const StrassenProduct& product, const ProductPart& part);
    /// from [rows, columns] -> to [columns, rows]
    void (*transpose)(InputRows from, int rows, int columns, OutputRows to);

    // These work on one row of `count` values; y may be x.
    void (*normalize)(const float* x, int count, const float* gain, const float* bias, float epsilon, float* y);
    /// x = softmax(scale * x), for a positive scale
    SoftmaxTotals (*softmax)(float* x, int count, float scale);
    void (*activate)(Activation activation, const float* x, int count, float* y);
    /// y *= activation'(x)
    void (*multiplyBySlope)(Activation activation, const float* x, int count, float* y);
    /// dx += the gradient of normalize, given dy. Unless it is null, dGain += the gain's.
    void (*normalizeBackward)(const float* x, const float* dy, int count, const float* gain, float epsilon, float* dx,
                              float* dGain);
    /// The gradient of softmax, in place, given its result y.
    void (*softmaxBackward)(const float* y, int count, float scale, float* gradient);

    /// Runs multiply-adds on registers alone, and returns how many floating-point operations that was.
    double (*spin)(int rounds);
};

/// Fills in the set of one of Highway's targets. Null for a target that was not compiled.
template <std::int64_t Target>
inline constexpr void (*kernelDescriber)(KernelSet*) = nullptr;

/// Every set that this CPU can run, best first.
const std::vector<KernelSet>& kernelSets();
/// The set of cpuTarget().
const KernelSet& currentKernels();

/// How many of the product's columns Strassen's method takes: none unless it is asked for, and the product is large.
int strassenColumns(const KernelSet& kernels, const Product& product);
/// Computes the whole product, on the thread pool if it is large enough.
void runProduct(const KernelSet& kernels, const Product& product);

constexpr int divideUp(int value, int divisor)
{
    return (value + divisor - 1) / divisor;
}

/// The rows of an Eigen matrix or view.
template <typename View>
auto rowsOf(View& view)
{
    return Rows{view.data(), view.outerStride()};
}

} // namespace vitrine

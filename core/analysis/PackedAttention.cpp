#include "core/analysis/PackedAttention.h"

#include "core/model/Trace.h"

#include <bit>

namespace vitrine {
namespace {

void appendNumbers(std::string& bytes, const auto& numbers)
{
    static_assert(std::endian::native == std::endian::little);
    bytes.append(reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(*numbers.data()));
}

/// Appends [T, d] 16-bit integers, and returns [d]: what 1 stands for in each column. Half-precision floats take the
/// same room, but are coarser and can overflow.
Vector appendQuantised(std::string& bytes, const ConstMatrixRef& values)
{
    Vector steps = (values.cwiseAbs().colwise().maxCoeff() / 32767).cwiseMax(1e-30F);
    const Eigen::Matrix<std::int16_t, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor> levels =
        (values.array().rowwise() / steps.array()).rint().cast<std::int16_t>();
    appendNumbers(bytes, levels);
    return steps;
}

} // namespace

std::string packAttention(const Trace& trace, int layer)
{
    std::string bytes;
    for (int head = 0; head < trace.heads(); ++head) {
        const ConstMatrixRef keys = trace.keys({layer, head});
        // What all keys have in common moves a row's scores together, which softmax ignores.
        const Matrix centred = keys.rowwise() - keys.colwise().mean();
        Vector weights = appendQuantised(bytes, trace.queries({layer, head})) / std::sqrt(float(keys.cols()));
        weights.array() *= appendQuantised(bytes, centred).array();
        appendNumbers(bytes, weights);
    }
    return bytes;
}

} // namespace vitrine

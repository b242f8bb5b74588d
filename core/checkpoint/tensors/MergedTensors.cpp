#include "core/checkpoint/tensors/MergedTensors.h"

#include <algorithm>
#include <cmath>
#include <memory>
#include <mutex>
#include <numeric>

namespace vitrine {
namespace {

std::vector<float> allValues(const StoredTensor& tensor)
{
    std::vector<float> values(tensor.count());
    tensor.read(0, tensor.count(), values.data());
    return values;
}

/// A float32 tensor like `base`, whose values come from read(first, count, values).
template <typename Read>
StoredTensor computedTensor(const StoredTensor& base, const std::filesystem::path& file, Read read)
{
    const auto readBytes = [read](std::uint64_t offset, std::size_t count, void* bytes) {
        read(std::int64_t(offset / sizeof(float)), std::int64_t(count / sizeof(float)), static_cast<float*>(bytes));
    };
    return {file, "F32", base.shape, {}, readBytes, base.name};
}

class MergedWeight {
public:
    MergedWeight(StoredTensor base, StoredTensor a, StoredTensor b, std::optional<StoredTensor> lengths, float scale)
        : m_base(std::move(base)), m_storedA(std::move(a)), m_storedB(std::move(b)),
          m_storedLengths(std::move(lengths)), m_scale(scale)
    {
    }

    void read(std::int64_t first, std::int64_t count, float* values)
    {
        readMatrices();
        const std::int64_t rank = m_storedA.shape.front();
        const std::int64_t inputs = std::ssize(m_a) / rank;
        const std::int64_t firstRow = first / inputs;
        const std::int64_t rows = (first + count - 1) / inputs + 1 - firstRow;
        std::vector<float> merged(rows * inputs);
        m_base.read(firstRow * inputs, rows * inputs, merged.data());
        for (std::int64_t row = firstRow; row < firstRow + rows; ++row) {
            float* weights = &merged[(row - firstRow) * inputs];
            for (std::int64_t k = 0; k < rank; ++k) {
                const float factor = m_scale * m_b[row * rank + k];
                for (std::int64_t i = 0; i < inputs; ++i)
                    weights[i] += factor * m_a[k * inputs + i];
            }
            if (!m_lengths.empty()) {
                const auto factor =
                    float(m_lengths[row] / std::sqrt(std::inner_product(weights, weights + inputs, weights, 0.0)));
                std::for_each(weights, weights + inputs, [=](float& weight) { weight *= factor; });
            }
        }
        std::copy_n(&merged[first - firstRow * inputs], count, values);
    }

private:
    void readMatrices()
    {
        const std::lock_guard lock(m_mutex);
        if (!m_a.empty())
            return;
        if (m_storedLengths)
            m_lengths = allValues(*m_storedLengths);
        m_b = allValues(m_storedB);
        m_a = allValues(m_storedA);
    }

    StoredTensor m_base;
    StoredTensor m_storedA;
    StoredTensor m_storedB;
    std::optional<StoredTensor> m_storedLengths;
    float m_scale;
    std::mutex m_mutex;
    std::vector<float> m_a;
    std::vector<float> m_b;
    std::vector<float> m_lengths;
};

} // namespace

StoredTensor mergedWeight(const StoredTensor& base, const StoredTensor& a, const StoredTensor& b,
                          const std::optional<StoredTensor>& lengths, float scale)
{
    const auto merged = std::make_shared<MergedWeight>(base, a, b, lengths, scale);
    return computedTensor(base, a.file, [merged](std::int64_t first, std::int64_t count, float* values) {
        merged->read(first, count, values);
    });
}

StoredTensor mergedBias(const StoredTensor& base, const StoredTensor& added, float scale)
{
    return computedTensor(base, added.file, [=](std::int64_t first, std::int64_t count, float* values) {
        base.read(first, count, values);
        const std::vector<float> steps = allValues(added);
        for (std::int64_t i = 0; i < count; ++i)
            values[i] += scale * steps[first + i];
    });
}

} // namespace vitrine

#include "core/kernels/Buffer.h"

#include <new>

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace vitrine {
namespace {

constexpr std::size_t cacheLine = 64;
constexpr std::size_t hugePage = std::size_t(2) << 20;

std::size_t paddedRowBytes(int columns)
{
    return ((columns * sizeof(float) + cacheLine - 1) / cacheLine | 1) * cacheLine;
}

} // namespace

std::shared_ptr<float> allocateFloats(std::size_t count)
{
    const std::size_t bytes = count * sizeof(float);
#ifdef __linux__
    if (bytes >= hugePage) {
        const std::size_t mapped = bytes + hugePage;
        void* mapping = mmap(nullptr, mapped, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        if (mapping == MAP_FAILED) // NOLINT(performance-no-int-to-ptr)
            throw std::bad_alloc();
        void* start = mapping;
        std::size_t space = mapped;
        std::align(hugePage, bytes, start, space);
        madvise(start, bytes, MADV_HUGEPAGE); // Advice only: small pages work too.
        return {static_cast<float*>(start), [mapping, mapped](float*) { munmap(mapping, mapped); }};
    }
#endif
    return {static_cast<float*>(operator new(bytes, std::align_val_t(cacheLine))),
            [](float* values) { operator delete(values, std::align_val_t(cacheLine)); }};
}

MatrixStack::MatrixStack(int count, int rows, int columns) : m_count(count), m_rows(rows), m_columns(columns)
{
    // Clearing one huge page takes less time than the faults of a quarter of it in small ones.
    const std::size_t rounded = (bytes() + hugePage - hugePage / 4) / hugePage * hugePage;
    m_values = allocateFloats(std::max(bytes(), rounded) / sizeof(float));
}

std::size_t MatrixStack::bytesFor(int count, int rows, int columns)
{
    return paddedRowBytes(columns) * rows * count;
}

MatrixRef MatrixStack::operator[](int index) const
{
    eigen_assert(index >= 0 && index < m_count);
    const auto stride = Eigen::Index(paddedRowBytes(m_columns) / sizeof(float));
    return Eigen::Map<Matrix, 0, Eigen::OuterStride<>>(m_values.get() + stride * m_rows * index, m_rows, m_columns,
                                                       Eigen::OuterStride<>(stride));
}

} // namespace vitrine

#include "core/kernels/Buffer.h"

#include <algorithm>
#include <map>
#include <mutex>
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

#ifdef __linux__
/// Buffers on huge pages. The system clears each new page, which can take a tenth of a run, and one run needs the same
/// sizes as the last. So about one run's released buffers are kept, until a size is asked for that none of them has.
class HugeBuffers {
public:
    static HugeBuffers& instance()
    {
        static auto* buffers = new HugeBuffers; // Never destroyed, since a static object may hold a buffer.
        return *buffers;
    }

    std::shared_ptr<float> allocate(std::size_t bytes)
    {
        Mapping mapping = takeSpare(bytes);
        if (!mapping)
            mapping = map(bytes);
        float* values = firstHugePage(mapping, bytes);
        return {values, [this, mapping, bytes](float*) mutable { keep(std::move(mapping), bytes); }};
    }

private:
    using Mapping = std::shared_ptr<void>;

    static float* firstHugePage(const Mapping& mapping, std::size_t bytes)
    {
        void* start = mapping.get();
        std::size_t space = bytes + hugePage;
        return static_cast<float*>(std::align(hugePage, bytes, start, space));
    }

    static Mapping map(std::size_t bytes)
    {
        void* start = mmap(nullptr, bytes + hugePage, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        if (start == MAP_FAILED) // NOLINT(performance-no-int-to-ptr)
            throw std::bad_alloc();
        Mapping mapping(start, [bytes](void* address) { munmap(address, bytes + hugePage); });
        madvise(firstHugePage(mapping, bytes), bytes, MADV_HUGEPAGE); // Advice only: small pages work too.
        return mapping;
    }

    Mapping takeSpare(std::size_t bytes)
    {
        const std::lock_guard lock(m_mutex);
        if (auto spare = m_spare.extract(bytes)) {
            m_spareBytes -= bytes;
            return std::move(spare.mapped());
        }
        // A model with stages asks for one size after another in each run, so a few small buffers stay.
        if (constexpr std::size_t alwaysKept = std::size_t(64) << 20; m_spareBytes > alwaysKept) {
            m_spare.clear();
            m_spareBytes = 0;
        }
        return nullptr;
    }

    void keep(Mapping mapping, std::size_t bytes)
    {
        constexpr std::size_t mostSpareBytes = std::size_t(640) << 20;
        constexpr std::size_t mostOfOneSize = std::size_t(16) << 20; // But always one.
        const std::lock_guard lock(m_mutex);
        if (m_spareBytes + bytes > mostSpareBytes || m_spare.count(bytes) * bytes >= mostOfOneSize)
            return;
        // The system takes these pages if it runs short. The call interrupts every core, so small buffers skip it.
        if (bytes >= mostOfOneSize)
            madvise(firstHugePage(mapping, bytes), bytes, MADV_FREE);
        m_spare.emplace(bytes, std::move(mapping));
        m_spareBytes += bytes;
    }

    std::mutex m_mutex;
    std::multimap<std::size_t, Mapping> m_spare;
    std::size_t m_spareBytes = 0;
};
#endif

} // namespace

std::shared_ptr<float> allocateFloats(std::size_t count)
{
    const std::size_t bytes = count * sizeof(float);
#ifdef __linux__
    if (bytes >= hugePage)
        return HugeBuffers::instance().allocate(bytes);
#endif
    return {static_cast<float*>(operator new(bytes, std::align_val_t(cacheLine))),
            [](float* values) { operator delete(values, std::align_val_t(cacheLine)); }};
}

MatrixStack::MatrixStack(std::vector<Shape> shapes) : m_shapes(std::move(shapes))
{
    for (const Shape& shape : m_shapes)
        m_starts.push_back(bytes() + bytesFor(1, shape.rows, shape.columns));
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
    eigen_assert(index >= 0 && index < count());
    const auto [rows, columns] = m_shapes[index];
    const auto stride = Eigen::Index(paddedRowBytes(columns) / sizeof(float));
    return Eigen::Map<Matrix, 0, Eigen::OuterStride<>>(m_values.get() + m_starts[index] / sizeof(float), rows, columns,
                                                       Eigen::OuterStride<>(stride));
}

} // namespace vitrine

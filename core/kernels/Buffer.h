#pragma once

#include "core/base/Matrix.h"

#include <cstddef>
#include <memory>

namespace vitrine {

/// Uninitialised floats that start on a cache line. A large buffer gets huge pages where the system has them, which
/// spares it most page faults and TLB misses, and takes no memory until it is written.
std::shared_ptr<float> allocateFloats(std::size_t count);

/// Uninitialised matrices of one shape, laid out for the kernels. Each row is padded to an odd number of cache lines,
/// so that the rows of a tile never compete for one set of the cache. Copies share the values.
class MatrixStack {
public:
    MatrixStack() = default;
    MatrixStack(int count, int rows, int columns);

    static std::size_t bytesFor(int count, int rows, int columns);

    int count() const { return m_count; }
    std::size_t bytes() const { return bytesFor(m_count, m_rows, m_columns); }
    /// [rows, columns]
    MatrixRef operator[](int index) const;

private:
    int m_count = 0;
    int m_rows = 0;
    int m_columns = 0;
    std::shared_ptr<float> m_values;
};

} // namespace vitrine

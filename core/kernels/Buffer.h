#pragma once

#include "core/base/Matrix.h"

#include <cstddef>
#include <memory>
#include <vector>

namespace vitrine {

/// Uninitialised floats that start on a cache line. A large buffer gets huge pages where the system has them, which
/// spares it most page faults and TLB misses, and takes no memory until it is written.
std::shared_ptr<float> allocateFloats(std::size_t count);

/// Uninitialised matrices, laid out for the kernels. Each row is padded to an odd number of cache lines,
/// so that the rows of a tile never compete for one set of the cache. Copies share the values.
class MatrixStack {
public:
    struct Shape {
        int rows = 0;
        int columns = 0;
    };

    MatrixStack() = default;
    MatrixStack(int count, int rows, int columns) : MatrixStack(std::vector(count, Shape{rows, columns})) {}
    explicit MatrixStack(std::vector<Shape> shapes);

    static std::size_t bytesFor(int count, int rows, int columns);

    int count() const { return int(m_shapes.size()); }
    std::size_t bytes() const { return m_starts.back(); }
    /// [rows, columns]
    MatrixRef operator[](int index) const;

private:
    std::vector<Shape> m_shapes;
    std::vector<std::size_t> m_starts{0}; ///< In bytes, with the end of the last.
    std::shared_ptr<float> m_values;
};

} // namespace vitrine

#pragma once

#include "core/base/Matrix.h"
#include "core/base/Shapes.h"

#include <vector>

// Rotary positions (Su et al. 2021), in DINOv3's two-dimensional form. In every head of every block, channels j and
// j + d/2 of a patch's query and key are a point in a plane, which is turned by an angle that the patch's place
// decides. So q·k between two patches depends on their places only through the offset between them.

namespace vitrine {

class Hooks;
struct Model;
struct Sequences;

/// The centre of one of `count` rows or columns, where the input runs from -1 to 1.
double rotaryPlace(int index, int count);
/// 2π θ^(-4j/d), for j < d/4
double rotaryFrequency(const Model& model, int j);
/// [N, d/2] in radians: the place of the patch's row times each frequency, then that of its column.
Matrix rotaryAngles(const Model& model, Grid grid);

/// Turns the queries and keys of the patches, which are the last rows of each sequence.
class Rotation {
public:
    /// A default Rotation turns nothing.
    Rotation() = default;
    Rotation(const Matrix& angles, int tokens);

    /// qkv [sequences · T, 3D], in place
    void apply(MatrixRef qkv) const { turn(qkv, 1); }
    /// A rotation's inverse is its transpose, so this also carries a gradient back.
    void undo(MatrixRef qkv) const { turn(qkv, -1); }

private:
    void turn(MatrixRef qkv, float direction) const;

    Matrix m_cosines; ///< [N, d/2]
    Matrix m_sines;   ///< [N, d/2]
    int m_tokens = 0; ///< T
};

/// Returns the rotation for `rows` tokens in all, by the angles as the hooks leave them. It turns nothing in a model
/// with a table of positions. Throws Error::Code::Usage unless the sequences fill their grid.
Rotation rotationFor(const Model& model, const Sequences& sequences, int rows, const std::vector<Hooks*>& hooks);

} // namespace vitrine

#include "core/model/Rotary.h"

#include "core/base/Error.h"
#include "core/kernels/Operations.h"
#include "core/model/Hooks.h"
#include "core/model/Model.h"

#include <cmath>
#include <numbers>

namespace vitrine {

double rotaryPlace(int index, int count)
{
    return (2.0 * index + 1) / count - 1;
}

double rotaryFrequency(const Model& model, int j)
{
    return 2 * std::numbers::pi * std::pow(double(model.rotaryBase), -4.0 * j / model.shape.headWidth());
}

Matrix rotaryAngles(const Model& model, Grid grid)
{
    const int quarter = model.shape.headWidth() / 4;
    Matrix angles(grid.count(), 2 * quarter);
    for (int j = 0; j < quarter; ++j) {
        const double frequency = rotaryFrequency(model, j);
        for (int index = 0; index < grid.count(); ++index) {
            const auto [row, column] = grid.patch(index);
            angles(index, j) = float(frequency * rotaryPlace(row, grid.rows));
            angles(index, quarter + j) = float(frequency * rotaryPlace(column, grid.columns));
        }
    }
    return angles;
}

Rotation rotationFor(const Model& model, std::optional<Grid> grid, int tokens, const std::vector<Hooks*>& hooks)
{
    const ModelShape& shape = model.shape;
    if (!shape.isRotary)
        return Rotation();
    const Grid own{shape.inputSize.height / shape.patchSize, shape.inputSize.width / shape.patchSize};
    if (shape.prefix.count() + grid.value_or(own).count() != tokens)
        throw Error(Error::Code::Usage, "",
                    "Rotary positions need the grid of the patches, and " + std::to_string(tokens) +
                        " tokens do not fill it.",
                    "Give encode() the grid that they came from.");
    Matrix angles = rotaryAngles(model, grid.value_or(own));
    for (Hooks* hook : hooks)
        hook->rotaryAngles(angles);
    return Rotation(angles);
}

Rotation::Rotation(const Matrix& angles) : m_cosines(angles.array().cos()), m_sines(angles.array().sin()) {}

void Rotation::turn(MatrixRef qkv, int sequences, float direction) const
{
    if (m_cosines.size() == 0)
        return;
    const Eigen::Index tokens = qkv.rows() / sequences;
    const Eigen::Index half = m_cosines.cols();
    forEachRow(qkv, [&](Eigen::Index row) {
        const Eigen::Index patch = row % tokens - (tokens - m_cosines.rows());
        if (patch < 0)
            return;
        const float* cosines = m_cosines.row(patch).data();
        const float* sines = m_sines.row(patch).data();
        for (Eigen::Index start = 0; start < qkv.cols() / 3 * 2; start += 2 * half) { // each head's q, then its k
            float* head = &qkv(row, start);
            for (Eigen::Index j = 0; j < half; ++j) {
                const float u = head[j];
                const float v = head[half + j];
                head[j] = u * cosines[j] - v * sines[j] * direction;
                head[half + j] = v * cosines[j] + u * sines[j] * direction;
            }
        }
    });
}

} // namespace vitrine

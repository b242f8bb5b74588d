#include "core/model/Rotary.h"

#include "core/base/Error.h"
#include "core/kernels/Operations.h"
#include "core/model/Forward.h"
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

Rotation rotationFor(const Model& model, const Sequences& sequences, int rows, const HookList& hooks)
{
    if (!model.shape.isRotary)
        return {};
    const int tokens = rows / sequences.count;
    if (!sequences.grid || model.shape.prefix.count() + sequences.grid->count() != tokens)
        throw Error(Error::Code::Usage, "",
                    "Rotary positions need the grid that these " + std::to_string(tokens) + " tokens came from.",
                    "Give it to encode(), as Sequences::grid.");
    Matrix angles = rotaryAngles(model, *sequences.grid);
    for (Hooks* hook : hooks)
        hook->rotaryAngles(angles);
    return {angles, tokens};
}

Rotation::Rotation(const Matrix& angles, int tokens)
    : m_cosines(angles.array().cos()), m_sines(angles.array().sin()), m_tokens(tokens)
{
}

void Rotation::turn(MatrixRef qkv, float direction) const
{
    if (m_cosines.size() == 0)
        return;
    const Eigen::Index half = m_cosines.cols();
    forEachRow(qkv, [&](Eigen::Index row) {
        const Eigen::Index patch = row % m_tokens - (m_tokens - m_cosines.rows());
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

#include "core/model/ExperimentHooks.h"

namespace vitrine {
namespace {

constexpr int colourPlanes = 3;

/// [P, P], or less where the patch is cut short
auto patchPixels(Matrix& pixels, const InputGeometry& geometry, int plane, Patch patch)
{
    const int side = geometry.patchSize;
    const Size size = geometry.input;
    return pixels.block(plane * size.height + patch.row * side, patch.column * side,
                        std::min(side, size.height - patch.row * side),
                        std::min(side, size.width - patch.column * side));
}

} // namespace

ExperimentHooks::ExperimentHooks(Experiments experiments) : m_experiments(std::move(experiments)) {}

void ExperimentHooks::input(ModelInput& input)
{
    const Grid grid = input.geometry.grid();
    checkExperiments(m_experiments, grid);
    for (const Patch patch : m_experiments.masked)
        for (int plane = 0; plane < colourPlanes; ++plane)
            patchPixels(input.pixels, input.geometry, plane, patch).setZero();

    if (!m_experiments.shuffleSeed)
        return;
    const std::vector<int> sources = shuffledPatches(grid, m_experiments);
    Matrix original = input.pixels;
    for (int place = 0; place < grid.count(); ++place)
        for (int plane = 0; plane < colourPlanes; ++plane) {
            auto to = patchPixels(input.pixels, input.geometry, plane, grid.patch(place));
            const auto from = patchPixels(original, input.geometry, plane, grid.patch(sources[place]));
            const Eigen::Index rows = std::min(to.rows(), from.rows());
            const Eigen::Index columns = std::min(to.cols(), from.cols());
            to.setZero().topLeftCorner(rows, columns) = from.topLeftCorner(rows, columns);
        }
}

void ExperimentHooks::positions(MatrixRef positions)
{
    if (m_experiments.noPositions)
        positions.setZero();
}

void ExperimentHooks::encoderStarts(const ModelShape& shape)
{
    checkExperiments(m_experiments, shape);
}

void ExperimentHooks::blockInput(int layer, MatrixRef tokens)
{
    if (m_experiments.skips(layer))
        m_bypass = tokens;
}

void ExperimentHooks::headOutput(HeadId head, MatrixRef output)
{
    if (!m_experiments.isLive(head))
        output.setZero();
}

void ExperimentHooks::mlpActivated(int layer, MatrixRef activated)
{
    for (const UnitId unit : m_experiments.mutedUnits)
        if (unit.layer == layer)
            activated.col(unit.unit).setZero();
}

void ExperimentHooks::blockOutput(int layer, MatrixRef tokens)
{
    if (m_experiments.skips(layer))
        tokens = m_bypass;
}

void ExperimentHooks::blockOutputGradient(int layer, MatrixRef gradient)
{
    if (m_experiments.skips(layer)) {
        m_bypass = gradient;
        gradient.setZero();
    }
}

void ExperimentHooks::headOutputGradient(HeadId head, MatrixRef gradient)
{
    if (!m_experiments.isLive(head))
        gradient.setZero();
}

void ExperimentHooks::blockInputGradient(int layer, MatrixRef gradient)
{
    if (m_experiments.skips(layer))
        gradient += m_bypass;
}

} // namespace vitrine

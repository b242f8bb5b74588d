#include "core/model/Windows.h"

#include "core/kernels/Operations.h"

#include <algorithm>

namespace vitrine {
namespace {

constexpr int partsOfAnAxis = 3;

/// The rows or the columns of a grid, as windows cut them.
struct WindowAxis {
    int length;
    int window;
    int shift;
    bool shiftsBeforePadding;

    int windows() const { return (length + window - 1) / window; }
    int padded() const { return windows() * window; }

    /// Where a place of the shifted and padded axis comes from. Padding comes from `length` or beyond.
    int source(int place) const
    {
        if (shiftsBeforePadding)
            return place < length ? (place + shift) % length : length;
        return (place + shift) % padded();
    }

    int part(int place) const
    {
        return shift > 0 ? int(place >= padded() - window) + int(place >= padded() - shift) : 0;
    }
};

MatrixRef gatherRows(const ConstMatrixRef& x, const std::vector<int>& sources, MatrixStack& room)
{
    room = MatrixStack(1, int(sources.size()), int(x.cols()));
    MatrixRef y = room[0];
    forEachRow(y, [&](Eigen::Index row) {
        if (sources[row] < 0)
            y.row(row).setZero();
        else
            y.row(row) = x.row(sources[row]);
    });
    return y;
}

} // namespace

Windows::Windows(const ModelShape& shape, Grid patches, int layer) : m_side(shape.stageOf(layer).window)
{
    if (m_side == 0)
        return;
    const Grid grid = shape.gridAt(patches, layer);
    const int shorter = std::min(grid.rows, grid.columns);
    const bool isShifted = (layer - shape.firstLayerOfStage(layer)) % 2 == 1;
    const WindowRule rule = shape.windowRule;
    const auto axisOf = [&](int length, int embedded) {
        // An axis that one window covers is not shifted. transformers judges both axes by the shorter, and timm by a
        // length that it rounds down.
        const int judged = rule == WindowRule::Transformers ? shorter
                           : rule == WindowRule::Timm       ? embedded * shape.patchSize / shape.stageOf(layer).stride
                                                            : length;
        return WindowAxis{length, rule == WindowRule::Transformers ? std::min(m_side, shorter) : m_side,
                          isShifted && judged > m_side ? m_side / 2 : 0, rule == WindowRule::Timm};
    };
    const WindowAxis down = axisOf(grid.rows, patches.rows);
    const WindowAxis across = axisOf(grid.columns, patches.columns);
    const Grid windows{down.windows(), across.windows()};
    m_window = {down.window, across.window};
    m_rows.resize(grid.count());
    for (int row = 0; row < windows.count() * m_window.count(); ++row) {
        const Patch window = windows.patch(row / m_window.count());
        const Patch within = m_window.patch(row % m_window.count());
        const Patch place{window.row * down.window + within.row, window.column * across.window + within.column};
        const Patch source{down.source(place.row), across.source(place.column)};
        m_tokens.push_back(grid.contains(source) ? grid.index(source) : -1);
        m_parts.push_back(partsOfAnAxis * down.part(place.row) + across.part(place.column));
        if (grid.contains(source))
            m_rows[grid.index(source)] = row;
    }
}

MatrixRef Windows::partition(MatrixRef x, MatrixStack& room) const
{
    return isWhole() ? x : gatherRows(x, m_tokens, room);
}

MatrixRef Windows::reverse(MatrixRef x, MatrixStack& room) const
{
    return isWhole() ? x : gatherRows(x, m_rows, room);
}

Matrix Windows::bias(const ConstMatrixRef& table, int head) const
{
    const Grid offsets{2 * m_side - 1, 2 * m_side - 1};
    Matrix result(m_window.count(), m_window.count());
    for (int query = 0; query < m_window.count(); ++query) {
        const Patch from = m_window.patch(query);
        float* next = result.row(query).data();
        for (int row = 0; row < m_window.rows; ++row)
            for (int column = 0; column < m_window.columns; ++column)
                *next++ = table(offsets.index({from.row - row + m_side - 1, from.column - column + m_side - 1}), head);
    }
    return result;
}

bool Windows::wraps(int window) const
{
    return m_parts[window * m_window.count()] != m_parts[(window + 1) * m_window.count() - 1];
}

Matrix Windows::masked(Matrix bias, int window) const
{
    constexpr float mask = -100; // Every library adds this, and not minus infinity.
    const int* parts = &m_parts[window * m_window.count()];
    for (int query = 0; query < bias.rows(); ++query)
        for (int key = 0; key < bias.cols(); ++key)
            bias(query, key) += parts[query] == parts[key] ? 0 : mask;
    return bias;
}

std::vector<int> Windows::groups() const
{
    std::vector<int> numbers(m_rows.size());
    std::ranges::transform(m_rows, numbers.begin(), [&](int row) {
        return row / m_window.count() * partsOfAnAxis * partsOfAnAxis + m_parts[row];
    });
    return numbers;
}

Vector Windows::onGrid(const Vector& values) const
{
    return isWhole() ? values : Vector(values(m_rows));
}

Vector Windows::row(const ConstMatrixRef& blocks, int query) const
{
    if (isWhole())
        return blocks.row(query);
    Vector values = Vector::Zero(blocks.rows());
    values.segment(m_rows[query] - m_rows[query] % blocks.cols(), blocks.cols()) = blocks.row(m_rows[query]);
    return onGrid(values);
}

Vector Windows::column(const ConstMatrixRef& blocks, int key) const
{
    if (isWhole())
        return blocks.col(key).transpose();
    const Eigen::Index within = m_rows[key] % blocks.cols();
    Vector values = Vector::Zero(blocks.rows());
    values.segment(m_rows[key] - within, blocks.cols()) =
        blocks.col(within).segment(m_rows[key] - within, blocks.cols()).transpose();
    return onGrid(values);
}

Vector Windows::carry(const Vector& weights, const ConstMatrixRef& blocks, bool transposed) const
{
    Vector values = Vector::Zero(blocks.rows());
    for (int row = 0; row < values.size(); ++row)
        if (tokenOf(row) >= 0)
            values[row] = weights[tokenOf(row)];
    for (Eigen::Index top = 0; top < blocks.rows(); top += blocks.cols()) {
        const Vector own = values.segment(top, blocks.cols());
        const auto block = blocks.middleRows(top, blocks.cols());
        values.segment(top, blocks.cols()) = transposed ? Vector(own * block.transpose()) : Vector(own * block);
    }
    return onGrid(values);
}

} // namespace vitrine

#pragma once

#include "core/kernels/Buffer.h"
#include "core/model/ModelShape.h"

#include <vector>

namespace vitrine {

/// How one layer of Swin (Liu et al. 2021) cuts its grid of T tokens into windows of S tokens, each of which attends
/// only within itself. Every second layer shifts them by half a window. In window order, the windows lie one below the
/// other as a batch of sequences, R rows in all, with padding where the grid is no whole number of windows.
///
/// A ViT's layer has one window, of all its tokens in their own order.
class Windows {
public:
    Windows() = default;
    /// `patches` is the grid of the embedding.
    Windows(const ModelShape& shape, Grid patches, int layer);

    bool isWhole() const { return m_tokens.empty(); }
    /// S and R, for a layer of that many tokens.
    int size(int tokens) const { return isWhole() ? tokens : m_window.count(); }
    int rows(int tokens) const { return isWhole() ? tokens : int(m_tokens.size()); }

    /// [T, n] -> [R, n] and back. The result lies in `room`, or is `x` itself.
    MatrixRef partition(MatrixRef x, MatrixStack& room) const;
    MatrixRef reverse(MatrixRef x, MatrixStack& room) const;

    /// [S, S]: a head's bias for each pair of a window, from its column of the table [(2M - 1)², heads].
    Matrix bias(const ConstMatrixRef& table, int head) const;
    /// Whether the shift wrapped tokens from opposite edges into this window.
    bool wraps(int window) const;
    /// The bias of such a window, with the pairs that are no neighbours masked.
    Matrix masked(Matrix bias, int window) const;
    /// [T]: tokens that can attend to each other have the same number. It is empty for one whole window.
    std::vector<int> groups() const;

    // These treat `blocks` [R, S] as the block-diagonal [T, T] matrix that it stands for, which is never made.

    Vector row(const ConstMatrixRef& blocks, int query) const;
    Vector column(const ConstMatrixRef& blocks, int key) const;
    /// weights [T] times the matrix, or times its transpose.
    Vector carry(const Vector& weights, const ConstMatrixRef& blocks, bool transposed = false) const;
    /// [R] -> [T]
    Vector onGrid(const Vector& values) const;
    /// The token in a row of window order, or -1 for padding.
    int tokenOf(int row) const { return isWhole() ? row : m_tokens[row]; }

private:
    Grid m_window;
    int m_side = 0;            ///< M
    std::vector<int> m_tokens; ///< [R]
    std::vector<int> m_parts;  ///< [R]: which side of the shift's wrap, down and across, each row lies on.
    std::vector<int> m_rows;   ///< [T]
};

} // namespace vitrine

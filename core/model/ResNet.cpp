#include "core/model/ResNet.h"

namespace vitrine {

FeatureMap ResidualBlock::apply(const ConstMatrixRef& x, Grid grid) const
{
    FeatureMap inner = branch.front().applyRectified(x, grid);
    for (std::size_t i = 1; i + 1 < branch.size(); ++i)
        inner = branch[i].applyRectified(inner.values(), inner.grid());
    if (!shortcut)
        return branch.back().applyRectified(inner.values(), inner.grid(), &x);
    const FeatureMap projected = shortcut->apply(x, grid);
    const ConstMatrixRef added = projected.values();
    return branch.back().applyRectified(inner.values(), inner.grid(), &added);
}

Matrix ResidualBlock::gradient(const ConstMatrixRef& x, Grid grid, const ConstMatrixRef& y,
                               const ConstMatrixRef& dy) const
{
    std::vector<FeatureMap> inner{branch.front().applyRectified(x, grid)};
    for (std::size_t i = 1; i + 1 < branch.size(); ++i)
        inner.push_back(branch[i].applyRectified(inner.back().values(), inner.back().grid()));

    const Matrix dSum = rectifierGradient(y, dy);
    Matrix dInner = dSum;
    for (std::size_t i = inner.size(); i-- > 0;)
        dInner =
            rectifierGradient(inner[i].values(), branch[i + 1].gradient(inner[i].values(), inner[i].grid(), dInner));
    return branch.front().gradient(x, grid, dInner) + (shortcut ? shortcut->gradient(x, grid, dSum) : dSum);
}

void addDigests(const std::vector<ResidualBlock>& blocks, Digest& digest)
{
    for (const ResidualBlock& block : blocks) {
        if (block.shortcut)
            digest.addWord(block.shortcut->digest());
        for (const Convolution& convolution : block.branch)
            digest.addWord(convolution.digest());
    }
}

Matrix ResNet::encode(const ModelShape& shape, const ConstMatrixRef& tokens, Grid patches, int first, int end,
                      const HookList& hooks, const Progress& progress) const
{
    FeatureMap x(shape.gridAt(patches, first - 1), int(tokens.cols()));
    x.values() = tokens;
    progress.report(0, end - first);
    for (int layer = first; layer < end; ++layer) {
        show(hooks, &Hooks::blockInput, layer, x.values());
        x = blocks[layer].apply(x.values(), x.grid());
        show(hooks, &Hooks::mlpActivated, layer, x.values());
        show(hooks, &Hooks::blockOutput, layer, x.values());
        progress.report(layer + 1 - first, end - first);
    }
    return x.values();
}

} // namespace vitrine

#pragma once

namespace vitrine {

enum class OptimizerKind {
    Sgd,   ///< With momentum 0.9 and no weight decay: the paper's fine-tuning.
    AdamW, ///< PyTorch's, with a weight decay of 0.05.
};

enum class Schedule {
    Cosine, ///< The rate rises over the first tenth of the steps, then falls to 0 along a cosine.
    Constant,
};

/// A ViT to train from nothing. Its input is square, and is cut into `grid` by `grid` patches.
struct SmallVit {
    int grid = 8;
    int width = 64;
    int layers = 4;
    int heads = 4;
    int mlpSize = 128;
};

} // namespace vitrine

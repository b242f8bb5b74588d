#pragma once

#include "core/model/Forward.h"

#include <cstddef>
#include <functional>

namespace vitrine {

struct TraceOptions {
    /// Attention is stored if all of it fits in this many bytes, and otherwise recomputed from q and k on demand.
    std::size_t attentionBudget = std::size_t(512) << 20;
};

/// The immutable record of one run. Safe to read from many threads. Layers and heads count from 0.
class Trace {
public:
    /// Runs the model. Throws Error::Code::Limit, before allocating, if the run would not fit in memory.
    Trace(const Model& model, ModelInput input, const TraceOptions& options = {}, const Progress& progress = {});

    int layers() const;
    int heads() const;
    const InputGeometry& geometry() const;
    /// What the model saw.
    const ModelInput& input() const;
    const Output& output() const;
    std::size_t bytes() const;

    /// [T, D]: 0 is the first block's input, l the output of block l - 1, and layers() the last block's output.
    ConstMatrixRef hidden(int index) const;
    /// [T, d]
    ConstMatrixRef queries(HeadId head) const;
    ConstMatrixRef keys(HeadId head) const;

    /// [T]: what `query` looks at. Cheap, stored or not.
    Vector attentionRow(HeadId head, int query) const;
    /// [T]: how much each token looks at `key`. Cheap, stored or not.
    Vector attentionColumn(HeadId head, int key) const;
    /// Shows `visit` the [T, T] matrix, which lives only as long as that call.
    void withAttention(HeadId head, const std::function<void(const ConstMatrixRef&)>& visit) const;
};

} // namespace vitrine

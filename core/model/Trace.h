#pragma once

#include "core/kernels/Buffer.h"
#include "core/model/Cost.h"
#include "core/model/Experiments.h"
#include "core/model/Forward.h"
#include "core/model/KeptActivations.h"
#include "core/model/Windows.h"

#include <cstddef>
#include <functional>

namespace vitrine {

struct TraceOptions {
    /// Attention is stored if all of it fits in this many bytes, and otherwise recomputed from q and k on demand.
    std::size_t attentionBudget = defaultAttentionBudget;
    Experiments experiments;
    /// Keeps a few more activations, which halves the time of backward(), if they too fit in a budget of that size.
    bool keepForBackward = false;
};

/// The immutable record of one run. Safe to read from many threads. Layers and heads count from 0.
/// The rows of the views that it hands out are padded: data() is not one contiguous array.
class Trace {
public:
    /// Runs the model. Throws Error::Code::Limit, before allocating, if the run would not fit in memory.
    Trace(const Model& model, ModelInput input, const TraceOptions& options = {}, const Progress& progress = {});

    int layers() const;
    /// In a model with stages, these are the last layer's heads, and the geometry that its experiments use.
    int heads() const;
    const InputGeometry& geometry() const;
    const ModelShape& shape() const { return m_shape; }
    /// Where a layer's tokens lie. Layer -1 is the embedding.
    InputGeometry geometryAt(int layer) const { return m_shape.geometryAt(geometry(), layer); }
    Grid patches() const { return geometryAt(-1).grid(); }
    Windows windows(int layer) const { return {m_shape, patches(), layer}; }
    const Experiments& experiments() const { return m_experiments; }
    /// What the model saw, after any mask and shuffle.
    const ModelInput& input() const;
    const Output& output() const;
    std::size_t bytes() const;
    /// False where attention is recomputed on demand.
    bool storesAttention() const { return m_attention.count() > 0; }
    /// What keepForBackward kept, or null.
    const KeptActivations* kept() const { return m_kept ? &*m_kept : nullptr; }

    /// [T, D]: 0 is the first block's input, l the output of block l - 1, and layers() the last block's output.
    /// Each lies on the grid of layer index - 1.
    ConstMatrixRef hidden(int index) const;
    /// [T, d], after any rotation by position, and in Swin's window order
    ConstMatrixRef queries(HeadId head) const;
    ConstMatrixRef keys(HeadId head) const;

    /// [T]: what `query` looks at. Cheap, stored or not.
    Vector attentionRow(HeadId head, int query) const;
    /// [T]: how much each token looks at `key`. Cheap, stored or not.
    Vector attentionColumn(HeadId head, int key) const;
    /// Shows `visit` the [T, T] matrix, which lives only as long as that call. Swin's is [R, S]: see Windows.
    void withAttention(HeadId head, const std::function<void(const ConstMatrixRef&)>& visit) const;
    /// [heads, T]: what the pooling query looks at. Empty unless the model pools by attention.
    const Matrix& poolingAttention() const { return m_poolingAttention; }

private:
    class Recorder;

    int indexOf(HeadId head) const { return m_firstHeads[head.layer] + head.head; }

    ModelShape m_shape;
    Experiments m_experiments;
    ModelInput m_input;
    Output m_output;
    std::vector<int> m_firstHeads; ///< By layer, the heads that come before it.
    MatrixStack m_hidden;          ///< L + 1 of [T, D]
    MatrixStack m_queriesAndKeys;  ///< L of [T, 2D]
    MatrixStack m_attention;       ///< L * heads of [T, T]; or none, beyond the budget
    Matrix m_softmaxTotals;        ///< [L * heads * T, 2] where attention is not stored
    std::optional<KeptActivations> m_kept;
    Matrix m_poolingAttention;
};

} // namespace vitrine

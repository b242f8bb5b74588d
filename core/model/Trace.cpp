#include "core/model/Trace.h"

#include "core/base/Memory.h"
#include "core/kernels/Operations.h"
#include "core/model/ExperimentHooks.h"

namespace vitrine {

/// Fills a Trace as the forward pass goes by.
class Trace::Recorder : public Hooks {
public:
    explicit Recorder(Trace& trace) : m_trace(trace) {}

    void input(ModelInput& input) override
    {
        m_trace.m_input = {Matrix(input.pixels.rows(), input.pixels.cols()), input.geometry};
        copyRows(input.pixels, m_trace.m_input.pixels);
    }

    void blockInput(int layer, MatrixRef tokens) override
    {
        if (layer == 0)
            copyRows(tokens, m_trace.m_hidden[0]);
    }

    void qkv(int layer, MatrixRef qkv) override
    {
        copyRows(qkv.leftCols(qkv.cols() / 3 * 2), m_trace.m_queriesAndKeys[layer]);
    }

    std::optional<MatrixRef> placeForAttention(HeadId head) override
    {
        if (m_trace.storesAttention())
            return m_trace.m_attention[m_trace.indexOf(head)];
        return std::nullopt;
    }

    void softmaxTotals(HeadId head, const ConstMatrixRef& totals) override
    {
        if (!m_trace.storesAttention())
            m_trace.m_softmaxTotals.middleRows(m_trace.indexOf(head) * totals.rows(), totals.rows()) = totals;
    }

    void blockOutput(int layer, MatrixRef tokens) override { copyRows(tokens, m_trace.m_hidden[layer + 1]); }

private:
    Trace& m_trace;
};

Trace::Trace(const Model& model, ModelInput input, const TraceOptions& options, const Progress& progress)
    : m_shape(model.shape), m_experiments(options.experiments)
{
    checkInputSize(m_shape, input.geometry.input, options.attentionBudget);

    const int tokens = input.geometry.tokenCount();
    m_input.geometry = input.geometry;
    std::vector<MatrixStack::Shape> states{
        {geometryAt(-1).tokenCount(), m_shape.hasAttention() ? m_shape.stageOf(0).width : m_shape.stemWidth}};
    std::vector<MatrixStack::Shape> queriesAndKeys;
    std::vector<MatrixStack::Shape> attention;
    for (int layer = 0; layer < layers(); ++layer) {
        const ModelShape own = m_shape.at(layer);
        const int count = geometryAt(layer).tokenCount();
        const Windows cut = windows(layer);
        states.push_back({count, own.width});
        queriesAndKeys.push_back({own.heads > 0 ? cut.rows(count) : 0, 2 * own.attentionWidth()});
        m_firstHeads.push_back(int(attention.size()));
        attention.insert(attention.end(), own.heads, {cut.rows(count), cut.size(count)});
    }
    m_hidden = MatrixStack(states);
    m_queriesAndKeys = MatrixStack(queriesAndKeys);
    if (m_shape.hasStages() || attentionBytes(m_shape, tokens) <= options.attentionBudget)
        m_attention = MatrixStack(attention);
    else
        m_softmaxTotals.resize(Eigen::Index(layers()) * heads() * tokens, 2);

    // The experiments come first, so that what is recorded includes them.
    ExperimentHooks experiments(m_experiments);
    Recorder recorder(*this);
    HookList hooks{&experiments, &recorder};
    const std::size_t keptBytes = KeptActivations::bytesFor(m_shape, tokens, layers());
    if (options.keepForBackward && !m_shape.hasStages() && keptBytes <= options.attentionBudget &&
        keptBytes + traceBytes(m_shape, input.geometry.input, options.attentionBudget) <= availableMemory())
        hooks.push_back(&m_kept.emplace(m_shape, tokens, layers()));
    m_output = forward(model, std::move(input), hooks, progress);
    m_poolingAttention = model.readout.poolingAttention(hidden(layers()));
}

int Trace::layers() const
{
    return m_shape.layers;
}

int Trace::heads() const
{
    return m_shape.heads;
}

const InputGeometry& Trace::geometry() const
{
    return m_input.geometry;
}

const ModelInput& Trace::input() const
{
    return m_input;
}

const Output& Trace::output() const
{
    return m_output;
}

std::size_t Trace::bytes() const
{
    const std::size_t keptBytes = KeptActivations::bytesFor(m_shape, geometry().tokenCount(), m_kept ? layers() : 0);
    return m_hidden.bytes() + m_queriesAndKeys.bytes() + m_attention.bytes() + keptBytes +
           sizeof(float) * (m_softmaxTotals.size() + m_poolingAttention.size() + m_input.pixels.size());
}

ConstMatrixRef Trace::hidden(int index) const
{
    return m_hidden[index];
}

ConstMatrixRef Trace::queries(HeadId head) const
{
    const MatrixRef both = m_queriesAndKeys[head.layer];
    const Eigen::Index d = both.cols() / 2 / m_shape.stageOf(head.layer).heads;
    return both.middleCols(head.head * d, d);
}

ConstMatrixRef Trace::keys(HeadId head) const
{
    return queries({head.layer, m_shape.stageOf(head.layer).heads + head.head});
}

Vector Trace::attentionRow(HeadId head, int query) const
{
    if (storesAttention())
        return windows(head.layer).row(m_attention[indexOf(head)], query);
    Matrix row(1, geometry().tokenCount());
    attentionWeights(queries(head).middleRows(query, 1), keys(head), row);
    return row;
}

Vector Trace::attentionColumn(HeadId head, int key) const
{
    if (storesAttention())
        return windows(head.layer).column(m_attention[indexOf(head)], key);
    const Eigen::Index tokens = geometry().tokenCount();
    return attentionToKey(queries(head), keys(head).middleRows(key, 1),
                          m_softmaxTotals.middleRows(indexOf(head) * tokens, tokens));
}

void Trace::withAttention(HeadId head, const std::function<void(const ConstMatrixRef&)>& visit) const
{
    if (storesAttention())
        return visit(m_attention[indexOf(head)]);
    const MatrixStack recomputed(1, geometry().tokenCount(), geometry().tokenCount());
    attentionWeights(queries(head), keys(head), recomputed[0]);
    visit(recomputed[0]);
}

} // namespace vitrine

#include "core/training/NamedTensors.h"

#include "core/training/Parameters.h"

namespace vitrine {
namespace {

class TensorList {
public:
    explicit TensorList(const Model& model) : m_model(model), m_shape(model.shape) {}

    std::vector<NamedTensor> forTransformers() &&
    {
        const std::string root = transformersType(m_shape) + ".";
        const bool isDinov2 = m_shape.family == "DINOv2";
        addEmbedding(root + "embeddings.",
                     {"patch_embeddings.projection", "cls_token", "distillation_token", "register_tokens",
                      "position_embeddings"},
                     m_shape.prefix.count() - m_shape.prefix.registers);
        if (isDinov2) // Only its pre-training reads this.
            add(root + "embeddings.mask_token", {1, m_shape.width}, Matrix::Zero(1, m_shape.width));
        for (int layer = 0; layer < m_shape.layers; ++layer) {
            const std::string at = root + "encoder.layer." + std::to_string(layer) + ".";
            const Block& block = m_model.blocks[layer];
            addNorm(at + (isDinov2 ? "norm1" : "layernorm_before"), block.attentionNorm);
            int part = 0;
            for (const char* name :
                 {"attention.attention.query", "attention.attention.key", "attention.attention.value"})
                addLinear(at + name, block.qkv, part++, 3);
            addLinear(at + "attention.output.dense", block.projection);
            addVector(at + "layer_scale1.lambda1", block.attentionScale);
            addNorm(at + (isDinov2 ? "norm2" : "layernorm_after"), block.mlpNorm);
            addLinear(at + (m_shape.gatedMlp ? "mlp.weights_in"
                            : isDinov2       ? "mlp.fc1"
                                             : "intermediate.dense"),
                      block.widen);
            addLinear(at + (m_shape.gatedMlp ? "mlp.weights_out"
                            : isDinov2       ? "mlp.fc2"
                                             : "output.dense"),
                      block.narrow);
            addVector(at + "layer_scale2.lambda1", block.mlpScale);
        }
        addReadout(root + "layernorm", "classifier");
        return std::move(m_tensors);
    }

    std::vector<NamedTensor> forTimm() &&
    {
        addEmbedding("", {"patch_embed.proj", "cls_token", "dist_token", "reg_token", "pos_embed"},
                     positionedTokens(m_model.embedding) > 0 ? m_shape.prefix.count() : 0);
        for (int layer = 0; layer < m_shape.layers; ++layer) {
            const std::string at = "blocks." + std::to_string(layer) + ".";
            const Block& block = m_model.blocks[layer];
            addNorm(at + "norm1", block.attentionNorm);
            addLinear(at + "attn.qkv", block.qkv);
            addLinear(at + "attn.proj", block.projection);
            addVector(at + "ls1.gamma", block.attentionScale);
            addNorm(at + "norm2", block.mlpNorm);
            addLinear(at + "mlp.fc1", block.widen);
            addLinear(at + "mlp.fc2", block.narrow);
            addVector(at + "ls2.gamma", block.mlpScale);
        }
        addReadout("norm", "head");
        return std::move(m_tensors);
    }

private:
    struct EmbeddingNames {
        std::string projection, classToken, distillation, registers, positions;
    };

    void add(const std::string& name, std::vector<int> shape, Matrix values)
    {
        if (values.size() > 0)
            m_tensors.push_back({name, std::move(shape), [values = std::move(values)] { return values; }});
    }

    void addVector(const std::string& name, const Vector& values) { add(name, {int(values.size())}, values); }

    void addNorm(const std::string& name, const LayerNorm& norm)
    {
        addVector(name + ".weight", norm.gain);
        addVector(name + ".bias", norm.bias);
    }

    /// One of `parts` layers that are stacked in `linear`.
    void addLinear(const std::string& name, const Linear& linear, int part = 0, int parts = 1,
                   std::vector<int> shape = {})
    {
        const int outputs = linear.outputs() / parts;
        if (shape.empty())
            shape = {outputs, linear.inputs()};
        m_tensors.push_back({name + ".weight", std::move(shape),
                             [=]() -> Matrix { return linear.weight().middleRows(part * outputs, outputs); }});
        if (!Linear(linear).biasValues().empty())
            addVector(name + ".bias", linear.bias().segment(part * outputs, outputs));
    }

    void addEmbedding(const std::string& at, const EmbeddingNames& names, int positioned)
    {
        const Embedding& embedding = m_model.embedding;
        const int width = m_shape.width;
        addLinear(at + names.projection, embedding.projection, 0, 1, {width, 3, m_shape.patchSize, m_shape.patchSize});
        int first = 0;
        const auto addTokens = [&](const std::string& name, int count) {
            add(at + name, {1, count, width}, embedding.prefixTokens.middleRows(first, count));
            first += count;
        };
        addTokens(names.classToken, int(m_shape.prefix.classToken));
        addTokens(names.distillation, int(m_shape.prefix.distillation));
        addTokens(names.registers, m_shape.prefix.registers);

        Matrix table(positioned + embedding.patchPositions.rows(), width);
        table.topRows(positioned) = embedding.prefixPositions.topRows(positioned);
        table.bottomRows(embedding.patchPositions.rows()) = embedding.patchPositions;
        add(at + names.positions, {1, int(table.rows()), width}, table);
    }

    void addReadout(const std::string& norm, const std::string& head)
    {
        const Readout& readout = m_model.readout;
        if (readout.tokenNorm)
            addNorm(norm, *readout.tokenNorm);
        if (readout.pooledNorm)
            addNorm("fc_norm", *readout.pooledNorm);
        if (!readout.head)
            return;
        if (readout.pooling != Pooling::ClassAndDistillation)
            return addLinear(head, *readout.head);
        // One head on both tokens is the mean of two heads of twice the weights.
        const Matrix doubled = 2 * readout.head->weight();
        addLinear(head, Linear(doubled.leftCols(m_shape.width), readout.head->bias()));
        addLinear(head + "_dist", Linear(doubled.rightCols(m_shape.width), readout.head->bias()));
    }

    const Model& m_model;
    const ModelShape& m_shape;
    std::vector<NamedTensor> m_tensors;
};

} // namespace

std::string transformersType(const ModelShape& shape)
{
    if (shape.family == "DINOv2")
        return shape.prefix.registers > 0 ? "dinov2_with_registers" : "dinov2";
    return shape.prefix.distillation ? "deit" : "vit";
}

std::vector<NamedTensor> namedTensors(const Model& model, Library library)
{
    return library == Library::Timm ? TensorList(model).forTimm() : TensorList(model).forTransformers();
}

} // namespace vitrine

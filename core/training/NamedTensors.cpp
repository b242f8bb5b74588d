#include "core/training/NamedTensors.h"

#include "core/model/Tensors.h"
#include "core/training/Parameters.h"

#include <map>

namespace vitrine {
namespace {

class TensorList {
public:
    explicit TensorList(const Model& model) : m_model(model), m_shape(model.shape) {}

    std::vector<NamedTensor> forTransformers() &&
    {
        const std::string root = transformersType(m_shape) + ".";
        addEmbedding(root + "embeddings.",
                     {"patch_embeddings.projection", "cls_token", "distillation_token", "register_tokens",
                      "position_embeddings"},
                     m_shape.prefix.count() - m_shape.prefix.registers);
        Names names{{Part::AttentionNorm, "layernorm_before"},
                    {Part::Projection, "attention.output.dense"},
                    {Part::AttentionScale, "layer_scale1.lambda1"},
                    {Part::MlpNorm, "layernorm_after"},
                    {Part::Widen, "intermediate.dense"},
                    {Part::Narrow, "output.dense"},
                    {Part::MlpScale, "layer_scale2.lambda1"},
                    {Part::TokenNorm, root + "layernorm"},
                    {Part::PooledNorm, "fc_norm"},
                    {Part::Head, "classifier"}};
        if (m_shape.hasLayerScale) { // DINOv2's class has other names, and a mask token that only pre-training reads.
            add(root + "embeddings.mask_token", {1, m_shape.width}, Matrix::Zero(1, m_shape.width));
            names[Part::AttentionNorm] = "norm1";
            names[Part::MlpNorm] = "norm2";
            names[Part::Widen] = m_shape.gatedMlp ? "mlp.weights_in" : "mlp.fc1";
            names[Part::Narrow] = m_shape.gatedMlp ? "mlp.weights_out" : "mlp.fc2";
        }
        return addTheRest(root + "encoder.layer.",
                          {"attention.attention.query", "attention.attention.key", "attention.attention.value"}, names);
    }

    std::vector<NamedTensor> forTimm() &&
    {
        addEmbedding("", {"patch_embed.proj", "cls_token", "dist_token", "reg_token", "pos_embed"},
                     positionedTokens(m_model.embedding) > 0 ? m_shape.prefix.count() : 0);
        return addTheRest("blocks.", {"attn.qkv"},
                          {{Part::AttentionNorm, "norm1"},
                           {Part::Projection, "attn.proj"},
                           {Part::AttentionScale, "ls1.gamma"},
                           {Part::MlpNorm, "norm2"},
                           {Part::Widen, "mlp.fc1"},
                           {Part::Narrow, "mlp.fc2"},
                           {Part::MlpScale, "ls2.gamma"},
                           {Part::TokenNorm, "norm"},
                           {Part::PooledNorm, "fc_norm"},
                           {Part::Head, "head"}});
    }

private:
    using Names = std::map<Part, std::string>;
    struct EmbeddingNames {
        std::string projection, classToken, distillation, registers, positions;
    };

    void add(const std::string& name, std::vector<int> shape, Matrix values)
    {
        if (values.size() > 0)
            m_tensors.push_back({name, std::move(shape), [values = std::move(values)] { return values; }});
    }

    void addVector(const std::string& name, const Vector& values) { add(name, {int(values.size())}, values); }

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

    /// Adds the blocks and the read-out. `qkv` names one fused layer, or three.
    std::vector<NamedTensor> addTheRest(const std::string& blocks, const std::vector<std::string>& qkv,
                                        const Names& names)
    {
        std::string at;
        const auto onLinear = [&](Part part, const Linear& linear) {
            if (part == Part::Qkv) {
                for (int i = 0; i < std::ssize(qkv); ++i)
                    addLinear(at + qkv[i], linear, i, int(qkv.size()));
            } else if (part == Part::Head && m_model.readout.pooling == Pooling::ClassAndDistillation) {
                // One head on both tokens is the mean of two heads of twice the weights.
                const Matrix doubled = 2 * linear.weight();
                addLinear(names.at(part), Linear(doubled.leftCols(m_shape.width), linear.bias()));
                addLinear(names.at(part) + "_dist", Linear(doubled.rightCols(m_shape.width), linear.bias()));
            } else {
                addLinear(at + names.at(part), linear);
            }
        };
        const Overloaded visit{onLinear,
                               [&](Part part, const LayerNorm& norm) {
                                   addVector(at + names.at(part) + ".weight", norm.gain);
                                   addVector(at + names.at(part) + ".bias", norm.bias);
                               },
                               [&](Part part, const Vector& scale) { addVector(at + names.at(part), scale); }};
        for (int layer = 0; layer < m_shape.layers; ++layer) {
            at = blocks + std::to_string(layer) + ".";
            forEachInBlock(m_model.blocks[layer], visit);
        }
        at.clear();
        forEachInReadout(m_model.readout, visit);
        return std::move(m_tensors);
    }

    const Model& m_model;
    const ModelShape& m_shape;
    std::vector<NamedTensor> m_tensors;
};

} // namespace

std::string transformersType(const ModelShape& shape)
{
    if (shape.hasLayerScale)
        return shape.prefix.registers > 0 ? "dinov2_with_registers" : "dinov2";
    return shape.prefix.distillation ? "deit" : "vit";
}

std::vector<NamedTensor> namedTensors(const Model& model, Library library)
{
    return library == Library::Timm ? TensorList(model).forTimm() : TensorList(model).forTransformers();
}

} // namespace vitrine

#include "core/checkpoint/families/Family.h"
#include "core/model/Decoder.h"

// The decoder of transformers' ViTMAEForPreTraining.

namespace vitrine {

void readMaeDecoder(Weights& weights, const Config& config, float epsilon, Model& model)
{
    const auto decoder = std::make_shared<Decoder>();
    Model& transformer = decoder->transformer;
    ModelShape& shape = transformer.shape;
    const std::string blocks = "decoder.decoder_layers.";
    shape.width = weights.dimension("decoder.decoder_embed.weight", 2, 0);
    shape.layers = weights.countNumbered(blocks);
    shape.mlpSize = weights.dimension(blocks + "0.mlp.fc2.weight", 2, 1);
    shape.heads = config["decoder_num_attention_heads"].integer(16, 1, widestConfiguredLayer);
    if (shape.width % shape.heads != 0)
        config["decoder_num_attention_heads"].refuse("must divide the decoder's width, " + std::to_string(shape.width));
    transformer.activation = model.activation;

    decoder->entry = weights.linear({"decoder.decoder_embed"}, {shape.width, model.shape.width});
    const Matrix maskToken = weights.matrix("decoder.mask_token", {1, 1, shape.width}, shape.width);
    Embedding& embedding = transformer.embedding;
    embedding.trainedGrid = model.embedding.trainedGrid;
    const int patches = embedding.trainedGrid.count();
    const Matrix positions = weights.matrix("decoder.decoder_pos_embed", {1, 1 + patches, shape.width}, shape.width);
    if (weights.isReading()) {
        decoder->maskToken = maskToken;
        embedding.prefixPositions = positions.topRows(1);
        embedding.patchPositions = positions.bottomRows(patches);
    }
    readBlocks(weights,
               {.blocks = blocks,
                .qkv = {"attention.q_proj", "attention.k_proj", "attention.v_proj"},
                .parts = {{Part::AttentionNorm, "layernorm_before"},
                          {Part::Projection, "attention.o_proj"},
                          {Part::MlpNorm, "layernorm_after"},
                          {Part::Widen, "mlp.fc1"},
                          {Part::Narrow, "mlp.fc2"}},
                .qkvBias = weights.has(blocks + "0.attention.q_proj.bias")},
               epsilon, transformer);
    decoder->norm = weights.norm("decoder.decoder_norm", shape.width, epsilon);
    const std::int64_t side = model.shape.patchSize;
    decoder->pixels = weights.linear({"decoder.decoder_pred"}, {side * side * model.shape.channels, shape.width});
    decoder->predictsStandardised = config["norm_pix_loss"].flag(false);

    model.shape.parameters.decoder = shape.parameters.total() + weights.takeParameterCount();
    model.shape.hasDecoder = true;
    model.decoder = decoder;
}

} // namespace vitrine

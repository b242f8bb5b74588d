#pragma once

#include "core/base/Shapes.h"
#include "core/model/Scoring.h"

#include <cstdint>
#include <string>

namespace vitrine {

/// CLIP's tokenizer merges byte pairs. SigLIP's is a SentencePiece model, and so is Gemma's, which SigLIP 2 uses.
enum class TokenizerKind { BytePairs, SentencePieces, Gemma };

/// What can be said about a model without its weights.
struct ModelShape {
    std::string family; ///< Only shown, as "ViT" or "DINOv2". Behaviour follows the traits below.
    int layers = 0;     ///< L
    int width = 0;      ///< D
    int mlpSize = 0;    ///< F
    int heads = 0;
    int patchSize = 0; ///< P; with a convolutional stem, its total stride
    int classes = 0;   ///< C; 0 for a model that predicts nothing
    PrefixTokens prefix;
    Size inputSize;         ///< The recipe's.
    bool gatedMlp = false;  ///< SwiGLU
    bool hasStem = false;   ///< A small CNN encodes the patches.
    bool readsMean = false; ///< The read-out pools the patches and reads no class token.

    /// Parameters by where they sit; LayerScale counts with the norms.
    struct Parameters {
        std::int64_t embedding = 0;
        std::int64_t attention = 0;
        std::int64_t mlp = 0;
        std::int64_t norms = 0;
        std::int64_t head = 0;
        std::int64_t decoder = 0; ///< A masked autoencoder's, which is no part of the total.

        std::int64_t total() const { return embedding + attention + mlp + norms + head; }
    } parameters;

    Scoring scoring = Scoring::Softmax;
    int channels = 3;        ///< 1 in a model of grey levels, which is still given three planes, all equal.
    int joinedWidth = 0;     ///< heads * d where that is not D, as vit-pytorch allows; otherwise 0
    int textLength = 0;      ///< The tokens that the checkpoint's text encoder reads; 0 where it has none.
    bool isRotary = false;   ///< Positions turn queries and keys in every block, and nothing is added to the tokens.
    bool hasDecoder = false; ///< A masked autoencoder, which can fill in hidden patches.
    bool hasLayerScale = false;
    /// The model was trained as DINOv2 is, so its patch features are what it is known for.
    bool isSelfDistilled = false;
    bool isFineTunable = false;     ///< transformers or timm has a classifier that a tuned copy can be saved as.
    bool readsTextCausally = false; ///< Each token of a text attends only to those before it, as in CLIP.
    bool judgesWordsSingly = false; ///< The model was trained with a sigmoid for each pair, as SigLIP was.
    TokenizerKind tokenizer = TokenizerKind::SentencePieces;

    /// Words can be its classes, as in CLIP and SigLIP.
    bool takesWords() const { return textLength > 0; }
    /// As SigLIP does. Then readsMean holds too.
    bool poolsByAttention() const { return prefix.poolingQuery; }
    /// The heads side by side: the width of all queries, of all keys and of all values.
    int attentionWidth() const { return joinedWidth > 0 ? joinedWidth : width; }
    /// d
    int headWidth() const { return attentionWidth() / heads; }
    /// The outputs of the MLP's first layer.
    int widenedSize() const { return gatedMlp ? 2 * mlpSize : mlpSize; }
};

} // namespace vitrine

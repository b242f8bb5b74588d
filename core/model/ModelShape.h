#pragma once

#include "core/base/Shapes.h"
#include "core/image/InputGeometry.h"
#include "core/image/Recipe.h"
#include "core/model/Scoring.h"

#include <cstdint>
#include <string>
#include <vector>

namespace vitrine {

/// CLIP's tokenizer merges byte pairs. SigLIP's is a SentencePiece model, and so is Gemma's, which SigLIP 2 uses.
enum class TokenizerKind { BytePairs, SentencePieces, Gemma };

/// Consecutive layers of one width, on one grid. A ResNet's layer is a residual block, whose units are its channels.
struct Stage {
    int layers = 0;
    int width = 0;
    int mlpSize = 0;
    int heads = 0;
    int stride = 0; ///< The input's pixels from one token to the next.
    int window = 0; ///< M: attention keeps to windows of M x M tokens, as in Swin.
};

/// The libraries differ in how they cut a grid that is no whole number of windows.
enum class WindowRule { Transformers, Timm, Torchvision };

/// What can be said about a model without its weights. Where the width, the MLP size and the heads change with depth,
/// those here are the last layer's, and at() has any layer's.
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

    std::vector<Stage> stages; ///< A plain ViT is one stage, and lists none.
    WindowRule windowRule = WindowRule::Transformers;
    int stemWidth = 0;        ///< The channels that a ResNet's first block reads; 0 in a transformer.
    double flopsPerPixel = 0; ///< In a ResNet's convolutions.

    bool hasStages() const { return !stages.empty(); }
    bool hasAttention() const { return stemWidth == 0; }
    Stage stageOf(int layer) const;
    int firstLayerOfStage(int layer) const;
    /// The shape of a plain model whose layers are all like this one.
    ModelShape at(int layer) const;
    /// Where that layer's tokens lie. Layer -1 is the embedding.
    InputGeometry geometryAt(const InputGeometry& input, int layer) const;
    /// The same, from the grid of the embedding.
    Grid gridAt(Grid patches, int layer) const;
    /// The side of the squares that experiments paint, shuffle and delete. With stages it is that of ViT-B/16's patch.
    int tileSize() const { return hasStages() ? 16 : patchSize; }
    /// Where an input of that size falls on a photo, cut into those squares.
    InputGeometry planInput(Size photo, const Recipe& recipe, Size input) const;

    /// Words can be its classes, as in CLIP and SigLIP.
    bool takesWords() const { return textLength > 0; }
    /// As SigLIP does. Then readsMean holds too.
    bool poolsByAttention() const { return prefix.poolingQuery; }
    /// The heads side by side: the width of all queries, of all keys and of all values.
    int attentionWidth() const { return joinedWidth > 0 ? joinedWidth : width; }
    /// d
    int headWidth() const { return heads > 0 ? attentionWidth() / heads : 0; }
    /// The outputs of the MLP's first layer.
    int widenedSize() const { return gatedMlp ? 2 * mlpSize : mlpSize; }
};

} // namespace vitrine

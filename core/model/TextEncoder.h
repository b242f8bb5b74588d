#pragma once

#include "core/base/Progress.h"
#include "core/model/Model.h"

#include <functional>

namespace vitrine {

/// The text tower of CLIP or SigLIP, of width D, which embeds a text in E numbers. See loadTextEncoder().
struct TextEncoder {
    Model transformer; ///< Only its shape, activation and blocks are filled.
    int vocabulary = 0;
    /// [D]: a token's row of the table. It is read from the file, since the table can outweigh all the blocks.
    std::function<Vector(int id)> tokenEmbedding;
    Matrix positions; ///< [length, D]
    LayerNorm norm;
    Linear projection; ///< D -> E
    /// CLIP attends causally and reads the first token of this id. SigLIP has none: it attends to all positions,
    /// padding included, and reads the last.
    std::optional<int> endToken;
    bool readsHighestToken = false; ///< In place of the end token, which differs only for a token that was added later.

    int length() const { return int(positions.rows()); }
    /// Returns the size of the weights that are held in memory.
    std::size_t bytes() const;
};

/// [texts, E], each of length 1. A text is its token ids: for SigLIP, padded to length(); for CLIP, with its start and
/// end tokens, padded or not. Throws Error::Code::Model for ids that do not fit the encoder. Progress counts texts, and
/// memory does not grow with their number, but for the result.
Matrix encodeTexts(const TextEncoder& encoder, const std::vector<std::vector<int>>& texts,
                   const Progress& progress = {});

/// `model` with words as its classes, given their embeddings [C, E] and labels [C]. The two share every Linear.
/// Throws Error::Code::Usage if the model takes no words, or there are none.
Model withWords(const Model& model, const ConstMatrixRef& embeddings, std::vector<std::string> labels);

} // namespace vitrine

#include "core/model/TextEncoder.h"

#include "core/base/Error.h"
#include "core/model/Forward.h"

#include <algorithm>
#include <map>
#include <span>

namespace vitrine {
namespace {

/// Enough to keep the kernels busy, in about 30 MB at width 768.
constexpr int textRowsPerBatch = 1024;

[[noreturn]] void refuseTokens(const std::string& cause)
{
    throw Error(Error::Code::Model, "", cause, "Check that the tokenizer's files belong to this model.");
}

/// The position whose output stands for the text.
int readPosition(const TextEncoder& encoder, const std::vector<int>& ids)
{
    for (const int id : ids) {
        if (id < 0 || id >= encoder.vocabulary)
            refuseTokens("The text encoder knows " + std::to_string(encoder.vocabulary) +
                         " tokens, and none with the id " + std::to_string(id) + ".");
    }
    if (std::ssize(ids) > encoder.length() || (!encoder.endToken && std::ssize(ids) < encoder.length()))
        refuseTokens("The text encoder reads " + std::to_string(encoder.length()) + " tokens, and a text has " +
                     std::to_string(ids.size()) + ".");
    if (!encoder.endToken)
        return encoder.length() - 1;
    const auto end = std::ranges::find(ids, *encoder.endToken);
    if (end == ids.end())
        refuseTokens("A text lacks the end token, whose id is " + std::to_string(*encoder.endToken) + ".");
    return int((encoder.readsHighestToken ? std::max_element(ids.begin(), end + 1) : end) - ids.begin());
}

/// [texts, E]
Matrix encodeTextBatch(const TextEncoder& encoder, std::span<const std::vector<int>> texts, std::span<const int> read,
                       const Progress& progress)
{
    // Under a causal mask, nothing after the position that is read can change it.
    const int count = int(texts.size());
    const int length = std::ranges::max(read) + 1;
    const ModelShape& shape = encoder.transformer.shape;

    std::map<int, Vector> rows;
    Matrix z = encoder.positions.topRows(length).replicate(count, 1); // [count · length, D]
    for (int text = 0; text < count; ++text) {
        for (int position = 0; position <= read[text]; ++position) {
            const int id = texts[text][position];
            if (!rows.contains(id))
                rows[id] = encoder.tokenEmbedding(id);
            z.row(text * length + position) += rows[id];
        }
    }
    z = encode(encoder.transformer, z, {.count = count, .causal = encoder.endToken.has_value()}, 0, shape.layers, {},
               progress);

    Matrix y(count, shape.width);
    for (int text = 0; text < count; ++text)
        y.row(text) = z.row(text * length + read[text]);
    encoder.norm.apply(y, y);
    return WordSpace{encoder.projection}.embed(y);
}

} // namespace

std::size_t TextEncoder::bytes() const
{
    return sizeof(float) * std::size_t(transformer.shape.parameters.total());
}

Matrix encodeTexts(const TextEncoder& encoder, const std::vector<std::vector<int>>& texts, const Progress& progress)
{
    std::vector<int> read;
    read.reserve(texts.size());
    for (const std::vector<int>& ids : texts)
        read.push_back(readPosition(encoder, ids));

    const int total = int(texts.size());
    const int batch = texts.empty() ? 1 : std::max(1, textRowsPerBatch / (std::ranges::max(read) + 1));
    Matrix embeddings(total, encoder.projection.outputs());
    progress.report(0, total);
    for (int first = 0; first < total; first += batch) {
        const int count = std::min(batch, total - first);
        embeddings.middleRows(first, count) =
            encodeTextBatch(encoder, std::span(texts).subspan(first, count), std::span(read).subspan(first, count),
                            {progress.stop, {}});
        progress.report(first + count, total);
    }
    return embeddings;
}

Model withWords(const Model& model, const ConstMatrixRef& embeddings, std::vector<std::string> labels)
{
    const std::optional<WordSpace>& space = model.readout.wordSpace;
    if (!space)
        throw Error(Error::Code::Usage, "", "This model has no text encoder, so it takes no words.",
                    "Choose a CLIP or SigLIP model.");
    if (embeddings.rows() == 0)
        throw Error(Error::Code::Usage, "", "There are no words to compare the photo with.", "Give at least one.");
    const int size = space->projection ? space->projection->outputs() : model.shape.width;
    if (embeddings.cols() != size || std::ssize(labels) != embeddings.rows())
        throw Error(Error::Code::Usage, "",
                    "Each word needs one label, and an embedding of " + std::to_string(size) + " numbers.",
                    "Encode the words with this model's own text encoder.");

    Model asked = model;
    asked.readout.hidden.reset();
    asked.readout.head = Linear(Matrix(embeddings * space->scale), Vector::Constant(embeddings.rows(), space->bias));
    asked.readout.headIsWords = true;
    asked.readout.labels = std::move(labels);
    asked.shape.classes = int(embeddings.rows());
    asked.shape.scoring = Scoring::Softmax;
    return asked;
}

} // namespace vitrine

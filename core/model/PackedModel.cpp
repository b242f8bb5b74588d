#include "core/model/PackedModel.h"

#include "core/base/Error.h"
#include "core/model/Stem.h"
#include "core/model/Summations.h"
#include "core/model/Tensors.h"

#include <bit>
#include <cstring>

namespace vitrine {
namespace {

static_assert(std::endian::native == std::endian::little);

/// Walks a Model's fields in one order, and either appends each to a string or fills it from one.
class ModelArchive {
public:
    ModelArchive() = default;
    explicit ModelArchive(std::string_view bytes) : m_unread(bytes), m_reads(true) {}

    void operator()(auto&... fields) { (transfer(fields), ...); }

    std::string written;

private:
    void transferBytes(void* data, std::size_t size)
    {
        if (size == 0)
            return;
        if (!m_reads) {
            written.append(static_cast<const char*>(data), size);
            return;
        }
        if (size > m_unread.size())
            throw Error(Error::Code::Model, {}, "The packed model is cut short.");
        std::memcpy(data, m_unread.data(), size);
        m_unread.remove_prefix(size);
    }

    template <typename Plain>
    requires std::is_arithmetic_v<Plain> || std::is_enum_v<Plain>
    void transfer(Plain& value) { transferBytes(&value, sizeof(value)); }

    template <int Rows>
    void transfer(Eigen::Matrix<float, Rows, Eigen::Dynamic, Eigen::RowMajor>& tensor)
    {
        int rows = int(tensor.rows());
        int columns = int(tensor.cols());
        bool isHalf = (tensor.array().abs() <= float(Eigen::NumTraits<Eigen::half>::highest())).all();
        (*this)(rows, columns, isHalf);
        Eigen::Matrix<Eigen::half, Rows, Eigen::Dynamic, Eigen::RowMajor> halves = tensor.template cast<Eigen::half>();
        tensor.resize(rows, columns);
        halves.resize(rows, columns);
        if (isHalf) {
            transferBytes(halves.data(), sizeof(Eigen::half) * halves.size());
            tensor = halves.template cast<float>();
        } else {
            transferBytes(tensor.data(), sizeof(float) * tensor.size());
        }
    }

    void transfer(Linear& layer)
    {
        Matrix weight = m_reads ? Matrix() : layer.weight();
        Vector bias = m_reads ? Vector() : layer.bias();
        (*this)(weight, bias);
        if (m_reads)
            layer = Linear(weight, bias);
    }

    /// Transfers whether the part is there, and not what it holds.
    template <typename Piece>
    void presence(std::optional<Piece>& part)
    {
        bool isThere = part.has_value();
        transfer(isThere);
        if (isThere && !part)
            part.emplace();
    }

    template <typename Piece>
    void transfer(std::optional<Piece>& part)
    {
        presence(part);
        if (part)
            transfer(*part);
    }

    template <typename Piece>
    void transfer(std::vector<Piece>& parts)
    {
        int count = int(parts.size());
        transfer(count);
        parts.resize(count);
        for (Piece& part : parts)
            transfer(part);
    }

    void transfer(LayerNorm& norm) { (*this)(norm.gain, norm.bias, norm.epsilon); }
    void transfer(Size& size) { (*this)(size.width, size.height); }
    void transfer(Convolution& convolution) { convolution.visitFields(*this); }
    void transfer(ResidualBlock& block) { (*this)(block.shortcut, block.branch); }
    void transfer(WordSpace& space) { (*this)(space.projection, space.scale, space.bias); }

    void transfer(ModelShape& shape)
    {
        (*this)(shape.layers, shape.width, shape.mlpSize, shape.heads, shape.patchSize, shape.classes, shape.inputSize);
        (*this)(shape.prefix.classToken, shape.prefix.distillation, shape.prefix.registers, shape.prefix.poolingQuery);
        (*this)(shape.gatedMlp, shape.hasStem, shape.readsMean, shape.scoring, shape.channels, shape.joinedWidth,
                shape.isRotary, shape.hasLayerScale);
    }

    void transfer(Recipe& recipe)
    {
        for (int channel = 0; channel < 3; ++channel)
            (*this)(recipe.mean[channel], recipe.deviation[channel]);
        (*this)(recipe.inputSize, recipe.filter, recipe.fit, recipe.cropWidth, recipe.cropHeight, recipe.library,
                recipe.grey, recipe.keepsFractions);
    }

    void transfer(Model& model)
    {
        Embedding& embedding = model.embedding;
        Readout& readout = model.readout;
        (*this)(model.shape, model.recipe, model.activation, model.rotaryBase);
        (*this)(embedding.trainedGrid.rows, embedding.trainedGrid.columns, embedding.antialiasPositions);
        (*this)(readout.pooling, readout.firstPooledToken, readout.wordSpace, readout.headIsWords);
        if (model.shape.hasStem) {
            Stem stem = m_reads ? Stem({}, {}, 0) : *embedding.stem;
            stem.visitFields(*this);
            embedding.stem = std::make_shared<const Stem>(std::move(stem));
        }

        // Once the model has all of its parts, the list of tensors fills them.
        model.blocks.resize(model.shape.layers);
        for (auto* norm :
             {&embedding.norm, &embedding.patchNorm, &embedding.projectedNorm, &readout.tokenNorm, &readout.pooledNorm})
            presence(*norm);
        presence(readout.hidden);
        presence(readout.head);
        presence(readout.attentionPool);
        if (readout.attentionPool)
            (*this)(readout.attentionPool->heads, readout.attentionPool->activation);
        forEachTensor(model, [this](Part, auto& tensor) { this->transfer(tensor); });
    }

    std::string_view m_unread;
    bool m_reads = false;
};

} // namespace

std::string packModel(Model model)
{
    if (model.shape.hasStages())
        throw Error(Error::Code::Usage, {}, "A web page can carry a plain ViT, but not Swin or a ResNet.",
                    "Choose a ViT, such as vit-ti16.");
    ModelArchive archive;
    archive(model);
    return std::move(archive.written);
}

Model unpackModel(std::string_view bytes)
{
    Model model;
    ModelArchive archive(bytes);
    archive(model);
    chooseSummations(model);
    return model;
}

} // namespace vitrine

// ResNet (He et al. 2016), from timm, torchvision or transformers. The tensors show its sizes, and not its strides,
// which are the same in all three unless a config of transformers says otherwise.

#include "core/checkpoint/families/Staged.h"
#include "core/checkpoint/formats/CheckpointFile.h"
#include "core/model/Stem.h"

namespace vitrine {
namespace {

class ResNetReader {
public:
    ResNetReader(Weights& weights, const CheckpointSource& source) : m_weights(weights), m_source(source) {}

    Model read() &&
    {
        constexpr int mostStages = 4;
        const Config& config = m_source.config;
        if (activationNamed(config["hidden_act"], m_source.options.activation.value_or(Activation::Relu)) !=
            Activation::Relu)
            refuseCheckpoint(m_source.file, "Only a ResNet with ReLU is supported.", "Use one with that activation.");
        m_shape.family = "ResNet";
        m_model.activation = Activation::Relu;
        Flow flow = readStem();
        for (int stage = 1; stage <= mostStages; ++stage) {
            const std::string at = "layer" + std::to_string(stage) + ".";
            const int layers = m_weights.countNumbered(at);
            if (layers == 0)
                break;
            const bool halves = stage > 1 || config["downsample_in_first_stage"].flag(false);
            for (int index = 0; index < layers; ++index)
                readBlock(at + std::to_string(index) + ".", flow, index == 0 && halves ? 2 : 1, index == 0);
            addStage({.layers = layers, .width = flow.channels, .mlpSize = flow.channels, .stride = flow.stride},
                     m_shape);
        }
        m_model.resNet = std::make_shared<const ResNet>(std::move(m_net));
        chooseStagedRecipe(m_source, "resnet", 224, m_model);
        readMeanAndHead(m_weights, m_source, m_model);
        return std::move(m_model);
    }

private:
    /// A feature map's channels, and the input's pixels from one of its places to the next.
    struct Flow {
        int channels;
        int stride;
    };

    /// Advances `flow` to the convolution's result.
    Convolution readConvolution(const std::string& name, const std::string& norm, int side, int stride, Flow& flow,
                                std::int64_t& parameters)
    {
        const int outputs = m_weights.dimension(name + ".weight", 4, 0);
        const int length = flow.channels * side * side;
        const Matrix kernel = m_weights.matrix(name + ".weight", {outputs, flow.channels, side, side}, length);
        parameters += m_weights.takeParameterCount();
        const LayerNorm learned = m_weights.norm(norm, outputs, 1e-5F);
        m_shape.parameters.norms += m_weights.takeParameterCount();
        const ChannelNorm batchNorm{learned.gain, learned.bias, m_weights.vector(norm + ".running_mean", outputs),
                                    m_weights.vector(norm + ".running_var", outputs), learned.epsilon};
        m_weights.takeParameterCount(); // The statistics are no parameters.
        m_weights.ignore(norm + ".num_batches_tracked");
        if ((batchNorm.variance.array() < 0).any())
            m_weights.refuse(norm + ".running_var", "has a negative variance");

        flow = {outputs, flow.stride * stride};
        m_shape.flopsPerPixel += 2.0 * length * outputs / (flow.stride * flow.stride);
        if (side == ResNet::filterSide)
            m_net.firstFilters = kernel;
        return m_weights.isReading() ? Convolution(kernel, side, stride, batchNorm) : Convolution();
    }

    Flow readStem()
    {
        m_shape.channels = inputChannels(m_weights, "conv1");
        if (m_weights.dimension("conv1.weight", 4, 2) != ResNet::filterSide)
            refuseCheckpoint(m_source.file,
                             "This ResNet does not start with a 7 x 7 convolution, so its strides cannot be known.",
                             "Use a ResNet as torchvision, timm or transformers builds it.");
        Flow flow{m_shape.channels, 1};
        Convolution root = readConvolution("conv1", "bn1", ResNet::filterSide, 2, flow, m_shape.parameters.embedding);
        m_shape.patchSize = flow.stride *= 2; // The pooling halves the grid again.
        m_shape.stemWidth = flow.channels;
        m_model.embedding.stem = std::make_shared<Stem>(std::move(root), std::vector<ResidualBlock>(), flow.stride);
        return flow;
    }

    void readBlock(const std::string& at, Flow& flow, int stride, bool opensStage)
    {
        std::int64_t& parameters = m_shape.parameters.mlp;
        ResidualBlock& block = m_net.blocks.emplace_back();
        Flow shortcut = flow;
        if (opensStage && (stride > 1 || m_weights.hasPrefix(at + "downsample.")))
            block.shortcut = readConvolution(at + "downsample.0", at + "downsample.1", 1, stride, shortcut, parameters);
        const std::vector<int> sides = m_weights.has(at + "conv3.weight") ? std::vector{1, 3, 1} : std::vector{3, 3};
        const int strided = sides.size() == 3 && !m_source.config["downsample_in_bottleneck"].flag(false) ? 1 : 0;
        for (int i = 0; i < std::ssize(sides); ++i)
            block.branch.push_back(readConvolution(at + "conv" + std::to_string(i + 1),
                                                   at + "bn" + std::to_string(i + 1), sides[i],
                                                   i == strided ? stride : 1, flow, parameters));
        if (flow.channels != shortcut.channels)
            m_weights.refuse(at + "conv" + std::to_string(sides.size()) + ".weight",
                             "does not have its shortcut's channels");
    }

    Weights& m_weights;
    const CheckpointSource& m_source;
    Model m_model;
    ModelShape& m_shape = m_model.shape;
    ResNet m_net;
};

} // namespace

Model readResNet(Weights& weights, const CheckpointSource& source)
{
    return ResNetReader(weights, source).read();
}

} // namespace vitrine

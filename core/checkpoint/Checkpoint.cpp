#include "core/checkpoint/Checkpoint.h"

#include "core/checkpoint/Labels.h"
#include "core/checkpoint/families/Family.h"
#include "core/checkpoint/formats/CheckpointFile.h"
#include "core/checkpoint/formats/WeightFiles.h"

namespace vitrine {
namespace {

Adapter chooseAdapter(const Config& config, const std::filesystem::path& folder)
{
    const std::string type = config["model_type"].text();
    if (type == "timm_wrapper" || (type.empty() && config["architecture"]))
        return timmAdapter(config);
    if (type.empty()) {
        refuseCheckpoint(config.file(), "The file names neither a \"model_type\" nor an \"architecture\".",
                         "Use the config.json that transformers or timm saved with the weights.");
    }
    return transformersAdapter(config, folder);
}

Weights openWeights(const CheckpointPaths& paths)
{
    if (paths.weights.empty()) {
        refuseCheckpoint(paths.folder, "The folder has no weights.",
                         "Add the model's model.safetensors or pytorch_model.bin.");
    }
    return {paths.weights, readWeightFiles(paths.weights)};
}

/// A checkpoint whose config, tensor names and shapes agree.
class CheckedCheckpoint {
public:
    explicit CheckedCheckpoint(const CheckpointPaths& paths)
        : m_config(Config::read(paths.config)), m_adapter(chooseAdapter(m_config, paths.folder)),
          m_weights(openWeights(paths))
    {
        const Model outline = m_adapter(m_weights);
        m_weights.requireAllUsed();
        m_shape = outline.shape;
        m_shape.inputSize = outline.recipe.inputSize;
        if (std::min(m_shape.inputSize.width, m_shape.inputSize.height) < m_shape.patchSize) {
            refuseCheckpoint(paths.folder, "The model's input size is smaller than one patch.",
                             "Check that its preprocessing settings belong to this model.");
        }
        m_labels = readLabels(m_config, m_shape.classes);
    }

    const ModelShape& shape() const { return m_shape; }

    Model load(const Progress& progress)
    {
        m_weights.startReading(progress);
        Model model = m_adapter(m_weights);
        model.shape = m_shape;
        model.readout.labels = m_labels;
        return model;
    }

private:
    Config m_config;
    Adapter m_adapter;
    Weights m_weights;
    ModelShape m_shape;
    std::vector<std::string> m_labels;
};

} // namespace

Model loadModel(const std::filesystem::path& path, const Progress& progress)
{
    return CheckedCheckpoint(locateCheckpoint(path)).load(progress);
}

ModelShape describeModel(const std::filesystem::path& path)
{
    return CheckedCheckpoint(locateCheckpoint(path)).shape();
}

} // namespace vitrine

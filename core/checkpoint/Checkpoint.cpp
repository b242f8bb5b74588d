#include "core/checkpoint/Checkpoint.h"

#include "core/base/Error.h"
#include "core/checkpoint/Labels.h"
#include "core/checkpoint/Opening.h"
#include "core/checkpoint/families/Inference.h"
#include "core/checkpoint/formats/CheckpointFile.h"
#include "core/model/Summations.h"
#include "core/model/TextEncoder.h"

#include <algorithm>

namespace vitrine {
namespace {

/// Throws the questions that have come up. A stored Scene that relied on their stand-ins gets a warning instead.
void askOrWarn(const CheckpointSource& source, Warnings& warnings)
{
    if (source.findings.questions.empty())
        return;
    const Error asked(pathText(source.file), source.findings.questions);
    if (!source.options.guessesAsBefore)
        throw Error(asked);
    warnings.push_back({asked.subject(),
                        asked.cause() + " This was stored when Vitrine guessed, and keeps those guesses.",
                        asked.remedy(), Warning::Code::FormerGuesses});
}

/// A checkpoint whose tensor names and shapes make a model.
class CheckedCheckpoint {
public:
    CheckedCheckpoint(const std::filesystem::path& path, const LoadOptions& options)
        : CheckedCheckpoint(openCheckpoint(path, options))
    {
    }

    const ModelShape& shape() const { return m_outline.shape; }
    const Warnings& warnings() const { return m_outline.warnings; }

    Model load(const Progress& progress)
    {
        m_weights.startReading(progress);
        Model model = readFamily(m_weights, m_source);
        model.shape = m_outline.shape;
        model.recipe = m_outline.recipe;
        model.readout.labels = m_outline.readout.labels;
        model.warnings = m_outline.warnings;
        chooseSummations(model);
        return model;
    }

private:
    explicit CheckedCheckpoint(OpenedCheckpoint opened)
        : m_source(std::move(opened.source)),
          m_weights(m_source.file, opened.backbone.place.root, std::move(opened.backbone.tensors)),
          m_outline(readFamily(m_weights, m_source))
    {
        m_weights.requireAllUsed();
        ModelShape& shape = m_outline.shape;
        giveFamilyTraits(shape);
        shape.inputSize = m_outline.recipe.inputSize;
        if (std::min(shape.inputSize.width, shape.inputSize.height) < shape.patchSize) {
            refuseCheckpoint(m_source.file, "The model's input size is smaller than one patch.",
                             "Check that its preprocessing settings belong to this model.");
        }
        Warnings& warnings = m_outline.warnings;
        warnings.insert(warnings.begin(), m_source.findings.warnings.begin(), m_source.findings.warnings.end());
        finishRecipe(m_source, m_outline);
        shape.scoring = readScoring(m_source, shape.classes);
        askOrWarn(m_source, warnings);

        const std::vector<std::string>& labels = m_outline.readout.labels =
            readLabels(m_source, shape.classes, warnings);
        if (opened.borrowsLabels && !labels.empty() && !labels.front().empty()) {
            warnings.push_back({pathText(m_source.file),
                                "The adapter has its own classifier but no class names. The base model has as many "
                                "classes, and its names were used.",
                                giveLabels, Warning::Code::Labels});
        }
    }

    CheckpointSource m_source;
    Weights m_weights;
    Model m_outline; ///< Everything but the values.
};

} // namespace

Model loadModel(const std::filesystem::path& path, const LoadOptions& options, const Progress& progress)
{
    return CheckedCheckpoint(path, options).load(progress);
}

TextEncoder loadTextEncoder(const std::filesystem::path& path, const LoadOptions& options, const Progress& progress)
{
    OpenedCheckpoint opened = openCheckpoint(path, options);
    Warnings ofTheModel;
    askOrWarn(opened.source, ofTheModel);
    std::erase_if(opened.backbone.tensors, [](const auto& entry) { return !entry.first.starts_with("text"); });
    if (opened.backbone.tensors.empty())
        throw Error(Error::Code::Usage, pathText(path), "This model has no text encoder, so it takes no words.",
                    "Choose a whole CLIP or SigLIP model.");
    Weights weights(opened.source.file, "", std::move(opened.backbone.tensors));
    readTextEncoder(weights, opened.source);
    weights.requireAllUsed();
    weights.startReading(progress);
    TextEncoder encoder = readTextEncoder(weights, opened.source);
    chooseSummations(encoder.transformer);
    return encoder;
}

ModelShape describeModel(const std::filesystem::path& path, const LoadOptions& options, Warnings* warnings)
{
    const CheckedCheckpoint checkpoint(path, options);
    if (warnings)
        *warnings = checkpoint.warnings();
    return checkpoint.shape();
}

} // namespace vitrine

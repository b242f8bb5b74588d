#include "core/base/Error.h"
#include "core/checkpoint/families/Family.h"
#include "core/checkpoint/formats/CheckpointFile.h"

// The head, and what it reads.

namespace vitrine {
namespace {

/// Two heads, on the class and the distillation token, whose logits are averaged.
void readDistilledHead(Weights& weights, Model& model)
{
    const ModelShape& shape = model.shape;
    const Matrix first = weights.matrix("head.weight", {shape.classes, shape.width}, shape.width);
    const Matrix second = weights.matrix("head_dist.weight", {shape.classes, shape.width}, shape.width);
    const Vector firstBias = weights.vector("head.bias", shape.classes);
    const Vector secondBias = weights.vector("head_dist.bias", shape.classes);
    model.readout.pooling = Pooling::ClassAndDistillation;
    if (weights.isReading()) {
        // The mean of two heads is one head on both tokens: [W1 W2] / 2.
        Matrix joined(shape.classes, 2 * shape.width);
        joined.leftCols(shape.width) = first / 2;
        joined.rightCols(shape.width) = second / 2;
        model.readout.head = Linear(joined, Vector((firstBias + secondBias) / 2));
    }
}

bool readsTwoVectors(const Weights& weights, const Model& model)
{
    return weights.has("head.weight") && !weights.hasPrefix("pre_logits.") &&
           weights.dimension("head.weight", 2, 1) == 2 * model.shape.width;
}

/// Returns the inputs that fit the head's tensors, the likeliest first.
std::vector<HeadInput> possibleInputs(const Weights& weights, const CheckpointSource& source, const Model& model)
{
    using enum HeadInput;
    if (readsTwoVectors(weights, model))
        return {ClassAndMean};
    const bool hasClassToken = model.shape.prefix.classToken;
    if (source.layout == Layout::VitPytorch && hasClassToken)
        return {ClassToken, Mean};
    std::vector<HeadInput> inputs{Mean, Max, MeanAndMax};
    if (model.shape.prefix.count() > 0)
        inputs.insert(inputs.begin() + 1, AllTokens);
    if (hasClassToken)
        inputs.insert(inputs.begin() + int(model.readout.pooling != Pooling::ClassToken), ClassToken);
    if (source.layout == Layout::Tower || model.readout.attentionPool)
        inputs.insert(inputs.begin(), Pooler);
    else if (weights.has("pooler.dense.weight"))
        inputs.insert(inputs.begin() + 1, Pooler);
    return inputs;
}

void askForHeadInput(const Weights& weights, const CheckpointSource& source, const Model& model)
{
    Question question{"head-input", "The file does not say what the classifier " +
                                        (source.head.ownName.empty() ? "" : inQuotes(source.head.ownName) + " ") +
                                        "reads of the last layer's tokens."};
    for (const HeadInput input : possibleInputs(weights, source, model))
        question.choices.emplace_back(headInputNames.at(int(input)));
    question.likeliest = question.choices.front();
    source.findings.ask(question);
}

void readPooler(Weights& weights, const CheckpointSource& source, Model& model)
{
    if (!weights.has("pooler.dense.weight"))
        return;
    if (source.config["pooler_act"].text("tanh") != "tanh")
        source.config["pooler_act"].refuse("must be tanh for a head that reads the pooler");
    model.readout.hidden = weights.linear({"pooler.dense"}, {model.shape.width, model.shape.width});
}

void followHeadInput(Weights& weights, const CheckpointSource& source, HeadInput input, Model& model)
{
    static const std::map<HeadInput, Pooling> poolings = {
        {HeadInput::ClassToken, Pooling::ClassToken}, {HeadInput::Mean, Pooling::Mean},
        {HeadInput::AllTokens, Pooling::Mean},        {HeadInput::Max, Pooling::Max},
        {HeadInput::MeanAndMax, Pooling::MeanAndMax}, {HeadInput::ClassAndMean, Pooling::ClassAndMean}};
    Readout& readout = model.readout;
    if (input == HeadInput::Pooler && !readsTwoVectors(weights, model))
        return readPooler(weights, source, model);
    const std::vector<HeadInput> possible = possibleInputs(weights, source, model);
    if (std::ranges::count(possible, input) == 0 || readout.wordSpace || weights.has("head_dist.weight")) {
        throw Error(Error::Code::Usage, pathText(source.file),
                    "This model's head cannot read " + inQuotes(headInputNames.at(int(input))) + ".",
                    "Leave out --head-input.");
    }
    readout.pooling = poolings.at(input);
    // vit-pytorch's mean takes in the class token.
    const bool poolsAll =
        input == HeadInput::AllTokens || (input == HeadInput::Mean && source.layout == Layout::VitPytorch);
    readout.firstPooledToken = poolsAll ? 0 : model.shape.prefix.count();
    readout.attentionPool.reset();
    model.shape.prefix.poolingQuery = false;
    model.shape.readsMean = input != HeadInput::ClassToken && input != HeadInput::ClassAndMean;
    // CLIP's last norm belongs to its pooler, and not to its last hidden state.
    if (source.layout == Layout::Tower && model.shape.prefix.classToken)
        readout.tokenNorm.reset();
}

} // namespace

void readHead(Weights& weights, const CheckpointSource& source, Model& model, bool knowsPooling)
{
    ModelShape& shape = model.shape;
    Readout& readout = model.readout;
    const bool hasHead = weights.has("head.weight");
    if (source.options.headInput)
        followHeadInput(weights, source, *source.options.headInput, model);
    else if (hasHead && !readout.wordSpace && (!knowsPooling || !source.head.ownName.empty()))
        askForHeadInput(weights, source, model);
    if (!hasHead) {
        readout.hidden.reset();
        return weights.ignore("pre_logits.");
    }

    if (weights.has("head_norm.weight")) {
        if (readout.hidden)
            weights.refuse("head_norm.weight", "is of a norm after the pooler, which is not supported");
        readout.pooledNorm = weights.norm("head_norm", shape.width, 1e-5F); // This is PyTorch's default.
        shape.parameters.norms += weights.takeParameterCount();
    }
    shape.classes = weights.dimension("head.weight", 2, 0);
    int features = shape.width;
    if (weights.hasPrefix("pre_logits.")) { // The paper's head for pre-training has a hidden layer.
        features = weights.dimension("head.weight", 2, 1);
        readout.hidden = weights.linear({"pre_logits.fc"}, {features, shape.width});
    } else if (readsTwoVectors(weights, model) && !shape.readsMean && !readout.pooledNorm) {
        features = 2 * shape.width;
        readout.pooling = Pooling::ClassAndMean;
    }
    if (shape.prefix.distillation && weights.has("head_dist.weight") && !readout.hidden && !readout.pooledNorm)
        readDistilledHead(weights, model);
    else
        readout.head = weights.linear({"head"}, {shape.classes, features}, weights.has("head.bias"));
    shape.parameters.head += weights.takeParameterCount();
}

} // namespace vitrine

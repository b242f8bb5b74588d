#include "core/checkpoint/Labels.h"
#include "core/checkpoint/formats/CheckpointFile.h"

#include <algorithm>
#include <charconv>
#include <optional>

namespace vitrine {
namespace {

std::optional<int> classIndex(std::string_view text)
{
    int index = 0;
    const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), index);
    return failure == std::errc() && end == text.data() + text.size() ? std::optional(index) : std::nullopt;
}

bool isPlaceholderLabel(std::string_view label)
{
    constexpr std::string_view prefix = "LABEL_";
    return label.starts_with(prefix) && classIndex(label.substr(prefix.size()));
}

/// How many classes the config is for, or 0 if it does not say.
int statedClasses(const Config& config)
{
    if (config["id2label"].isObject() || config["id2label"].isList())
        return int(config["id2label"].members().size());
    // Only a list has every class: timm allows an object that names a few.
    for (const char* key : {"label_names", "labels"}) {
        if (config[key].isList())
            return int(config[key].members().size());
    }
    return config["num_classes"].integer(config["num_labels"].integer(0, 0, 1 << 30), 0, 1 << 30);
}

std::vector<std::string> labelsInConfig(const Config& config, int classes)
{
    std::vector<std::string> labels(classes);
    // timm's names may be identifiers, such as WordNet's, with the words in a second table.
    const Config descriptions = config["label_descriptions"];
    for (const char* key : {"labels", "id2label", "label_names"}) {
        if (!config[key].isList() && !config[key].isObject())
            continue;
        for (const Config& entry : config[key].members()) {
            const int index = classIndex(entry.key()).value_or(-1);
            if (index < 0 || index >= classes || !entry)
                continue;
            // A model trained on numbered folders has numbers for names.
            const std::string label = entry.isText() ? entry.text() : std::to_string(entry.integer(0, -1e9, 1e9));
            if (!isPlaceholderLabel(label))
                labels[index] = descriptions.isObject() ? descriptions[label].text(label) : label;
        }
    }
    return labels;
}

} // namespace

std::vector<std::string> readLabels(const CheckpointSource& source, int classes, Warnings& warnings)
{
    if (classes == 0)
        return {};
    for (const std::vector<std::string>& noted : source.notes.classLists) {
        if (std::ssize(noted) == classes && !isPlaceholderLabel(noted.front()))
            return noted;
    }
    const Config& config = source.config;
    const int stated = statedClasses(config);
    const bool fits = stated == 0 || stated == classes;
    std::vector<std::string> labels = fits ? labelsInConfig(config, classes) : std::vector<std::string>(classes);
    const bool hasNames = std::ranges::any_of(labels, [](const std::string& label) { return !label.empty(); });
    // Published models often go without names. One fine-tuned in timm keeps the count of the model it started from.
    const bool isAsPublished =
        stated == classes && config["pretrained_cfg"]["num_classes"].integer(classes, 0, 1 << 30) == classes;
    if (hasNames || isAsPublished)
        return labels;

    const std::string outputs = std::to_string(classes) + (classes == 1 ? " output" : " outputs");
    std::string cause = fits ? "No config names the model's " + outputs + "."
                             : "The head has " + outputs + " and the config is for " + std::to_string(stated) +
                                   " classes, so none of its names is used.";
    if (classes == 1000)
        cause += " They are shown with the names of ImageNet's 1,000 classes.";
    warnings.push_back({pathText(source.file), cause, giveLabels, Warning::Code::Labels});
    return labels;
}

Scoring readScoring(const CheckpointSource& source, int classes)
{
    if (source.options.scoring)
        return *source.options.scoring;
    const std::string problem = source.config["problem_type"].text();
    if (problem == "regression")
        return Scoring::Raw;
    if (problem == "multi_label_classification")
        return Scoring::Sigmoid;
    if (classes != 1)
        return Scoring::Softmax;
    // The pipeline of transformers takes the sigmoid of a lone output.
    if (!source.config["model_type"]) {
        source.findings.ask({"scores",
                             "The model has one output, and does not say whether it is a logit or a quantity.",
                             "sigmoid",
                             {"sigmoid", "raw"}});
    }
    return Scoring::Sigmoid;
}

} // namespace vitrine

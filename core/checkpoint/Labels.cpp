#include "core/checkpoint/Labels.h"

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

} // namespace

std::vector<std::string> readLabels(const Config& config, int classes)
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

} // namespace vitrine

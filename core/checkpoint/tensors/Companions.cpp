#include "core/checkpoint/tensors/Companions.h"

#include <algorithm>

namespace vitrine {
namespace {

/// Moves the extras that start with `from`, which becomes `to`. The rest of each name takes its standard spelling.
void moveExtras(Backbone& backbone, const std::string& from, const std::string& to)
{
    StoredTensors& extras = backbone.extras;
    for (auto next = extras.lower_bound(from); next != extras.end() && next->first.starts_with(from);) {
        backbone.tensors[to + standardName(next->first.substr(from.size()), backbone.place.layout)] =
            std::move(next->second);
        next = extras.erase(next);
    }
}

/// The prefix of the model of which the backbone is the member `name`; or else the backbone's own.
std::string scopeAround(const Backbone& backbone, std::string_view name)
{
    const std::string& root = backbone.place.root;
    return root.ends_with(name) ? root.substr(0, root.size() - name.size()) : root;
}

} // namespace

void adoptCompanions(Backbone& backbone, const Config& config, bool isClassifier)
{
    if (backbone.place.layout == Layout::Transformers && config["model_type"].text() == "vit_mae")
        moveExtras(backbone, scopeAround(backbone, "vit.") + "decoder.", "decoder.");
    // transformers 5 saves the blocks of MSN's classifier without their prefix.
    if (backbone.place.layout == Layout::Transformers && !backbone.tensors.contains("layers.0.mlp.fc2.weight"))
        moveExtras(backbone, scopeAround(backbone, "vit.") + "encoder.layer.", "layers.");
    if (backbone.place.layout != Layout::Tower)
        return;
    const std::string scope = scopeAround(backbone, "vision_model.");
    moveExtras(backbone, scope + "text_model.", "text.");
    for (const char* name : {"text_projection.", "visual_projection.", "logit_scale", "logit_bias"})
        moveExtras(backbone, scope + name, name);
    if (isClassifier)
        moveExtras(backbone, scope + "classifier.", "head.");
}

bool isOfClassifier(const Config& config)
{
    const Config names = config["architectures"];
    return names.isList() && std::ranges::any_of(names.members(), [](const Config& name) {
               return name.isText() && mentions(name.text(), "ForImageClassification");
           });
}

} // namespace vitrine

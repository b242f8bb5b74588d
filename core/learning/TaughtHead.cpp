#include "core/learning/TaughtHead.h"

#include "core/model/Model.h"

namespace vitrine {

Readout withHead(Readout readout, const TaughtHead& head)
{
    readout.hidden.reset();
    readout.headIsWords = false;
    if (head.hiddenUnits() > 0)
        readout.hidden = Linear(head.layers.front().weight, head.layers.front().bias);
    readout.head = Linear(head.layers.back().weight, head.layers.back().bias);
    return readout;
}

Model withHead(const Model& model, const TaughtHead& head, std::vector<std::string> labels)
{
    eigen_assert(head.features() == model.readout.featureCount(model.shape.width));
    Model taught = model;
    taught.readout = withHead(model.readout, head);
    taught.readout.labels = std::move(labels);
    taught.shape.classes = head.classes();
    taught.shape.scoring = Scoring::Softmax;
    taught.shape.parameters.head = 0;
    for (const HeadLayer& layer : head.layers)
        taught.shape.parameters.head += layer.weight.size() + layer.bias.size();
    return taught;
}

} // namespace vitrine

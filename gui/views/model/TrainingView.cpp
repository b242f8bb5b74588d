#include "gui/engine/training/TrainedModel.h"
#include "gui/scene/Text.h"
#include "gui/views/model/TrainingFigure.h"

namespace vitrine {
namespace {

std::optional<Error> lacksTraining(const LoadedModel& model)
{
    if (model.trained)
        return std::nullopt;
    return makeError(Error::Code::Model, model.title,
                     "This model was not trained in Vitrine, so there is no record of its training.",
                     "Fine-tune it, or train a small ViT from scratch.");
}

class TrainingView : public View {
public:
    TrainingView()
        : View({.name = "training",
                .label = "Training",
                .page = Page::Model,
                .axis = trainingAxis(),
                .unsuitable = lacksTraining})
    {
    }

    Caption caption(const ViewInput& input) const override
    {
        const TrainingHistory& history = input.run->model->trained->history;
        return {"Training",
                (history.baseModel.isEmpty() ? "from scratch on " : "fine-tuned on ") +
                    countText(history.trainingPhotos, "photo", "photos"),
                "The loss and the accuracy through training, beside the position embeddings, the patch filters and "
                "what the class token attends to in each head, scaled to its own peak.",
                "Held-out photos come from the same folders, so new photos may score lower."};
    }

    void draw(const Pane& pane, const QRectF& area) const override
    {
        const auto run = pane.input.run;
        const auto pictures = pane.input.access.require(run->key, [run](CacheAccess& waiting) {
            return TrainingPictures(*run->model->model, *run->trace, run->picture(), waiting.progress());
        });
        const TrainedModel& trained = *run->model->trained;
        TrainingHistory history = trained.history;
        history.plannedSteps = history.steps(); // A run that was stopped still fills its charts.
        drawTraining(pane, area, history, trained.snapshot().step, *pictures);
    }

    double heightFor(const ViewInput&, double width) const override { return std::max(460.0, width); }

    RawValues values(const ViewInput& input) const override
    {
        const TrainingHistory& history = input.run->model->trained->history;
        return {{"step"}, {history.steps()}, history.losses};
    }
};

} // namespace

const View& trainingView()
{
    static const TrainingView view;
    return view;
}

} // namespace vitrine

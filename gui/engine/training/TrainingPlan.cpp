#include "gui/engine/training/TrainingPlan.h"

#include "core/kernels/Cpu.h"
#include "core/model/Cost.h"
#include "core/training/ModelFiles.h"
#include "core/training/NewModel.h"
#include "core/training/Trainer.h"
#include "gui/engine/models/ModelSource.h"
#include "gui/engine/teaching/Teacher.h"
#include "gui/scene/Text.h"

#include <cmath>

namespace vitrine {
namespace {

constexpr int mostSnapshots = 24;
constexpr int mostTrainingSteps = 1'000'000;
constexpr int smallVitSide = 32;

ModelShape shapeToTrain(const TrainingPlan& plan)
{
    const int classes = int(plan.classes.size());
    const Size asked = plan.base.inputSize.size;
    if (plan.base.inputSize.keepShape || asked.width != asked.height)
        throw Error(Error::Code::Usage, "Input size", "A model is trained at its own input size or at a square one.",
                    "Give one side.");
    if (plan.fromScratch)
        return smallVitShape(*plan.fromScratch, asked == Size() ? Size{smallVitSide, smallVitSide} : asked, classes);

    const auto path = toPath(modelSource(plan.base.model).require(plan.base.model));
    ModelShape shape = describeModel(path, loadOptionsOf(plan.base, false));
    requireTrainable(shape, plan.base.model.toStdString());
    formatOf(path, loadOptionsOf(plan.base, false));
    if (asked != Size()) {
        checkInputSize(shape, asked);
        shape.inputSize = asked;
    }
    shape.classes = classes;
    shape.parameters.head = std::int64_t(classes) * (shape.width + 1);
    return shape;
}

double defaultLearningRate(const TrainingPlan& plan, const ModelShape& shape)
{
    const bool isSgd = plan.optimizer == OptimizerKind::Sgd;
    if (plan.fromScratch)
        return isSgd ? 0.1 : 0.002;
    if (shape.isSelfDistilled) // DINOv2 loses its features at the rates that suit a ViT.
        return isSgd ? 0.001 : 0.00002;
    return isSgd ? 0.01 : 0.0001;
}

void fillInDefaults(TrainingEstimate& estimate)
{
    TrainingPlan& plan = estimate.plan;
    const bool isNew = plan.fromScratch.has_value();
    const auto divideUp = [](int value, int divisor) { return (value + divisor - 1) / divisor; };
    plan.optimizer = plan.optimizer.value_or(isNew ? OptimizerKind::AdamW : OptimizerKind::Sgd);
    estimate.mayFitHeadFirst = !isNew && plan.learningRate == 0;
    if (plan.learningRate == 0)
        plan.learningRate = defaultLearningRate(plan, estimate.shape);
    plan.batch = std::min(plan.batch > 0 ? plan.batch : isNew ? 64 : 20, estimate.trainingPhotos);
    estimate.stepsPerEpoch = divideUp(estimate.trainingPhotos, plan.batch);

    // Few photos make short epochs, and so need more of them.
    if (plan.epochs == 0)
        plan.epochs = isNew ? std::clamp(divideUp(1400, estimate.stepsPerEpoch), 10, 100)
                            : std::clamp(divideUp(40, estimate.stepsPerEpoch), 3, 20);
    const qint64 steps = plan.steps > 0 ? plan.steps : qint64(plan.epochs) * estimate.stepsPerEpoch;
    if (steps > mostTrainingSteps)
        throw makeError(Error::Code::Limit, {},
                        QString("That makes %1 steps, and the limit is %2.").arg(steps).arg(mostTrainingSteps),
                        "Take fewer epochs, or a larger batch.");
    plan.steps = int(steps);
    plan.epochs = divideUp(plan.steps, estimate.stepsPerEpoch);
}

double estimatedSeconds(const TrainingEstimate& estimate)
{
    // The backward pass takes twice the operations of the forward pass. Narrow products reach less of the peak.
    static const double peak = 1e9 * measurePeakGflops();
    const double share = 0.8 * estimate.shape.width / (estimate.shape.width + 64);
    const double trained = double(estimate.plan.steps) / estimate.stepsPerEpoch * estimate.trainingPhotos;
    const double tested = double(estimate.plan.epochs + 1 + estimate.snapshotSteps.size()) * estimate.heldOutPhotos;
    return (3 * trained + tested) * forwardFlops(estimate.shape, estimate.shape.inputSize) / (share * peak);
}

} // namespace

std::vector<int> stepsOfSnapshots(int steps, int count)
{
    std::vector<int> chosen;
    for (int i = 0; i < count; ++i)
        if (const int step = int(qint64(steps) * i * i / (count * count)); chosen.empty() || step > chosen.back())
            chosen.push_back(step);
    return chosen;
}

int heldOutCount(qsizetype photos, double share)
{
    return int(std::min<qsizetype>(photos - 1, std::lround(double(photos) * share)));
}

TrainingEstimate estimateTraining(const TrainingPlan& plan)
{
    checkTeachable(plan.classes);
    requireKnownClasses(plan.validation, plan.classes);
    TrainingEstimate estimate{plan, shapeToTrain(plan)};
    const ModelShape& shape = estimate.shape;
    checkInputSize(shape, shape.inputSize);
    for (const PhotoClass& each : plan.classes)
        estimate.heldOutPhotos += plan.validation.empty() ? heldOutCount(each.photos.size(), plan.holdOut) : 0;
    estimate.trainingPhotos = int(photoTotal(plan.classes)) - estimate.heldOutPhotos;
    estimate.heldOutPhotos += int(photoTotal(plan.validation));
    fillInDefaults(estimate);

    const qint64 modelBytes = qint64(sizeof(float)) * shape.parameters.total();
    estimate.snapshotCount = int(std::min<qint64>(mostSnapshots, plan.snapshotBytes / modelBytes));
    estimate.snapshotSteps = stepsOfSnapshots(estimate.plan.steps, estimate.snapshotCount);
    estimate.seconds = estimatedSeconds(estimate);

    const OptimizerKind optimizer = estimate.plan.optimizer.value_or(OptimizerKind::Sgd);
    const qint64 photoBytes = photoTotal(plan.classes) * 3 * shape.inputSize.width * shape.inputSize.height;
    estimate.memoryBytes =
        qint64(Trainer::bytesFor(shape, optimizer, estimate.plan.batch)) + std::min(photoBytes, mostKeptPhotoBytes);
    // One epoch's state stays until the next is whole.
    estimate.diskBytes =
        modelBytes * (std::ssize(estimate.snapshotSteps) + 2 * (1 + Optimizer::momentCount(optimizer)));
    return estimate;
}

QString durationText(double seconds)
{
    if (seconds < 100)
        return QString("%1 s").arg(std::max(1L, std::lround(seconds)));
    const long minutes = std::lround(seconds / 60);
    return minutes < 100 ? QString("%1 min").arg(minutes) : QString("%1 h %2 min").arg(minutes / 60).arg(minutes % 60);
}

} // namespace vitrine

#include "gui/engine/training/TrainingSet.h"

#include "gui/engine/Photo.h"
#include "gui/io/Text.h"

#include <QRandomGenerator>

#include <numeric>

namespace vitrine {
namespace {

enum class RandomUse : quint32 { HoldOut, Order, Augmentation };

/// Each use has numbers of its own, so that none depends on what was drawn before.
QRandomGenerator generatorFor(int seed, RandomUse use, int index)
{
    const std::array words{quint32(seed), quint32(use), quint32(index)};
    return {words.data(), qsizetype(words.size())};
}

} // namespace

TrainingSet::TrainingSet(const TrainingEstimate& estimate, const Model& model, const TrainingListener& listener)
    : m_estimate(estimate), m_shape(model.shape), m_recipe(model.recipe)
{
    const TrainingPlan& plan = estimate.plan;
    for (int label = 0; label < std::ssize(plan.classes); ++label) {
        const QStringList& photos = plan.classes[label].photos;
        std::vector<int> indices(photos.size());
        std::iota(indices.begin(), indices.end(), int(m_examples.size()));
        std::shuffle(indices.begin(), indices.end(), generatorFor(plan.seed, RandomUse::HoldOut, label));
        const auto split = indices.begin() + heldOutCount(photos.size(), plan.holdOut);
        m_heldOut.insert(m_heldOut.end(), indices.begin(), split);
        m_training.insert(m_training.end(), split, indices.end());
        for (const QString& photo : photos)
            m_examples.push_back({photo, label});
    }
    readAll(listener);

    std::vector<bool> hasPhoto(plan.classes.size());
    for (const int index : m_training)
        if (m_examples[index].isReadable)
            hasPhoto[m_examples[index].label] = true;
    for (std::size_t label = 0; label < hasPhoto.size(); ++label)
        if (!hasPhoto[label])
            throw makeError(Error::Code::Photo, {},
                            QString("No training photo of the class “%1” could be read.").arg(plan.classes[label].name),
                            "Add some that can, or remove the class.");
}

void TrainingSet::readAll(const TrainingListener& listener)
{
    const qint64 mostKept = mostKeptPhotoBytes / (qint64(3) * m_shape.inputSize.width * m_shape.inputSize.height);
    for (int index = 0; index < std::ssize(m_examples); ++index) {
        listener.reading.report(index, std::ssize(m_examples));
        Example& example = m_examples[index];
        Warnings warnings;
        try {
            TrainingPhoto photo = read(example.path, &warnings);
            example.isReadable = true;
            if (index < mostKept)
                example.kept = std::move(photo);
        } catch (const Error& error) {
            if (listener.photoFailed)
                listener.photoFailed(error);
        }
        if (listener.warned && !warnings.empty())
            listener.warned(warnings);
    }
}

TrainingPhoto TrainingSet::read(const QString& path, Warnings* warnings) const
{
    const QImage pixels = loadPhoto(path, warnings);
    const RgbView view{pixels.constBits(), {pixels.width(), pixels.height()}, pixels.bytesPerLine()};
    const InputGeometry geometry = planInput(view.size, m_recipe, m_shape.inputSize, m_shape.patchSize, m_shape.prefix);
    return {preprocess(view, m_recipe, geometry), m_recipe};
}

int TrainingSet::trainingCount() const
{
    return int(std::ranges::count_if(m_training, [&](int index) { return m_examples[index].isReadable; }));
}

Batch TrainingSet::heldOut() const
{
    std::vector<std::pair<int, Augmentation>> chosen;
    for (const int index : m_heldOut)
        if (m_examples[index].isReadable)
            chosen.emplace_back(index, Augmentation());
    return batchOf(std::move(chosen));
}

Batch TrainingSet::batch(int step) const
{
    const TrainingPlan& plan = m_estimate.plan;
    std::vector<int> order = m_training;
    std::shuffle(order.begin(), order.end(),
                 generatorFor(plan.seed, RandomUse::Order, step / m_estimate.stepsPerEpoch));
    const int first = step % m_estimate.stepsPerEpoch * plan.batch;
    const int end = std::min(first + plan.batch, int(order.size()));

    QRandomGenerator random = generatorFor(plan.seed, RandomUse::Augmentation, step);
    const auto shift = [&](int side) { return plan.shifts ? random.bounded(-(side / 16), side / 16 + 1) : 0; };
    std::vector<std::pair<int, Augmentation>> chosen;
    // If none of its own photos could be read, a step takes the next that could.
    for (int place = first; place < end || chosen.empty(); ++place)
        if (const int index = order[place % order.size()]; m_examples[index].isReadable)
            chosen.emplace_back(index, Augmentation{plan.flips && random.bounded(2) == 1,
                                                    shift(m_shape.inputSize.width), shift(m_shape.inputSize.height)});
    return batchOf(std::move(chosen));
}

Batch TrainingSet::batchOf(std::vector<std::pair<int, Augmentation>> chosen) const
{
    Batch batch;
    for (const auto& each : chosen)
        batch.labels.push_back(m_examples[each.first].label);
    batch.photo = [this, chosen = std::move(chosen)](int place) {
        const auto& [index, change] = chosen[place];
        const Example& example = m_examples[index];
        return example.kept ? example.kept->input(m_recipe, change)
                            : read(example.path, nullptr).input(m_recipe, change);
    };
    return batch;
}

} // namespace vitrine

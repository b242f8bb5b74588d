#include "gui/engine/training/TrainingSet.h"

#include "gui/engine/ForEachPhoto.h"
#include "gui/engine/Photo.h"
#include "gui/io/photos/PhotoReader.h"
#include "gui/scene/Text.h"

#include <QRandomGenerator>
#include <QSet>

#include <map>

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

TrainingSet::TrainingSet(const TrainingEstimate& estimate, const Model& model, const QJsonArray& roster,
                         const TrainingListener& listener)
    : m_estimate(estimate), m_shape(model.shape), m_recipe(model.recipe)
{
    const TrainingPlan& plan = estimate.plan;
    for (const auto* classes : {&plan.classes, &plan.validation}) {
        for (const PhotoClass& each : *classes) {
            const auto label = std::ranges::find(plan.classes, each.name, &PhotoClass::name) - plan.classes.begin();
            for (const QString& photo : each.photos)
                m_examples.push_back({photo, int(label), classes == &plan.classes ? Side::Training : Side::HeldOut});
        }
    }
    readAll(listener);
    if (!roster.isEmpty())
        follow(roster);
    else if (plan.validation.empty())
        holdOut();
    dropLearntCopies(listener);
    for (int label = 0; label < std::ssize(plan.classes); ++label)
        for (const int index : shuffledClass(label))
            if (m_examples[index].side != Side::Unused)
                (m_examples[index].side == Side::Training ? m_training : m_heldOut).push_back(index);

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
    PhotoBatch batch{.count = std::ssize(m_examples), .progress = listener.reading, .warned = listener.warned};
    batch.read = [&](int index, Warnings& warnings) { return pixelsOf(m_examples[index].path, &warnings); };
    if (listener.photoFailed)
        batch.failed = [&](int, const Error& error) { listener.photoFailed(error); };
    forEachPhoto(batch, [&](int index, const QImage& pixels) {
        Example& example = m_examples[index];
        TrainingPhoto photo = prepared(pixels);
        example.digest = digestOfPixels(pixels).left(9).toBase64();
        example.isReadable = true;
        if (index < mostKept)
            example.kept = std::move(photo);
    });
}

std::vector<int> TrainingSet::shuffledClass(int label) const
{
    std::vector<int> indices;
    for (int index = 0; index < std::ssize(m_examples); ++index)
        if (m_examples[index].label == label)
            indices.push_back(index);
    std::shuffle(indices.begin(), indices.end(), generatorFor(m_estimate.plan.seed, RandomUse::HoldOut, label));
    return indices;
}

void TrainingSet::holdOut()
{
    const TrainingPlan& plan = m_estimate.plan;
    QMultiHash<QString, int> copies;
    for (int index = 0; index < std::ssize(m_examples); ++index)
        copies.insert(m_examples[index].digest, index);
    std::vector<int> held(plan.classes.size());
    for (int label = 0; label < std::ssize(plan.classes); ++label) {
        const int wanted = heldOutCount(plan.classes[label].photos.size(), plan.holdOut);
        for (const int index : shuffledClass(label)) {
            const Example& example = m_examples[index];
            if (held[label] >= wanted || example.side == Side::HeldOut)
                continue;
            const QList<int> group = example.isReadable ? copies.values(example.digest) : QList{index};
            std::map<int, int> added;
            for (const int copy : group)
                ++added[m_examples[copy].label];
            const auto leavesOne = [&](const auto& entry) {
                return held[entry.first] + entry.second < plan.classes[entry.first].photos.size();
            };
            if ((held[label] > 0 && held[label] + added[label] > wanted) || !std::ranges::all_of(added, leavesOne))
                continue;
            for (const int copy : group) {
                m_examples[copy].side = Side::HeldOut;
                ++held[m_examples[copy].label];
            }
        }
    }
}

/// A data set's own split may have one picture on both sides.
void TrainingSet::dropLearntCopies(const TrainingListener& listener)
{
    QSet<QString> learnt;
    for (const Example& example : m_examples)
        if (example.side == Side::Training && example.isReadable)
            learnt << example.digest;
    int dropped = 0;
    for (Example& example : m_examples) {
        if (example.side == Side::HeldOut && learnt.contains(example.digest)) {
            example.side = Side::Unused;
            ++dropped;
        }
    }
    if (dropped > 0 && listener.warned)
        listener.warned(
            {{{},
              QString("Copies of training photos are left out of the validation: %1.").arg(dropped).toStdString(),
              {}}});
}

/// A photo may have gone, or have been mended. One that is new makes it another run, as does the loss of half.
void TrainingSet::follow(const QJsonArray& roster)
{
    std::multimap<std::pair<int, QString>, Example> present;
    for (Example& example : std::exchange(m_examples, {}))
        if (example.isReadable)
            present.emplace(std::pair(example.label, example.digest), std::move(example));
    qsizetype found = 0;
    for (const QJsonValue entry : roster) {
        const int label = std::clamp(entry[0].toInt(), 0, int(m_estimate.plan.classes.size()) - 1);
        const auto same = present.find({label, entry[2].toString()});
        found += same != present.end();
        m_examples.push_back(same == present.end() ? Example{.label = label, .digest = entry[2].toString()}
                                                   : std::move(present.extract(same).mapped()));
        m_examples.back().side = Side(entry[1].toInt());
    }
    for (Example& example : m_examples) {
        const auto mended = present.lower_bound({example.label, {}});
        if (example.digest.isEmpty() && mended != present.end() && mended->second.label == example.label) {
            mended->second.side = example.side;
            example = std::move(present.extract(mended).mapped());
        }
    }
    if (!present.empty() || 2 * found < roster.size())
        throw OtherTrainingInterrupted(m_estimate.plan.output);
}

QJsonArray TrainingSet::roster() const
{
    QJsonArray entries;
    for (const Example& example : m_examples)
        entries.append(QJsonArray{example.label, int(example.side), example.digest});
    return entries;
}

QImage TrainingSet::pixelsOf(const QString& path, Warnings* warnings) const
{
    return loadPhoto(path, warnings, m_estimate.plan.base.optionsForMany());
}

TrainingPhoto TrainingSet::prepared(const QImage& pixels) const
{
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

Batch TrainingSet::unchanged(int most) const
{
    std::vector<std::pair<int, Augmentation>> chosen;
    const std::size_t stride = (m_training.size() + most - 1) / most;
    for (std::size_t place = 0; place < m_training.size(); place += stride)
        if (m_examples[m_training[place]].isReadable)
            chosen.emplace_back(m_training[place], Augmentation());
    return batchOf(std::move(chosen));
}

Batch TrainingSet::batch(int step) const
{
    const TrainingPlan& plan = m_estimate.plan;
    std::vector<int> order = m_training;
    std::shuffle(order.begin(), order.end(),
                 generatorFor(plan.seed, RandomUse::Order, step / m_estimate.stepsPerEpoch));
    const int first = step % m_estimate.stepsPerEpoch * plan.batch;
    // Keeping copies together may leave a few more photos to train on than were planned.
    const bool endsEpoch = (step + 1) % m_estimate.stepsPerEpoch == 0;
    const int end = endsEpoch ? int(order.size()) : std::min(first + plan.batch, int(order.size()));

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
                            : prepared(pixelsOf(example.path, nullptr)).input(m_recipe, change);
    };
    return batch;
}

} // namespace vitrine

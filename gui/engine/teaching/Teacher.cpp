#include "gui/engine/teaching/Teacher.h"

#include "core/base/Memory.h"
#include "core/learning/CrossValidation.h"
#include "core/model/Cost.h"
#include "core/model/Fingerprint.h"
#include "core/model/Model.h"
#include "gui/engine/folder/FolderFeatures.h"
#include "gui/engine/models/ModelSource.h"
#include "gui/scene/Setting.h"
#include "gui/scene/Text.h"

#include <QHash>
#include <QSet>

namespace vitrine {
namespace {

/// A path would mean nothing on another computer, and would give away the user's folders.
QString portableName(const QString& model)
{
    const QString repo = modelSource(model).repo;
    const auto entry = std::ranges::find(catalog(), repo, &CatalogEntry::repo);
    return entry == catalog().end() ? repo : entry->name;
}

/// Shows `use` the features of each photo that can be read, with the index of its class.
void seePhotos(CacheAccess& access, const LoadedModel& model, const RunSpec& spec,
               const std::vector<PhotoClass>& classes, const std::function<void(const Error&)>& failed,
               const std::function<void(const QString& photo, int label, const FeatureStore::Record&)>& use)
{
    QStringList photos;
    QList<int> labels;
    for (int label = 0; label < std::ssize(classes); ++label) {
        photos += classes[label].photos;
        labels.resize(photos.size(), label);
    }

    forEachFeatures(
        access, model, spec.withoutExperiments(), photos, failed,
        [&](int index, const FeatureStore::Record& record) { use(photos.at(index), labels[index], record); });
}

} // namespace

void checkTeachable(const std::vector<PhotoClass>& classes)
{
    if (classes.size() < 2)
        throw makeError(Error::Code::Read, {},
                        classes.empty() ? QString("There are no classes.")
                                        : QString("There is only one class, “%1”.").arg(classes[0].name),
                        "A head learns to tell classes apart, so give it two or more.");
    if (classes.size() > maxTaughtClasses || photoTotal(classes) > maxTeachingPhotos)
        throw makeError(Error::Code::Limit, {},
                        QString("There are %1 classes and %2 photos, and the limits are %3 and %4.")
                            .arg(classes.size())
                            .arg(photoTotal(classes))
                            .arg(maxTaughtClasses)
                            .arg(maxTeachingPhotos),
                        "Teach a part of them.");
    // Names that differ only in case, in the width of their letters or in a last full stop are a slip of the hand.
    QHash<QString, QString> names;
    for (const PhotoClass& each : classes) {
        QString name = each.name.normalized(QString::NormalizationForm_KC).simplified().toCaseFolded();
        if (name.size() > 1 && name.endsWith('.'))
            name.chop(1);
        if (name.isEmpty() || each.name.size() > maxClassNameLength)
            throw makeError(Error::Code::Read, {}, "A class has no name, or one that is too long.", "Rename it.");
        if (names.contains(name))
            throw makeError(
                Error::Code::Read, {},
                QString("Two classes have all but the same name: “%1” and “%2”.").arg(names[name], each.name),
                "Rename one, or put their photos together.");
        names[name] = each.name;
    }
    requirePhotos(classes);
}

SeenClasses seeClasses(CacheAccess& access, const RunSpec& spec, const std::vector<PhotoClass>& classes,
                       const std::function<void(const Error&)>& failed)
{
    checkTeachable(classes);
    const Progress cancelOnly{access.progress().stop};
    CacheAccess quiet(access.cache(), cancelOnly);
    const auto model = tryGetBackbone(quiet, spec);
    access.warn(quiet.warnings());
    checkInputSize(model->shape, chosenInputSize(model->shape, spec.inputSize, {1, 1}));
    const qsizetype total = photoTotal(classes);
    const int width = model->model->readout.featureCount(model->shape.width);
    // The examples, and a fold's copy of them.
    requireMemory(2 * sizeof(float) * total * width, "Teaching these classes", "Use fewer photos.");

    SeenClasses seen{{backboneFingerprintOf(quiet, *model), model->title.isEmpty() ? "a local model" : model->title,
                      portableName(spec.model)},
                     {},
                     {Matrix(total, width), {}, int(classes.size())}};
    seen.classes.stem = QString::fromStdString(stemFingerprint(*model->model));
    seen.classes.settings = taughtSettingsOf(spec);
    seePhotos(access, *model, spec, classes, failed,
              [&](const QString& photo, int label, const FeatureStore::Record& one) {
                  const int index = int(seen.photos.size());
                  seen.examples.features.row(index) = one.features;
                  seen.examples.labels.push_back(label);
                  seen.examples.originals.push_back(seen.byDigest[one.digest] = seen.byDigest.value(one.digest, index));
                  seen.photos << photo;
              });
    for (const PhotoClass& each : classes) {
        if (!std::ranges::binary_search(seen.examples.labels, int(seen.classes.labels.size())))
            throw makeError(Error::Code::Photo, {}, QString("No photo of the class “%1” could be read.").arg(each.name),
                            "Add some that can, or remove the class.");
        seen.classes.labels << each.name;
    }
    seen.examples.features.conservativeResize(seen.photos.size(), width);
    return seen;
}

void requireKnownClasses(const std::vector<PhotoClass>& validation, const std::vector<PhotoClass>& classes)
{
    for (const PhotoClass& each : validation)
        if (std::ranges::count(classes, each.name, &PhotoClass::name) == 0)
            throw makeError(Error::Code::Read, {},
                            QString("The class “%1” has photos to validate on, and none to learn from.").arg(each.name),
                            "Give it the same name in both splits, or give the training split's folder alone.");
}

Validation validateClasses(CacheAccess& access, const RunSpec& spec, const TaughtClasses& taught,
                           const QHash<QByteArray, int>& learnt, const std::vector<PhotoClass>& photos,
                           const std::function<void(const Error&)>& failed)
{
    const auto model = tryGetBackbone(access, spec);
    const Readout readout = withHead(Readout(), taught.head);
    Validation result;
    seePhotos(access, *model, spec, photos, failed, [&](const QString&, int label, const FeatureStore::Record& one) {
        Eigen::Index guess = 0;
        readout.classify(one.features).row(0).maxCoeff(&guess);
        const bool isCopy = learnt.contains(one.digest);
        ++(isCopy ? result.copies : result.tested);
        result.right += int(!isCopy && taught.labels[guess] == photos[label].name);
    });
    return result;
}

std::optional<double> TeachingResult::accuracy() const
{
    return tested() > 0 ? std::optional(double(right()) / tested()) : std::nullopt;
}

TeachingResult learnClasses(SeenClasses seen, int hiddenUnits, const Progress& progress)
{
    // Progress runs over the folds and then over the last fit, in thousandths of a fit.
    const auto part = [&](int first, int fits) {
        return Progress{progress.stop, [=, &progress](std::int64_t done, std::int64_t total) {
                            progress.report(1000 * first + 1000 * fits * done / total, 1000 * (foldCount + 1));
                        }};
    };
    const FitOptions options{hiddenUnits};
    TeachingResult result{seen.classes, seen.photos, seen.examples.labels};
    result.heldOut = judgeHeldOut(seen.examples, options, part(0, foldCount));
    result.confusion = confusionMatrix(result.truths, guessesOf(result.heldOut), seen.examples.classes);
    result.classes.head = fitHead(std::move(seen.examples), options, part(foldCount, 1));
    return result;
}

} // namespace vitrine

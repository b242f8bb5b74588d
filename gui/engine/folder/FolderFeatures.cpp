#include "gui/engine/folder/FolderFeatures.h"

#include "core/model/ExperimentHooks.h"
#include "core/model/Fingerprint.h"
#include "core/model/Forward.h"
#include "gui/engine/ForEachPhoto.h"
#include "gui/io/photos/PhotoReader.h"
#include "gui/scene/Setting.h"
#include "gui/scene/Text.h"

namespace vitrine {

void checkFolderSize(qsizetype photos)
{
    if (photos > maximumFolderPhotos)
        throw makeError(Error::Code::Limit, {},
                        QString("There are %1 photos, and the limit is %2.").arg(photos).arg(maximumFolderPhotos),
                        "Give a part of them.");
}

void forEachFeatures(CacheAccess& access, const LoadedModel& model, const RunSpec& spec, const QStringList& photos,
                     const std::function<void(const Error&)>& failed,
                     const std::function<void(int, const FeatureStore::Record&)>& use)
{
    const QImage joined =
        spec.joinedPhoto.isEmpty()
            ? QImage()
            : tryGetAnsweredPhoto(access, spec.joinedPhoto.beside(spec.photo), spec.photoOptions())->pixels;
    const Progress cancelOnly{access.progress().stop};
    CacheAccess quiet(access.cache(), cancelOnly);
    FeatureStore store(cacheKey(traceSettingsKey(model, spec), backboneFingerprintOf(quiet, model),
                                QString::fromStdString(stemFingerprint(*model.model)),
                                joined.isNull() ? QString() : digestOfPixels(joined).toHex()),
                       model.model->readout.featureCount(model.shape.width));
    const QString reading = cacheKey(setting::levels.get({spec}), setting::bands.get({spec}), spec.photo.frame);

    // The reading thread fills each photo's entry before the work on it starts.
    std::vector<QByteArray> stamps(photos.size());
    const auto read = [&](int index, Warnings& warnings) {
        QImage pixels = loadPhoto(photos.at(index), &warnings, spec.optionsForMany());
        if (!warnings.empty()) // The file is read each time, so that its warnings are repeated.
            stamps[index].clear();
        return pixels;
    };
    PhotoBatch batch{.count = photos.size(), .progress = access.progress()};
    batch.read = [&](int index, Warnings& warnings) {
        stamps[index] = FeatureStore::stampOf(photos.at(index), reading);
        return store.has(stamps[index]) ? QImage() : read(index, warnings);
    };
    batch.warned = [&](const Warnings& warnings) { access.warn(warnings); };
    batch.failed = [&](int, const Error& error) {
        if (error.code() == Error::Code::Model)
            throw Error(error);
        failed(error);
    };
    forEachPhoto(batch, [&](int index, const QImage& ahead) {
        std::optional<FeatureStore::Record> record = ahead.isNull() ? store.find(stamps[index]) : std::nullopt;
        if (record)
            return use(index, *record);
        Warnings none; // Only a photo without warnings has a stamp in the store.
        const QImage pixels = ahead.isNull() ? read(index, none) : ahead;
        const QByteArray digest = digestOfPixels(pixels);
        record = store.find(digest);
        const bool isNew = !record;
        if (isNew) {
            ExperimentHooks experiments(spec.experiments);
            ModelInput input =
                modelInput(*model.model, joined.isNull() ? pixels : joinPhotos(pixels, joined), spec.inputSize);
            record = {digest, predict(*model.model, std::move(input), {&experiments}, cancelOnly).features};
        }
        if (!record->features.allFinite())
            throw makeError(Error::Code::Model, model.title, "The model's features are not finite numbers.",
                            "Check its weights.");
        if (isNew || !stamps[index].isEmpty())
            store.add(stamps[index], *record);
        use(index, *record);
    });
}

} // namespace vitrine

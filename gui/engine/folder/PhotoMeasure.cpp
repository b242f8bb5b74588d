#include "gui/engine/folder/PhotoMeasure.h"

#include "gui/engine/Photo.h"
#include "gui/io/photos/PhotoReader.h"
#include "gui/scene/Setting.h"

#include <QCryptographicHash>

namespace vitrine {

std::unique_ptr<FeatureStore> PhotoMeasure::openStore() const
{
    return std::make_unique<FeatureStore>(key, width, FeatureStore::mostBytes, diskShare);
}

void measurePhotos(Cache& cache, FeatureStore& store, const PhotoMeasure& measure, const QStringList& photos,
                   PhotoBatch batch, const MeasureUse& use)
{
    const Scene reading{{.levels = measure.options.levels, .bands = measure.options.bands}};
    const QString settings = cacheKey(setting::levels.get(reading), setting::bands.get(reading), measure.options.frame);
    const auto variantOf = [&](int index) { return measure.variant ? measure.variant(index) : QString(); };

    // The reading thread fills each photo's entry before the work on it starts.
    std::vector<QByteArray> stamps(photos.size());
    const auto read = [&](int index, Warnings& warnings) {
        QImage pixels = loadPhoto(photos.at(index), &warnings, measure.options);
        if (!warnings.empty()) // The file is read each time, so that its warnings are repeated.
            stamps[index].clear();
        return pixels;
    };
    batch.count = photos.size();
    batch.read = [&](int index, Warnings& warnings) {
        stamps[index] = FeatureStore::stampOf(photos.at(index), settings + variantOf(index));
        return store.has(stamps[index]) ? QImage() : read(index, warnings);
    };
    batch.failed = [failed = batch.failed](int index, const Error& error) {
        if (error.code() == Error::Code::Model)
            throw Error(error);
        failed(index, error);
    };

    forEachPhoto(batch, [&](int index, const QImage& ahead) {
        std::optional<FeatureStore::Record> record = ahead.isNull() ? store.find(stamps[index]) : std::nullopt;
        if (record)
            return use(index, *record);
        Warnings none; // Only a photo without warnings has a stamp in the store.
        const QImage pixels = ahead.isNull() ? read(index, none) : ahead;
        QByteArray digest = digestOfPixels(pixels);
        if (measure.variant)
            digest = QCryptographicHash::hash(digest + variantOf(index).toUtf8(), QCryptographicHash::Md5);
        record = store.find(digest);
        const bool isNew = !record;
        if (isNew) {
            CacheAccess access(cache, {batch.progress.stop});
            access.keepNothing();
            record = {digest, measure.compute(index, pixels, access)};
        }
        if (isNew || !stamps[index].isEmpty())
            store.add(stamps[index], *record);
        use(index, *record);
    });
}

} // namespace vitrine

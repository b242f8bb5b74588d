#include "gui/engine/ForEachPhoto.h"

#include "gui/engine/Photo.h"
#include "gui/engine/jobs/JobRunner.h"

#include <future>

namespace vitrine {

PhotoReader readerOf(const QStringList& paths, const PhotoOptions& options)
{
    return [=](int index, Warnings& warnings) { return loadPhoto(paths[index], &warnings, options); };
}

int forEachPhoto(const PhotoBatch& batch, const std::function<void(int, const QImage&)>& work)
{
    qsizetype end = batch.count;
    const auto startReading = [&](int index) {
        const bool reads = batch.read && index < end;
        return std::async(reads ? std::launch::async : std::launch::deferred, [=, &batch] {
            Photo photo;
            if (reads)
                photo.pixels = batch.read(index, photo.warnings);
            return photo;
        });
    };
    std::future<Photo> next = startReading(batch.first);
    if (batch.prepare)
        batch.prepare();

    int failures = 0;
    for (int index = batch.first; index < end; ++index) {
        if (batch.until.hasExpired())
            end = index + 1;
        batch.progress.report(index, batch.count);
        try {
            next.wait(); // The frames of a video are quickest to read in order.
            const Photo photo = std::exchange(next, startReading(index + 1)).get();
            if (batch.warned && !photo.warnings.empty())
                batch.warned(photo.warnings);
            work(index, photo.pixels);
        } catch (const Cancelled&) {
            throw;
        } catch (...) {
            const Error error = currentError();
            if ((error.code() == Error::Code::Usage && index == 0) || !error.questions().empty())
                throw;
            ++failures;
            if (batch.failed)
                batch.failed(index, error);
        }
    }
    return failures;
}

} // namespace vitrine

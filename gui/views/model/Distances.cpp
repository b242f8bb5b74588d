#include "gui/views/model/Distances.h"

#include "core/analysis/ModelStatistics.h"
#include "core/model/Trace.h"

namespace vitrine {
namespace {

Distances measureDistances(const Trace& trace, const Progress& progress)
{
    Distances distances{.uniform = uniformDistance(trace.geometry())};
    for (int layer = 0; layer < trace.layers(); ++layer) {
        progress.report(layer, trace.layers());
        std::ranges::copy(headStatistics(trace, layer), std::back_inserter(distances.heads));
    }
    return distances;
}

void addToMean(Distances& mean, const Distances& one)
{
    ++mean.photos;
    const auto move = [&](float& value, float towards) { value += (towards - value) / float(mean.photos); };
    move(mean.uniform, one.uniform);
    for (std::size_t i = 0; i < mean.heads.size(); ++i) {
        move(mean.heads[i].distance, one.heads[i].distance);
        move(mean.heads[i].entropy, one.heads[i].entropy);
        move(mean.heads[i].prefixShare, one.heads[i].prefixShare);
    }
}

} // namespace

QStringList otherPhotosOf(const ViewInput& input)
{
    QStringList paths = namesOf(input.spec.otherPhotos);
    paths.removeAll(input.asked.photo.name);
    paths.removeDuplicates();
    return paths;
}

Distances distancesOf(const ViewInput& input)
{
    Distances mean =
        *input.access.require(cacheKey("distances", input.run->key), [run = input.run](CacheAccess& waiting) {
            return measureDistances(*run->trace, waiting.progress());
        });

    // A mask and changes to the photo belong to the run's own photo.
    RunSpec spec = input.asked;
    spec.experiments.masked.clear();
    spec.joinedPhoto = spec.pastedPhoto = {};
    const auto model = input.run->model;
    const QString settings = traceSettingsKey(*model, spec);

    const QStringList paths = otherPhotosOf(input);
    for (qsizetype i = 0; i < paths.size(); ++i) {
        const auto measure = [=, path = paths[i], count = paths.size()](CacheAccess& waiting) {
            waiting.progress().report(i + 1, count + 1);
            const Progress quiet{waiting.progress().stop}; // The progress line counts photos, not layers.
            Warnings warnings;
            const Trace trace(
                *model->model,
                modelInput(*model->model, loadPhoto(path, &warnings, {spec.levels, spec.bands}), spec.inputSize),
                {.experiments = spec.experiments}, quiet);
            Distances distances = measureDistances(trace, quiet);
            distances.warnings = warnings;
            return distances;
        };
        const SourceFile source = SourceFile::at(paths[i]);
        input.access.addSource(source);
        if (const auto one = input.access.tryGet(
                cacheKey(paths[i], source.stamp, settings, setting::levels.get({spec}), setting::bands.get({spec})),
                measure)) {
            addToMean(mean, *one);
            input.access.warn(one->warnings);
        }
    }
    return mean;
}

} // namespace vitrine

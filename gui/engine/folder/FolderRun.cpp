#include "gui/engine/folder/FolderRun.h"

#include "gui/engine/PhotoChanges.h"
#include "gui/engine/folder/Grading.h"
#include "gui/engine/models/Words.h"
#include "gui/scene/Setting.h"
#include "gui/scene/WordText.h"

namespace vitrine {
namespace {

struct FolderTruths {
    std::vector<int> classes;
    Warnings warnings;

    std::size_t bytes() const { return bytesOf(classes); }
};

FolderTruths findTruths(CacheAccess& access, const FolderRun& run, std::optional<FolderNumbers> numbers)
{
    const ModelShape& shape = run.model->shape;
    const QStringList& names = run.folder->labels;
    FolderTruths found;
    if (names.isEmpty() || shape.classes == 0 || shape.scoring == Scoring::Raw)
        return found;
    try {
        const bool areTheWords = run.model->words && run.model->words->list == wordsOfFolders(names, numbers);
        found.classes = truthsOf(shape.scoring, {names, numbers, areTheWords}, *run.labels,
                                 *labelsOf(access, *run.model, {}), found.warnings);
    } catch (const Error& error) { // The photos are shown all the same, and no answer counts as right or wrong.
        if (!error.questions().empty())
            throw;
    }
    return found;
}

} // namespace

std::shared_ptr<const Run> FolderRun::runOf(CacheAccess& waiting, const QString& photo, bool expectsGradients) const
{
    RunSpec own = spec;
    own.photo.name = photo;
    return tryGetRun(waiting, own, expectsGradients);
}

RunSpec withFolderWords(CacheAccess& access, const FigureSpec& figure, RunSpec spec)
{
    const auto checkpoint = tryGetCheckpoint(access, spec);
    const auto folder = folderOf(access, figure);
    if (!checkpoint)
        throw Pending();
    if (checkpoint->shape.takesWords() && spec.words.isEmpty() && spec.labels.isEmpty() && spec.classes.isEmpty()) {
        spec.words =
            folder->labels.isEmpty() ? suggestedWords({}) : wordsOfFolders(folder->labels, figure.folderNumbers);
        checkWords(spec.words, figure.folder);
    }
    return spec;
}

FolderRun planFolderRun(CacheAccess& access, const FigureSpec& figure, RunSpec spec)
{
    const auto changes = tryGetPhotoChanges(access, spec);
    const auto model = tryGetModel(access, spec);
    if (!changes || !model)
        throw Pending();
    for (Source* other : {&spec.joinedPhoto, &spec.pastedPhoto})
        if (other->moves())
            *other = other->beside(spec.photo);
    spec.photo = {{}, spec.photo.moves() ? 0 : spec.photo.frame};
    checkExperiments(spec.experiments, model->shape);

    FolderRun run{folderOf(access, figure), spec, model, labelsOf(access, *model, spec.labels)};
    run.key = cacheKey(run.folder->key, traceSettingsKey(*model, spec), changes->key(), setting::levels.get({spec}),
                       setting::bands.get({spec}), spec.photo.frame);
    run.readOutKey =
        cacheKey(run.key, model->readOutKey, qHash(run.labels->full), setting::folderNumbers.get({.figure = figure}));
    const auto truths =
        access.compute(run.readOutKey, [&](CacheAccess&) { return findTruths(access, run, figure.folderNumbers); });
    access.warn(truths->warnings);
    run.truths = truths->classes;
    return run;
}

} // namespace vitrine

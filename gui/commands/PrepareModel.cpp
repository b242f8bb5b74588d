#include "gui/commands/Commands.h"
#include "gui/commands/Console.h"
#include "gui/engine/models/ModelSource.h"
#include "gui/engine/models/Run.h"
#include "gui/engine/models/Words.h"

namespace vitrine {

QString ensureModel(const QString& name)
{
    if (const auto missing = missingDownload(name)) {
        ProgressLine progress("Downloading " + modelSource(*missing).repo, ProgressLine::Unit::Bytes);
        Warnings warnings;
        downloadMissing(name, progress.progress(), warnings);
        printWarnings(warnings);
    }
    return modelSource(name).require(name);
}

std::shared_ptr<const LoadedModel> prepareModel(CacheAccess& access, const RunSpec& spec)
{
    ensureModel(spec.model);
    ProgressLine progress("Encoding words");
    CacheAccess encoding(access.cache(), progress.progress());
    if (const auto checkpoint = tryGetCheckpoint(access, spec); checkpoint->shape.takesWords())
        tryGetModel(encoding, spec);
    progress.clear();

    auto model = tryGetModel(access, spec);
    labelsOf(access, *model, spec.labels);
    printWarnings(access.warnings());
    if (model->words && model->words->areSuggested)
        printWarnings({{{},
                        "No words were given, so each photo gets suggested ones. The first has “" +
                            model->words->list.join("”, “").toStdString() + "”.",
                        "Give your own with --word."}});
    checkRunSettings(model->shape, spec);
    return model;
}

std::shared_ptr<const LoadedModel> prepareClassifier(CacheAccess& access, const RunSpec& spec)
{
    auto model = prepareModel(access, spec);
    requireWordsUsed({spec}, *model);
    requireClasses(*model);
    return model;
}

} // namespace vitrine

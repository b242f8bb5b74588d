#include "gui/commands/Commands.h"
#include "gui/commands/Console.h"
#include "gui/engine/models/Catalog.h"
#include "gui/engine/models/Run.h"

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
    auto model = tryGetModel(access, spec);
    labelsOf(access, *model, spec.labels);
    printWarnings(access.warnings());
    checkRunSettings(model->shape, spec);
    return model;
}

std::shared_ptr<const LoadedModel> prepareClassifier(CacheAccess& access, const RunSpec& spec)
{
    auto model = prepareModel(access, spec);
    requireClasses(*model);
    return model;
}

} // namespace vitrine

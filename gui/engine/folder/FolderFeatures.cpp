#include "gui/engine/folder/FolderFeatures.h"

#include "core/model/ExperimentHooks.h"
#include "core/model/Fingerprint.h"
#include "core/model/Forward.h"
#include "gui/engine/PhotoChanges.h"

#include "gui/scene/Text.h"

namespace vitrine {

void checkFolderSize(qsizetype photos)
{
    if (photos > maximumFolderPhotos)
        throw makeError(Error::Code::Limit, {},
                        QString("There are %1 photos, and the limit is %2.").arg(photos).arg(maximumFolderPhotos),
                        "Give a part of them.");
}

QString measureKey(CacheAccess& access, const LoadedModel& model, const RunSpec& spec)
{
    CacheAccess quiet(access.cache(), {access.progress().stop});
    return cacheKey(traceSettingsKey(model, spec), backboneFingerprintOf(quiet, model),
                    QString::fromStdString(stemFingerprint(*model.model)),
                    tryGetPhotoChanges(access, spec).value().key());
}

PhotoMeasure featuresMeasure(CacheAccess& access, const LoadedModel& model, const RunSpec& spec)
{
    const auto compute = [=, changes = tryGetPhotoChanges(access, spec).value()](int, const QImage& pixels,
                                                                                 CacheAccess& quiet) {
        ExperimentHooks experiments(spec.experiments);
        ModelInput input = modelInput(*model.model, changes.applyTo(pixels), spec.inputSize);
        input = distort(*model.model, std::move(input), spec.distortions, quiet.progress());
        Vector features = predict(*model.model, std::move(input), {&experiments}, quiet.progress()).features;
        if (!features.allFinite())
            throw makeError(Error::Code::Model, model.title, "The model's features are not finite numbers.",
                            "Check its weights.");
        return features;
    };
    return {.key = measureKey(access, model, spec),
            .width = model.model->readout.featureCount(model.shape.width),
            .options = spec.optionsForMany(),
            .compute = compute,
            .diskShare = 1};
}

void forEachFeatures(CacheAccess& access, const LoadedModel& model, const RunSpec& spec, const QStringList& photos,
                     const std::function<void(const Error&)>& failed, const MeasureUse& use)
{
    const PhotoMeasure measure = featuresMeasure(access, model, spec);
    measurePhotos(access.cache(), *measure.openStore(), measure, photos,
                  {.progress = access.progress(),
                   .warned = [&](const Warnings& warnings) { access.warn(warnings); },
                   .failed = [&](int, const Error& error) { failed(error); }},
                  use);
}

} // namespace vitrine

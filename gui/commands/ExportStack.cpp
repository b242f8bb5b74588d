#include "gui/commands/ExportStack.h"

#include "core/base/Memory.h"
#include "gui/commands/Commands.h"
#include "gui/commands/Console.h"
#include "gui/export/Export.h"
#include "gui/export/RawFiles.h"
#include "gui/io/SafeFile.h"
#include "gui/io/Seal.h"
#include "gui/scene/Text.h"
#include "gui/views/layout/ResolvedScene.h"

namespace vitrine {

int exportStack(const Arguments& arguments, Scene scene, const QStringList& photos)
{
    const QString output = arguments.output();
    if (output.contains("{name}"))
        arguments.refuse("A .npz holds all the photos, so its name has no {name}.");
    checkFolderSize(photos.size());
    requireWritable(planOutputs(photos.first(1), output, inputsOf(scene) + photos), arguments.has("replace"));

    RawValues stack;
    QStringList names;
    const auto add = [&](int index, const RawValues& raw) {
        if (names.isEmpty()) { // The values are held as an array, as its file, and in the zip.
            requireMemory(4 * sizeof(float) * raw.values.size() * photos.size(), "This .npz", "Export fewer photos.");
            stack.shape = raw.shape;
        } else if (raw.shape != stack.shape) {
            throw makeError(Error::Code::Photo, photos[index], "Its values have another shape than the first photo's.",
                            "Choose an input size that does not follow the photo's shape.");
        }
        stack.values.insert(stack.values.end(), raw.values.begin(), raw.values.end());
        names << photos[index];
    };

    Cache cache(0);
    CacheAccess models(cache);
    int status = 0;
    if (arguments.has("features")) {
        ensureModel(scene.run.model);
        const auto model = tryGetBackbone(models, scene.run);
        printWarnings(models.warnings());
        checkRunSettings(model->shape, scene.run);
        status =
            runFeatures("Exporting", cache, *model, scene.run, photos, [&](int i, const FeatureStore::Record& seen) {
                add(i, {{}, {int(seen.features.size())}, {seen.features.begin(), seen.features.end()}});
            });
    } else {
        scene.run.photo.name = photos[0];
        prepareModel(models, scene.run);
        ProgressLine progress("Exporting");
        status = runBatch(progress, {photos.size()}, [&](int i, const QImage&) {
            CacheAccess access(cache);
            scene.run.photo.name = photos[i];
            if (!arguments.has(burnedInTextFlag))
                refuseBurnedInText(scene, access);
            const ResolvedScene resolved(scene, access, OutOfRange::Refuse);
            add(i, resolved.view->values(resolved.inputs[0]));
            printWarnings(access.warnings());
        });
    }
    if (names.isEmpty())
        return status;
    stack.shape.insert(stack.shape.begin(), int(names.size()));
    writeFile(output, sealed(toNpz(arguments.has("features") ? "features" : "values", stack, names)));
    printLine(output);
    return status;
}

} // namespace vitrine

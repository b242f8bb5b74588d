#include "core/model/Forward.h"
#include "gui/commands/Commands.h"
#include "gui/commands/Console.h"
#include "gui/commands/Evaluation.h"
#include "gui/engine/models/Run.h"
#include "gui/engine/scene/WordText.h"
#include "gui/engine/teaching/ClassFolder.h"

namespace vitrine {
namespace {

int evaluate(const Arguments& arguments)
{
    RunSpec spec = arguments.scene().run;
    const ClassFolder folder = readClassFolder(arguments.folder());
    requirePhotos(folder.classes);
    Cache cache;
    CacheAccess access(cache);
    ensureModel(spec.model);
    if (tryGetBackbone(access, spec)->shape.takesWords() && spec.words.isEmpty() && spec.labels.isEmpty() &&
        spec.classes.isEmpty()) {
        for (const PhotoClass& each : folder.classes)
            spec.words << QString(each.name).replace('_', ' ');
        checkWords(spec.words, arguments.folder());
    }
    const auto model = prepareClassifier(access, spec);

    QStringList names;
    QStringList photos;
    std::vector<int> subfolderOf;
    for (const PhotoClass& each : folder.classes) {
        photos += each.photos;
        subfolderOf.resize(photos.size(), int(names.size()));
        names << each.name;
    }
    const auto evaluation = makeEvaluation(model->shape.scoring, names, *labelsOf(access, *model, spec.labels),
                                           *labelsOf(access, *model, {}));
    printNote(skippedText(folder.skipped));

    int done = 0;
    ProgressLine progress("Evaluating");
    const int status = runBatch(progress, int(photos.size()), [&](int i) {
        Warnings warnings;
        const Vector logits =
            predict(*model->model, modelInput(*model, loadPhoto(photos[i], &warnings), spec.inputSize)).logits;
        printWarnings(warnings);
        evaluation->add(subfolderOf[i], {logits.begin(), logits.end()});
        ++done;
    });

    if (!arguments.has("json")) {
        if (done > 0)
            printLine(evaluation->lines().join('\n'));
        return status;
    }
    QJsonObject result = evaluation->json();
    result["model"] = spec.model;
    result["scores"] = scoringName(model->shape.scoring);
    result["failed"] = photos.size() - done;
    result["skipped"] = folder.skipped;
    printJson(result);
    return status;
}

} // namespace

const Command& evaluateCommand()
{
    static const Command command{"evaluate",
                                 "FOLDER",
                                 "Print top-1 and top-5 accuracy on a folder that has one subfolder a class.\n"
                                 "A subfolder is named by its class's label, one of its synonyms or its WordNet id.\n"
                                 "CLIP and SigLIP take the subfolders' names as their words.\n"
                                 "For regression it prints each subfolder's mean outputs.",
                                 settingsIn({Setting::Group::Run}),
                                 {jsonOption()},
                                 evaluate};
    return command;
}

} // namespace vitrine

#include "core/model/Forward.h"
#include "gui/commands/Commands.h"
#include "gui/commands/Console.h"
#include "gui/commands/DataSetOptions.h"
#include "gui/commands/Evaluation.h"
#include "gui/engine/models/Run.h"
#include "gui/scene/SettingText.h"
#include "gui/scene/WordText.h"

namespace vitrine {
namespace {

int evaluate(const Arguments& arguments)
{
    RunSpec spec = arguments.scene().run;
    const DataSet data = openDataSet(arguments, arguments.folder(), DataPurpose::Testing);
    requirePhotos(data.chosen.classes);
    Subfolders subfolders;
    if (arguments.has("folder-numbers"))
        subfolders.numbers =
            FolderNumbers(parseChoice("folder-numbers", arguments.value("folder-numbers"), folderNumberNames));
    QStringList photos;
    std::vector<int> subfolderOf;
    for (const PhotoClass& each : data.chosen.classes) {
        photos += each.photos;
        subfolderOf.resize(photos.size(), int(subfolders.names.size()));
        subfolders.names << each.name;
    }

    Cache cache;
    CacheAccess access(cache);
    ensureModel(spec.model);
    subfolders.areTheWords = tryGetCheckpoint(access, spec)->shape.takesWords() && spec.words.isEmpty() &&
                             spec.labels.isEmpty() && spec.classes.isEmpty();
    if (subfolders.areTheWords) {
        spec.words = wordsOfFolders(subfolders.names, subfolders.numbers);
        checkWords(spec.words, arguments.folder());
    }
    const auto model = prepareClassifier(access, spec);
    const auto evaluation = makeEvaluation(model->shape.scoring, subfolders, *labelsOf(access, *model, spec.labels),
                                           *labelsOf(access, *model, {}));

    int done = 0;
    ProgressLine progress("Evaluating");
    const PhotoBatch batch{photos.size(), readerOf(photos, spec.optionsForMany())};
    const int status = runBatch(progress, batch, [&](int i, const QImage& pixels) {
        const Vector logits = predict(*model->model, modelInput(*model->model, pixels, spec.inputSize)).logits;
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
    result["skipped"] = data.skipped;
    result["split"] = data.chosen.name.isEmpty() ? QJsonValue() : data.chosen.name;
    printJson(result);
    return status;
}

} // namespace

const Command& evaluateCommand()
{
    static const Command command{
        "evaluate",
        "FOLDER",
        "Print top-1 and top-5 accuracy on a folder or zip of labelled photos, or on its test split.\n"
        "A subfolder is named by its class's label, one of its synonyms, its WordNet id or its index.\n"
        "CLIP and SigLIP take the subfolders' names as their words.\n"
        "For regression it prints each subfolder's mean outputs.",
        settingsIn({Setting::Group::Run}),
        withDataSetOptions(
            {{"folder-numbers", "What subfolders that are named by numbers stand for.", folderNumberNames.join('|')},
             jsonOption()}),
        evaluate};
    return command;
}

} // namespace vitrine

#include "core/analysis/PatchMap.h"
#include "core/model/Cost.h"
#include "core/model/Forward.h"
#include "gui/commands/Commands.h"
#include "gui/commands/Console.h"
#include "gui/engine/models/ClassNames.h"
#include "gui/engine/models/Run.h"
#include "gui/engine/teaching/ClassFolder.h"

#include <QJsonArray>

namespace vitrine {
namespace {

struct Tally {
    int images = 0;
    int first = 0;
    int inTopFive = 0;

    void add(std::ptrdiff_t rank)
    {
        ++images;
        first += rank == 0;
        inTopFive += rank < 5;
    }

    QJsonObject json() const
    {
        const auto share = [&](int count) { return images > 0 ? QJsonValue(double(count) / images) : QJsonValue(); };
        return {{"images", images}, {"top1_accuracy", share(first)}, {"top5_accuracy", share(inTopFive)}};
    }

    QString line(const QString& title, int count) const
    {
        return QString("%1  %2% (%3 of %4)").arg(title).arg(100.0 * count / images, 0, 'f', 1).arg(count).arg(images);
    }
};

int evaluate(const Arguments& arguments)
{
    const RunSpec spec = arguments.scene().run;
    const ClassFolder folder = readClassFolder(arguments.folder());
    requirePhotos(folder.classes);
    ensureModel(spec.model);
    Cache cache;
    CacheAccess access(cache);
    const auto model = tryGetModel(access, spec);
    requireClasses(*model);
    checkInputSize(model->shape, chosenInputSize(model->shape, spec.inputSize, {1, 1}));

    QStringList names;
    QStringList photos;
    std::vector<int> subfolderOf;
    for (const PhotoClass& each : folder.classes) {
        photos += each.photos;
        subfolderOf.resize(photos.size(), int(names.size()));
        names << each.name;
    }
    const auto labels = labelsOf(access, *model, spec.labels);
    const std::vector<int> truths = classesOfFolders(names, *labels, *labelsOf(access, *model, {}));
    printNote(skippedText(folder.skipped));

    Tally all;
    std::vector<Tally> tallies(names.size());
    ProgressLine progress("Evaluating");
    const int status = runBatch(progress, int(photos.size()), [&](int i) {
        const Vector logits = forward(*model->model, modelInput(*model, loadPhoto(photos[i]), spec.inputSize)).logits;
        const std::vector<int> order = ranking({logits.begin(), logits.end()});
        const auto rank = std::ranges::find(order, truths[subfolderOf[i]]) - order.begin();
        all.add(rank);
        tallies[subfolderOf[i]].add(rank);
    });

    if (!arguments.has("json")) {
        if (all.images > 0)
            printLine(all.line("Top-1", all.first));
        if (all.images > 0 && model->shape.classes > 5)
            printLine(all.line("Top-5", all.inTopFive));
        return status;
    }
    QJsonArray classes;
    for (int i = 0; i < names.size(); ++i) {
        QJsonObject entry = tallies[i].json();
        entry["folder"] = names[i];
        entry["index"] = truths[i];
        entry["label"] = labels->full[truths[i]];
        classes << entry;
    }
    QJsonObject result = all.json();
    result["model"] = spec.model;
    result["failed"] = photos.size() - all.images;
    result["skipped"] = folder.skipped;
    result["classes"] = classes;
    printJson(result);
    return status;
}

} // namespace

const Command& evaluateCommand()
{
    static const Command command{"evaluate",
                                 "FOLDER",
                                 "Print top-1 and top-5 accuracy on a folder that has one subfolder a class.\n"
                                 "A subfolder is named by its class's label, one of its synonyms or its WordNet id.",
                                 settingsIn({Setting::Group::Run}),
                                 {jsonOption()},
                                 evaluate};
    return command;
}

} // namespace vitrine

#include "core/analysis/Intervals.h"
#include "gui/commands/Commands.h"
#include "gui/commands/Console.h"
#include "gui/engine/models/Explanations.h"
#include "gui/engine/models/RunVotes.h"

#include "gui/engine/models/OwnMap.h"
#include "gui/views/layout/ResolvedScene.h"

#include <QJsonArray>

namespace vitrine {
namespace {

QString orderName(PatchOrder order)
{
    return order ? setting::methods.get({.figure = {.methods = {*order}}}) : "random";
}

/// The `chosen` methods, or else all that the model has.
std::vector<PatchOrder> ordersFor(const LoadedModel& model, const std::vector<Method>& chosen)
{
    for (const Method method : chosen)
        if (const auto error = lacksMethod(model, method))
            throw Error(*error);
    return chosen.empty() ? patchOrdersOf(model) : std::vector<PatchOrder>(chosen.begin(), chosen.end());
}

/// One for each order and then for the user's own map, for the Scene's class or else the photo's likeliest.
std::vector<double> areasOf(const Scene& scene, const std::vector<PatchOrder>& orders, CacheAccess& access)
{
    const ViewInput input = ResolvedScene(scene, access, OutOfRange::Refuse).inputs[0];
    std::vector<double> areas(orders.size());
    for (std::size_t k = 0; k < orders.size(); ++k)
        areas[k] = areaUnder(deletionCurve(access, input.run, orders[k], input.at.classes[0], scene.figure.inserts));
    if (const QString& file = scene.figure.mapFile; !file.isEmpty())
        areas.push_back(areaUnder(deletionCurve(access, input.run,
                                                deletionOrder(access, *input.run, ownMapOf(access, *input.run, file)),
                                                input.at.classes[0], scene.figure.inserts)));
    return areas;
}

int measureFaithfulness(const Arguments& arguments)
{
    const QStringList photos = arguments.photos();
    Scene scene = arguments.scene();
    const std::vector<Method> chosen = scene.figure.methods;
    if (scene.figure.classCount() > 1)
        arguments.refuse("The test follows one class.");
    scene.figure = {.view = deletionView().name(),
                    .classNames = scene.figure.classNames,
                    .classIndices = scene.figure.classIndices,
                    .mapFile = scene.figure.mapFile,
                    .inserts = arguments.has("insert")};
    Cache cache(0);
    CacheAccess models(cache);
    const auto model = prepareClassifier(models, scene.run);
    const std::vector<PatchOrder> orders = ordersFor(*model, chosen);

    QStringList names;
    std::ranges::transform(orders, std::back_inserter(names), orderName);
    if (!scene.figure.mapFile.isEmpty())
        names << "own";

    QJsonArray results;
    std::vector<std::vector<double>> areas(names.size()); // By order, and then by photo.
    ProgressLine progress("Testing maps");
    const int status = runBatch(progress, {photos.size()}, [&](int i, const QImage&) {
        scene.run.photo.name = photos[i];
        CacheAccess access(cache);
        const std::vector<double> found = areasOf(scene, orders, access);
        QJsonObject own;
        for (int k = 0; k < names.size(); ++k) {
            areas[k].push_back(found[k]);
            own[names[k]] = found[k];
        }
        results << QJsonObject{{"image", photos[i]}, {"areas", own}};
        printWarnings(access.warnings());
    });

    if (!arguments.has("json") && !results.isEmpty())
        printNote(scene.figure.inserts ? "The mean area under each insertion curve; higher is better."
                                       : "The mean area under each deletion curve; lower is better.");
    QJsonObject means;
    QJsonObject intervals;
    for (int k = 0; k < names.size() && !results.isEmpty(); ++k) {
        const QString& name = names[k];
        const Estimate mean = estimateMean(areas[k]);
        const Estimate area = lacksProbabilities(*model) ? mean : mean.clamped();
        const bool hasInterval = results.size() > 1;
        means[name] = area.value;
        intervals[name] = hasInterval ? QJsonValue(QJsonArray{area.low, area.high}) : QJsonValue();
        if (!arguments.has("json"))
            printLine(name.leftJustified(12) + QString::number(area.value, 'f', 3) +
                      (hasInterval
                           ? QString("  (95% interval: %1 to %2)").arg(area.low, 0, 'f', 3).arg(area.high, 0, 'f', 3)
                           : QString()));
    }
    if (arguments.has("json"))
        printJson({{"model", scene.run.model},
                   {"test", scene.figure.inserts ? "insertion" : "deletion"},
                   {"images", results.size()},
                   {"failed", photos.size() - results.size()},
                   {"mean_areas", means},
                   {"intervals", intervals},
                   {"results", results}});
    return status;
}

SettingList faithfulnessSettings()
{
    SettingList list = settingsIn({Setting::Group::Run});
    list.insert(list.end(), {setting::methods, setting::mapFile, setting::classNames, setting::classIndices});
    return list;
}

} // namespace

const Command& faithfulnessCommand()
{
    static const Command command{"faithfulness",
                                 "IMAGE...",
                                 "Print the mean area under each kind of map's deletion curve; lower is better.",
                                 faithfulnessSettings(),
                                 {{"insert", "Use insertion curves, where higher is better."}, jsonOption()},
                                 measureFaithfulness};
    return command;
}

} // namespace vitrine

#include "gui/commands/Commands.h"
#include "gui/commands/Console.h"
#include "gui/engine/models/Explanations.h"
#include "gui/engine/models/RunVotes.h"
#include "gui/views/Analyses.h"
#include "gui/views/layout/ResolvedScene.h"

namespace vitrine {
namespace {

/// A method's order of the patches; or, with none, the random one.
using PatchOrder = std::optional<Method>;

QString orderName(PatchOrder order)
{
    return order ? setting::methods.get({.figure = {.methods = {*order}}}) : "random";
}

/// The `chosen` methods, or else all that the model has.
std::vector<PatchOrder> ordersFor(const LoadedModel& model, const std::vector<Method>& chosen)
{
    const std::optional<Error> noVotes = lacksVotes(model);
    if (noVotes && std::ranges::count(chosen, Method::Votes) > 0)
        throw Error(*noVotes);
    if (!chosen.empty())
        return {chosen.begin(), chosen.end()};
    std::vector<PatchOrder> orders{Method::Relevance, Method::GradCam, Method::Rollout, std::nullopt};
    if (!noVotes)
        orders.emplace_back(Method::Votes);
    return orders;
}

/// One for each order, for the photo's likeliest class.
std::vector<double> areasOf(const Scene& scene, const std::vector<PatchOrder>& orders, CacheAccess& access)
{
    const ViewInput input = ResolvedScene(scene, access, OutOfRange::Refuse).inputs[0];
    const int target = input.at.classes[0];
    std::vector<double> areas;
    for (const PatchOrder& method : orders) {
        const std::vector<int> order = method ? ranking(analyses::explanation(input, *method, target).shown())
                                              : randomOrder(input.access, *input.run);
        std::vector<float> curve;
        for (int step = 0; step <= curveSteps; ++step)
            curve.push_back(
                scoreWithout(access, input.run, missingPatches(order, step, scene.figure.inserts), target).value_or(0));
        areas.push_back(areaUnder(curve));
    }
    return areas;
}

int measureFaithfulness(const Arguments& arguments)
{
    const QStringList photos = arguments.photos();
    Scene scene = arguments.scene();
    const std::vector<Method> chosen = scene.figure.methods;
    scene.figure = {.view = deletionView().name(), .inserts = arguments.has("insert")};
    Cache cache(0);
    CacheAccess models(cache);
    const std::vector<PatchOrder> orders = ordersFor(*prepareClassifier(models, scene.run), chosen);

    int done = 0;
    std::vector<double> sums(orders.size());
    ProgressLine progress("Testing maps");
    const int status = runBatch(progress, {photos.size()}, [&](int i, const QImage&) {
        scene.run.photo.name = photos[i];
        CacheAccess access(cache);
        std::ranges::transform(sums, areasOf(scene, orders, access), sums.begin(), std::plus());
        printWarnings(access.warnings());
        ++done;
    });

    QJsonObject areas;
    for (int i = 0; i < std::ssize(orders) && done > 0; ++i) {
        areas[orderName(orders[i])] = sums[i] / done;
        if (!arguments.has("json"))
            printLine(orderName(orders[i]).leftJustified(12) + QString::number(sums[i] / done, 'f', 3));
    }
    if (arguments.has("json"))
        printJson({{"model", scene.run.model},
                   {"test", scene.figure.inserts ? "insertion" : "deletion"},
                   {"images", done},
                   {"failed", photos.size() - done},
                   {"mean_areas", areas}});
    return status;
}

SettingList faithfulnessSettings()
{
    SettingList list = settingsIn({Setting::Group::Run});
    list.emplace_back(setting::methods);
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

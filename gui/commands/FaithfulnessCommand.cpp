#include "gui/commands/Commands.h"
#include "gui/commands/Console.h"
#include "gui/engine/models/Explanations.h"
#include "gui/figures/layout/ResolvedScene.h"
#include "gui/views/Analyses.h"

namespace vitrine {
namespace {

const QStringList orderNames{"relevance", "gradcam", "rollout", "random"};

/// One for each of orderNames, for the photo's likeliest class.
std::vector<double> areasOf(const Scene& scene, CacheAccess& access)
{
    const ViewInput input = ResolvedScene(scene, access, OutOfRange::Refuse).inputs[0];
    const int target = input.at.classes[0];
    std::vector<double> areas;
    for (int method = 0; method < orderNames.size(); ++method) {
        const std::vector<int> order = orderNames[method] == "random"
                                           ? randomOrder(*input.run)
                                           : ranking(analyses::explanation(input, Method(method), target).shown());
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
    scene.figure = {.view = "deletion", .inserts = arguments.has("insert")};
    Cache cache(0);
    CacheAccess models(cache);
    prepareClassifier(models, scene.run);

    int done = 0;
    std::vector<double> sums(orderNames.size());
    ProgressLine progress("Testing maps");
    const int status = runBatch(progress, int(photos.size()), [&](int i) {
        scene.run.photo = photos[i];
        CacheAccess access(cache);
        std::ranges::transform(sums, areasOf(scene, access), sums.begin(), std::plus());
        printWarnings(access.warnings());
        ++done;
    });

    QJsonObject areas;
    for (int i = 0; i < orderNames.size() && done > 0; ++i) {
        areas[orderNames[i]] = sums[i] / done;
        if (!arguments.has("json"))
            printLine(orderNames[i].leftJustified(12) + QString::number(sums[i] / done, 'f', 3));
    }
    if (arguments.has("json"))
        printJson({{"model", scene.run.model},
                   {"test", scene.figure.inserts ? "insertion" : "deletion"},
                   {"images", done},
                   {"failed", photos.size() - done},
                   {"mean_areas", areas}});
    return status;
}

} // namespace

const Command& faithfulnessCommand()
{
    static const Command command{"faithfulness",
                                 "IMAGE...",
                                 "Print the mean area under each kind of map's deletion curve; lower is better.",
                                 settingsIn({Setting::Group::Run}),
                                 {{"insert", "Use insertion curves, where higher is better."}, jsonOption()},
                                 measureFaithfulness};
    return command;
}

} // namespace vitrine

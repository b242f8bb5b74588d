#include "gui/commands/Commands.h"
#include "gui/commands/Console.h"
#include "gui/engine/models/FoundHeads.h"

namespace vitrine {
namespace {

int listHeads(const Arguments& arguments)
{
    if (!arguments.operands().isEmpty())
        arguments.refuse("heads takes no photo: it uses the five samples.");
    const RunSpec spec = arguments.scene().run;
    ensureModel(spec.model);
    Cache cache;
    ProgressLine progress("Scoring heads");
    CacheAccess access(cache, progress.progress());
    const std::vector<NamedHead> heads = findHeads(access, spec);
    printWarnings(access.warnings());
    progress.clear();

    QJsonObject kinds;
    for (const auto& [kind, name, title, found] : heads) {
        kinds[name] =
            found
                ? QJsonObject{{"layer", found->head.layer + 1}, {"head", found->head.head + 1}, {"score", found->score}}
                : QJsonValue();
        if (!arguments.has("json"))
            printLine(title.leftJustified(26) + (found ? QString("layer %1  head %2  score %3")
                                                             .arg(found->head.layer + 1, 2)
                                                             .arg(found->head.head + 1, 2)
                                                             .arg(found->score, 0, 'f', 2)
                                                       : "none"));
    }
    if (arguments.has("json"))
        printJson({{"model", spec.model}, {"heads", kinds}});
    return 0;
}

} // namespace

const Command& headsCommand()
{
    static const SettingList flags = [] {
        SettingList list = checkpointSettings();
        list.insert(list.begin(), setting::model);
        return list;
    }();
    static const Command command{
        "heads",        "",       "Find the heads that look at themselves, a neighbour, a colour and so on.", flags,
        {jsonOption()}, listHeads};
    return command;
}

} // namespace vitrine

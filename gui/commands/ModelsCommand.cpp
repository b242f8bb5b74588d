#include "core/checkpoint/Checkpoint.h"
#include "gui/commands/Commands.h"
#include "gui/commands/Console.h"
#include "gui/draw/Type.h"
#include "gui/engine/models/ModelSource.h"
#include "gui/io/hub/Hub.h"
#include "gui/scene/Text.h"

#include <QJsonArray>

namespace vitrine {
namespace {

void listModels(bool json)
{
    QJsonArray models;
    for (const CatalogEntry& entry : catalog()) {
        const bool downloaded = hub::findModel(entry.repo).has_value();
        models << QJsonObject{{"name", entry.name},           {"title", entry.title},     {"repo", entry.repo},
                              {"megabytes", entry.megabytes}, {"licence", entry.licence}, {"teaches", entry.teaches},
                              {"downloaded", downloaded}};
        if (!json)
            printLine(entry.name.leftJustified(14) + QString("%1 MB  ").arg(entry.megabytes, 5) +
                      entry.licence.leftJustified(12) + QString(downloaded ? "downloaded" : "-").leftJustified(12) +
                      entry.teaches);
    }
    if (json)
        printJson({{"models", models}});
}

ModelShape checkedShape(const RunSpec& spec)
{
    Warnings warnings;
    ModelShape shape = describeModel(toPath(ensureModel(spec.model)), loadOptionsOf(spec), &warnings);
    printWarnings(modelSource(spec.model).warnings);
    printWarnings(warnings);
    return shape;
}

void describe(const RunSpec& spec, bool json)
{
    const ModelShape shape = checkedShape(spec);
    const std::vector<std::pair<QString, QJsonValue>> facts{
        {"model", spec.model},
        {"family", QString::fromStdString(shape.family)},
        {"layers", shape.layers},
        {"hidden_size", shape.width},
        {"mlp_size", shape.mlpSize},
        {"heads", shape.heads},
        {"patch_size", shape.patchSize},
        {"input_width", shape.inputSize.width},
        {"input_height", shape.inputSize.height},
        {"prefix_tokens", shape.prefix.count()},
        {"parameters", qint64(shape.parameters.total())},
        {"classes", shape.classes},
        {"channels", shape.channels},
        {"scores", scoringName(shape.scoring)},
    };
    QJsonObject object;
    for (const auto& [key, value] : facts) {
        object[key] = value;
        if (!json)
            printLine(key.leftJustified(15) + (value.isString() ? value.toString() : countText(value.toInteger())));
    }
    QJsonArray stages;
    for (const Stage& stage : shape.stages) {
        stages << QJsonObject{
            {"layers", stage.layers}, {"hidden_size", stage.width}, {"heads", stage.heads}, {"stride", stage.stride}};
        if (!json)
            printLine(QString("stage %1").arg(stages.size()).leftJustified(15) +
                      QString("%1 of width %2, a token every %3 px")
                          .arg(countText(stage.layers, "layer", "layers"))
                          .arg(stage.width)
                          .arg(stage.stride));
    }
    if (shape.hasStages())
        object["stages"] = stages;
    if (json)
        printJson(object);
}

void removeDownload(const QString& name, bool json)
{
    const ModelSource source = modelSource(name);
    if (source.repo.isEmpty())
        throw makeError(Error::Code::Model, name, "This is your own folder or file, not a download.",
                        "Delete it yourself if you mean to.");
    const qint64 size = hub::cachedBytes(source.repo);
    const qint64 freed = hub::removeModel(source.repo);
    if (json)
        printJson({{"model", name}, {"freed_bytes", freed}});
    else if (size == 0)
        printLine(source.repo + " was not downloaded.");
    else
        printLine(QString("Removed %1, which freed %2.").arg(source.repo, sizeText(freed)) +
                  (size - freed > 1'000'000 ? " Other models share the rest of its files." : ""));
}

int manageModels(const Arguments& arguments)
{
    const QStringList& words = arguments.operands();
    const QString action = words.value(0, "list");
    const bool json = arguments.has("json");
    RunSpec spec = arguments.scene().run;
    spec.model = words.value(1);
    if (action == "list" && words.size() <= 1)
        listModels(json);
    else if (action == "info" && words.size() == 2)
        describe(spec, json);
    else if (action == "remove" && words.size() == 2)
        removeDownload(words[1], json);
    else if (action == "get" && words.size() == 2) {
        try {
            checkedShape(spec);
        } catch (const Error& error) { // The download is whole, and what it does not say is asked when it is used.
            if (error.questions().empty())
                throw;
        }
        const QString path = ensureModel(words[1]);
        json ? printJson({{"model", words[1]}, {"path", path}}) : printLine(path);
    } else
        arguments.refuse("Say list, or get, info or remove with one model.");
    return 0;
}

} // namespace

const Command& modelsCommand()
{
    static const SettingList flags = [] {
        SettingList list = checkpointSettings();
        list.insert(list.end(), {setting::scoring, setting::inputSize});
        return list;
    }();
    static const Command command{"models",
                                 "list | get MODEL | info MODEL | remove MODEL",
                                 "List, download, describe or remove models.",
                                 flags,
                                 {jsonOption()},
                                 manageModels};
    return command;
}

} // namespace vitrine

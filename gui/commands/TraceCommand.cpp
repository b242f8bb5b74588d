#include "core/checkpoint/formats/SafetensorsHeader.h"
#include "core/model/Trace.h"
#include "gui/commands/Commands.h"
#include "gui/commands/Console.h"
#include "gui/engine/models/Run.h"
#include "gui/engine/models/Words.h"
#include "gui/export/Export.h"
#include "gui/io/SafeFile.h"
#include "gui/scene/Text.h"

#include <QFileInfo>

#include <numeric>

namespace vitrine {
namespace {

/// In the order in which they are written. With stages, each layer has tensors of its own.
std::vector<TensorShape> traceTensors(const PlannedRun& run)
{
    const ModelShape& shape = run.shape();
    const int tokens = run.geometry.tokenCount();
    std::vector<TensorShape> tensors{{"pixel_values", {3, run.geometry.input.height, run.geometry.input.width}}};
    if (!shape.hasStages()) {
        tensors.push_back({"attention", {shape.layers, shape.heads, tokens, tokens}});
        tensors.push_back({"hidden", {shape.layers + 1, tokens, shape.width}});
    }
    for (int layer = 0; layer < shape.layers && shape.hasStages() && shape.hasAttention(); ++layer) {
        const Windows windows(shape, run.geometryAt(-1).grid(), layer);
        const int size = windows.size(0);
        tensors.push_back({"attention." + std::to_string(layer + 1),
                           {shape.stageOf(layer).heads, windows.rows(0) / size, size, size}});
    }
    for (int layer = -1; layer < shape.layers && shape.hasStages(); ++layer) {
        const Grid grid = run.geometryAt(layer).grid();
        const int width = layer < 0 && !shape.hasAttention() ? shape.stemWidth : shape.stageOf(layer).width;
        tensors.push_back({"hidden." + std::to_string(layer + 1), {grid.rows, grid.columns, width}});
    }
    if (shape.classes > 0)
        tensors.push_back({"logits", {shape.classes}});
    return tensors;
}

std::string traceHeader(const Run& run)
{
    const InputGeometry geometry = run.geometryAt(-1);
    QStringList prefix;
    if (geometry.prefix.classToken)
        prefix << "cls";
    if (geometry.prefix.distillation)
        prefix << "dist";
    for (int i = 1; i <= geometry.prefix.registers; ++i)
        prefix << "reg" + QString::number(i);
    return safetensorsHeader(traceTensors(run), {{"model", run.model->title.toStdString()},
                                                 {"grid_rows", std::to_string(geometry.grid().rows)},
                                                 {"grid_columns", std::to_string(geometry.grid().columns)},
                                                 {"prefix_tokens", prefix.join(',').toStdString()}});
}

void requireRoomFor(const PlannedRun& run, const QString& output)
{
    qint64 bytes = 0;
    for (const auto& [name, sides] : traceTensors(run))
        bytes += std::accumulate(sides.begin(), sides.end(), qint64(sizeof(float)), std::multiplies());
    std::error_code unknown;
    const auto free = std::filesystem::space(toPath(QFileInfo(literalPath(output)).absolutePath()), unknown).available;
    if (!unknown && std::uintmax_t(bytes) > free)
        throw makeError(Error::Code::Write, output,
                        "The trace takes " + sizeText(bytes) + ", and the disk has " + sizeText(qint64(free)) +
                            " free.",
                        "Choose a smaller --input-size, or another disk.");
}

int writeTrace(const Arguments& arguments)
{
    const QStringList photos = arguments.photos();
    if (photos.size() > 1)
        arguments.refuse("trace takes one photo.");
    RunSpec spec = arguments.scene().run;
    const ExportTask task = planOutputs(photos, arguments.output(), inputsOf({spec}))[0];
    if (!task.output.endsWith(".safetensors", Qt::CaseInsensitive))
        arguments.refuse("The output's name must end in .safetensors.");
    spec.photo.name = task.photo;
    requireWritable({task}, arguments.has("replace"));

    Cache cache;
    ProgressLine progress("Tracing");
    CacheAccess access(cache, progress.progress());
    requireWordsUsed({spec}, *prepareModel(access, spec));
    if (!arguments.has(burnedInTextFlag))
        refuseBurnedInText({spec}, access);
    requireRoomFor(*tryPlanRun(access, spec), task.output);
    printWarnings(access.warnings());
    const auto run = tryGetRun(access, spec);
    const Trace& trace = *run->trace;
    writeFile(task.output, [&](const ByteSink& write) {
        const auto writeMatrix = [&](const Matrix& values) {
            write({reinterpret_cast<const char*>(values.data()), qsizetype(values.size() * sizeof(float))});
        };
        write(traceHeader(*run));
        writeMatrix(trace.input().pixels);
        for (int layer = 0; layer < trace.layers(); ++layer) {
            progress.show(layer, trace.layers());
            for (int head = 0; head < run->shape().stageOf(layer).heads; ++head)
                trace.withAttention({layer, head}, writeMatrix);
        }
        for (int index = 0; index <= trace.layers(); ++index)
            writeMatrix(trace.hidden(index));
        writeMatrix(Vector::Map(run->logits.data(), std::ssize(run->logits)));
    });
    progress.clear();
    printLine(task.output);
    return 0;
}

} // namespace

const Command& traceCommand()
{
    static const Command command{"trace",
                                 "IMAGE -o OUT.safetensors",
                                 "Write the pixels, attention, hidden states and logits of one run.",
                                 settingsIn({Setting::Group::Run, Setting::Group::Experiment}),
                                 {outputOption("The file to write."), replaceOption(), burnedInTextOption()},
                                 writeTrace};
    return command;
}

} // namespace vitrine

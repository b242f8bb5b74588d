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

namespace vitrine {
namespace {

std::string traceHeader(const Run& run)
{
    const ModelShape& shape = run.shape();
    const InputGeometry& geometry = run.geometry;
    const int tokens = geometry.tokenCount();
    std::vector<TensorShape> tensors{{"pixel_values", {3, geometry.input.height, geometry.input.width}},
                                     {"attention", {shape.layers, shape.heads, tokens, tokens}},
                                     {"hidden", {shape.layers + 1, tokens, shape.width}}};
    if (shape.classes > 0)
        tensors.push_back({"logits", {shape.classes}});

    QStringList prefix;
    if (geometry.prefix.classToken)
        prefix << "cls";
    if (geometry.prefix.distillation)
        prefix << "dist";
    for (int i = 1; i <= geometry.prefix.registers; ++i)
        prefix << "reg" + QString::number(i);
    return safetensorsHeader(tensors, {{"model", run.model->title.toStdString()},
                                       {"grid_rows", std::to_string(geometry.grid().rows)},
                                       {"grid_columns", std::to_string(geometry.grid().columns)},
                                       {"prefix_tokens", prefix.join(',').toStdString()}});
}

void requireRoomFor(const PlannedRun& run, const QString& output)
{
    const ModelShape& shape = run.shape();
    const qint64 tokens = run.geometry.tokenCount();
    const qint64 values = 3LL * run.geometry.input.width * run.geometry.input.height +
                          tokens * tokens * shape.layers * shape.heads + tokens * (shape.layers + 1) * shape.width +
                          shape.classes;
    const qint64 bytes = values * qint64(sizeof(float));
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
            for (int head = 0; head < trace.heads(); ++head)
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

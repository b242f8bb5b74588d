#include "core/checkpoint/Checkpoint.h"
#include "gui/commands/Commands.h"
#include "gui/commands/Console.h"
#include "gui/commands/ExportLesson.h"
#include "gui/engine/lessons/LessonFile.h"
#include "gui/figures/CommandText.h"
#include "gui/figures/Export.h"
#include "gui/figures/View.h"
#include "gui/io/Text.h"

namespace vitrine {
namespace {

/// A flag that changes nothing is more likely a mistake than a wish.
void refuseIdleFlags(const Arguments& arguments, const Scene& scene, const View& view, Format format)
{
    const QString name = view.info().name;
    for (const Field* field : arguments.given()) {
        if (matters(*field, scene, view))
            continue;
        if (field->group == Field::Group::Sheet)
            arguments.refuse(QString("--%1 has no effect with --bare.").arg(field->name));
        arguments.refuse(view.accepts(field->name) ? QString("--%1 has no effect with --head.").arg(field->name)
                                                   : QString("The %1 view ignores --%2.").arg(name, field->name));
    }
    if (view.info().page == Page::Experiment && (scene.figure.methods.size() > 1 || scene.figure.classCount() > 1))
        arguments.refuse(QString("The %1 view follows one method and one class.").arg(name));
    if (view.info().sweeps && (arguments.has("skip-layer") || arguments.has("mute-head")))
        arguments.refuse("A sweep chooses the layers and heads itself, so it ignores --skip-layer and --mute-head.");
    if (scene.figure.firstLayer != 0 && !view.info().spansLayers)
        arguments.refuse(QString("The %1 view shows one layer, not a range.").arg(name));
    if (isAnimation(format) && arguments.has("layer") && !view.info().spansLayers)
        arguments.refuse(
            QString("An animation of the %1 view steps through every layer, so it ignores --layer.").arg(name));
}

/// Found without loading any weights, so that wrong flags are refused at once.
const View& exportedView(const Scene& scene)
{
    if (!scene.figure.view.isEmpty())
        return viewNamed(scene.figure.view);
    ModelShape shape = describeModel(toPath(ensureModel(scene.run.model)));
    if (!scene.run.classes.isEmpty())
        shape.classes = 2; // Only whether it has any matters here.
    return viewFor(scene.figure, shape);
}

int exportFigures(const Arguments& arguments)
{
    if (std::ranges::any_of(arguments.operands(), isLesson))
        return exportLesson(arguments);
    if (arguments.has("notes"))
        arguments.refuse("Only a lesson has --notes.");
    const Scene scene = arguments.scene();
    const Format format = formatOf(arguments.output());
    const auto tasks = planOutputs(arguments.photos(), arguments.output(), scene.fileNames());
    const View& view = exportedView(scene);
    refuseIdleFlags(arguments, scene, view, format);
    checkFormat(scene, view, format);

    // Nothing is kept from one photo to the next but the models, which `models` holds.
    Cache cache(0);
    Inquiry models(cache);
    for (const RunSpec& run : scene.runs()) {
        ensureModel(run.model);
        labelsOf(models, *wantModel(models, run), run.labels);
    }

    ProgressLine progress("Exporting");
    return runBatch(progress, int(tasks.size()), [&](int i) {
        Inquiry inquiry(cache, tasks.size() == 1 ? progress.progress() : Progress());
        exportScene(scene, tasks[i], inquiry);
        progress.clear();
        printLine(tasks[i].output);
    });
}

} // namespace

const Command& exportCommand()
{
    static const Command command = [] {
        QStringList names;
        for (const View* view : views())
            names << view->info().name;
        return Command{
            "export",
            "IMAGE... --view VIEW -o OUT | LESSON -o OUT",
            "Write a figure, an animation or raw values; or a lesson, as a .pdf or a folder of pictures.\nViews: " +
                names.join(", ") + '.',
            {Field::Group::Run, Field::Group::Experiment, Field::Group::Figure, Field::Group::Sheet},
            {outputOption("A .png, .jpg, .svg, .pdf, .gif, .mp4, .npy or .csv; {name} is the photo's."),
             QCommandLineOption("notes", "Print a lesson's notes under the slides of its PDF.")},
            exportFigures};
    }();
    return command;
}

} // namespace vitrine

#include "core/checkpoint/Checkpoint.h"
#include "gui/commands/Commands.h"
#include "gui/commands/Console.h"
#include "gui/commands/ExportLesson.h"
#include "gui/commands/ExportStack.h"
#include "gui/commands/VideoOptions.h"
#include "gui/engine/folder/FolderRun.h"
#include "gui/engine/lessons/LessonFile.h"
#include "gui/engine/models/Words.h"
#include "gui/export/Clip.h"
#include "gui/export/CommandText.h"
#include "gui/export/Export.h"
#include "gui/export/web/PageModels.h"
#include "gui/scene/SettingText.h"
#include "gui/scene/Text.h"
#include "gui/views/View.h"
#include "gui/views/grid/GridCells.h"
#include "gui/views/grid/GridView.h"

#include <QFileInfo>

namespace vitrine {
namespace {

/// A flag that changes nothing is probably a mistake.
void refuseIdleFlags(const Arguments& arguments, const Scene& scene, const View& view, bool stepsThroughAxis)
{
    const QString& name = view.name();
    for (const Setting& each : arguments.given()) {
        if (matters(each, scene, view))
            continue;
        if (each.group == Setting::Group::Sheet)
            arguments.refuse(QString("--%1 has no effect with --bare.").arg(each.flag));
        if (each == setting::sharedScale && view.accepts(each))
            arguments.refuse("--shared-scale needs two maps: give two classes, a comparison or a grid.");
        if (scene.figure.isGrid() && suitsColumn(each))
            arguments.refuse(QString("A grid takes --%1 in a column, as in --column VIEW,%1=VALUE.").arg(each.flag));
        if (each == setting::rows && scene.figure.view.isEmpty())
            arguments.refuse("--row needs --column.");
        arguments.refuse(view.accepts(each) ? QString("--%1 has no effect with --head.").arg(each.flag)
                                            : QString("The %1 view ignores --%2.").arg(name, each.flag));
    }
    if (view.info().followsOne && (scene.figure.methods.size() > 1 || scene.figure.classCount() > 1))
        arguments.refuse(QString("The %1 view follows one method and one class.").arg(name));
    if (view.info().sweeps && view.baseRun(scene.run) != scene.run)
        arguments.refuse("A sweep chooses the layers and heads itself, so it ignores --skip-layer and --mute-head.");
    if (view.info().ignoresExperiments && scene.run.isExperiment())
        arguments.refuse(QString("The %1 view ignores experiments.").arg(name));
    if (scene.figure.firstLayer != 0 && !view.spansLayers())
        arguments.refuse(QString("The %1 view shows one layer, not a range.").arg(name));
    if ((stepsThroughAxis || scene.sheet.steps != LayerSteps::Off) && arguments.has(setting::layer) &&
        !view.spansLayers())
        arguments.refuse(
            QString("An animation of the %1 view steps through every layer, so it ignores --layer.").arg(name));
}

/// Found without loading any weights, so that wrong flags are refused at once.
const View& exportedView(const Scene& scene)
{
    if (scene.figure.isGrid())
        return gridView();
    if (!scene.figure.view.isEmpty())
        return viewNamed(scene.figure.view);
    ModelShape shape = describeModel(toPath(ensureModel(scene.run.model)), loadOptionsOf(scene.run));
    if (!scene.run.classes.isEmpty())
        shape.classes = 2; // Only whether it has any matters here.
    return viewFor(scene.figure, shape);
}

/// Nothing unless the videos are to become clips.
std::optional<ClipOptions> clipOptionsOf(const Arguments& arguments, const QStringList& photos, Format format)
{
    const ClipOptions options{frameRangeOf(arguments), !arguments.has("no-smoothing"), arguments.has("follow")};
    if (!isAnimation(format) || arguments.has(setting::frame) ||
        std::ranges::none_of(sourcesOf(photos), &Source::isVideo)) {
        for (const char* flag : {"frames", "every", "follow", "no-smoothing"})
            if (arguments.has(flag))
                arguments.refuse(QString("--%1 needs a video, and a .gif or .mp4 of more than one --frame.").arg(flag));
        return std::nullopt;
    }
    if (!std::ranges::all_of(sourcesOf(photos), &Source::isVideo))
        arguments.refuse("A video is animated by its frames and a photo by its layers, so export them separately.");
    if (options.follows && !arguments.scene().figure.query.isPinned())
        arguments.refuse("--follow needs a patch as its --query.");
    return options;
}

/// A comparison or a column takes the answers about its own model in a flag of its own.
std::shared_ptr<const LoadedModel> prepareSecondModel(CacheAccess& access, const Scene& scene, const RunSpec& second)
{
    try {
        return prepareModel(access, second);
    } catch (const Error& error) {
        Questions questions = error.questions();
        if (questions.empty())
            throw;
        std::string pairs;
        for (Question& question : questions) {
            const bool isOfFile = question.flag == "model";
            pairs += ',' + question.flag + '=' + question.likeliest;
            question = {isOfFile ? "compare-model" : "compare-setting", question.text,
                        isOfFile ? question.likeliest : question.flag + '=' + question.likeliest};
        }
        if (second.model == scene.compareModel)
            throw Error(error.subject(), questions);
        throw Error(Error::Code::Usage, error.subject(), error.cause(),
                    "Say so in its column, whose likeliest ending is " + pairs);
    }
}

QString firstReadablePhoto(const Folder& folder, const RunSpec& run)
{
    for (const QString& photo : folder.photos) {
        try {
            loadPhoto(photo, nullptr, run.optionsForMany());
            return photo;
        } catch (const Error& error) {
            if (!error.questions().empty() || &photo == &folder.photos.back())
                throw;
        }
    }
    return {};
}

/// Whether the one operand is the folder of a view of the Folder page, and not its photo.
bool namesFolder(const Arguments& arguments, const Scene& scene)
{
    const QString operand = arguments.operands().value(0);
    return showsFolder(scene.figure) && !arguments.has(setting::folder) && arguments.operands().size() == 1 &&
           (QFileInfo(operand).isDir() || looksLikeDataSet(operand));
}

void checkStack(const Arguments& arguments, const Scene& scene)
{
    clipOptionsOf(arguments, {}, Format::Npy);
    if (!arguments.has("features")) {
        const View& view = exportedView(scene);
        refuseIdleFlags(arguments, scene, view, false);
        checkFormat(scene, view, Format::Npy);
        return;
    }
    for (const Setting& each : arguments.given())
        if (each.group == Setting::Group::Figure || each.group == Setting::Group::Sheet)
            arguments.refuse(QString("--%1 has no effect with --features.").arg(each.flag));
}

int exportFigures(const Arguments& arguments)
{
    if (std::ranges::any_of(arguments.operands(), isLesson))
        return exportLesson(arguments);
    for (const char* flag : {"notes", "on-slides"})
        if (arguments.has(flag))
            arguments.refuse(QString("Only a lesson has --%1.").arg(flag));
    Scene scene = arguments.scene();
    if (scene.sheet.ownPhotos && !arguments.has(setting::model))
        scene.run.model = pageModel;
    // Nothing is kept from one photo to the next but the models and a folder's list, which `models` holds.
    Cache cache(0);
    CacheAccess models(cache);
    const bool isOfFolder = namesFolder(arguments, scene);
    if (isOfFolder)
        scene.figure.folder = arguments.folder();
    const auto folder = showsFolder(scene.figure) ? folderOf(models, scene.figure) : nullptr;
    if (folder)
        printNote(printable(folder->data.note()));
    QStringList photos = isOfFolder ? QStringList{firstReadablePhoto(*folder, scene.run)} : arguments.photos();
    if (arguments.output().endsWith(".npz", Qt::CaseInsensitive)) {
        checkStack(arguments, scene);
        return exportStack(arguments, scene, photos);
    }
    if (arguments.has("features"))
        arguments.refuse("--features are written as a .npz.");
    if (scene.figure.isGrid()) {
        if (!arguments.output().contains("{name}")) { // The photos are the rows of one figure.
            scene.figure.rows = sourcesOf(photos.mid(1)) + scene.figure.rows;
            photos.resize(1);
            if ((photos + valuesOf(setting::rows.get(scene))).removeDuplicates() > 0)
                arguments.refuse("A photo is named twice among the grid's rows.");
        }
        scene.run.photo.name = photos[0];
        checkGrid(scene);
    }
    const Format format = formatOf(arguments.output());
    auto tasks =
        planOutputs(photos, isOfFolder ? arguments.output().replace("{name}", folder->title) : arguments.output(),
                    inputsOf(scene) + (folder ? folder->photos + folder->data.tables : QStringList()));
    requireWritable(tasks, arguments.has("replace"));
    for (ExportTask& task : tasks)
        task.showsBurnedInText = arguments.has(burnedInTextFlag);
    const View& view = exportedView(scene);
    const std::optional<ClipOptions> clip = clipOptionsOf(arguments, photos, format);
    refuseIdleFlags(arguments, scene, view, isAnimation(format) && !clip && !movesThroughTraining(scene));
    clip ? checkClip(scene, view, format) : checkFormat(scene, view, format);

    if (folder) {
        ensureModel(scene.run.model);
        scene.run = withFolderWords(models, scene.figure, scene.run);
    }
    scene.run.photo.name = photos[0]; // For a model that is given no words, it suggests some.
    QStringList prepared;
    if (scene.kind() != SceneKind::Text) {
        const auto first = prepareModel(models, scene.run);
        requireWordsUsed(scene, *first);
        view.requireSuits(*first);
        prepared << scene.run.model;
    }
    for (const RunSpec& second : scene.neededRuns()) {
        if (prepared.contains(second.model))
            continue;
        prepared << second.model;
        view.requireSuits(*prepareSecondModel(models, scene, second));
    }

    ProgressLine progress("Exporting");
    return runBatch(progress, {std::ssize(tasks)}, [&](int i, const QImage&) {
        CacheAccess access(cache, tasks.size() == 1 ? progress.progress() : Progress());
        clip ? exportClip(scene, *clip, tasks[i], access) : exportScene(scene, tasks[i], access);
        printWarnings(access.warnings());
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
            names << view->name();
        return Command{
            "export",
            "IMAGE... --view VIEW -o OUT | IMAGE... --column COLUMN... -o OUT | FOLDER --view VIEW -o OUT | LESSON -o "
            "OUT",
            "Write a figure, an animation or raw values; or a lesson, as a .pdf, .pptx, .html, a folder of "
            "pictures or a .vitrine-lesson for students.\nViews: " +
                names.join(", ") + '.',
            settingsIn(
                {Setting::Group::Run, Setting::Group::Experiment, Setting::Group::Figure, Setting::Group::Sheet}),
            withFrameRange(
                {outputOption("A .png, .jpg, .svg, .pdf, .pptx, .html, .gif, .mp4, .npy or .csv; {name} is the "
                              "photo's. A .npz stacks all photos' values."),
                 replaceOption(), burnedInTextOption(),
                 QCommandLineOption("features", "Stack what the model's head reads of each photo, in a .npz."),
                 QCommandLineOption("notes", "Put a lesson's notes in its PDF, PowerPoint file, web page or copy."),
                 QCommandLineOption("on-slides",
                                    "The slides of a lesson that go --layer-by-layer (default: all that can).", "N,N"),
                 QCommandLineOption("follow", "In a video, the query follows the object that it starts on."),
                 QCommandLineOption("no-smoothing", "In a video, each frame keeps its own colour scale and scores.")}),
            exportFigures};
    }();
    return command;
}

} // namespace vitrine

#include "gui/commands/ExportLesson.h"

#include "gui/commands/Commands.h"
#include "gui/commands/Console.h"
#include "gui/commands/Interruption.h"
#include "gui/engine/SettingsFile.h"
#include "gui/engine/lessons/LessonFile.h"
#include "gui/engine/models/ModelSource.h"
#include "gui/export/Deck.h"
#include "gui/export/Export.h"
#include "gui/export/web/PageModels.h"
#include "gui/io/SafeFile.h"
#include "gui/scene/Text.h"

#include <QFileInfo>
#include <QSettings>
#include <QTemporaryDir>

namespace vitrine {
namespace {

void refuseSlideFlags(const Arguments& arguments)
{
    if (arguments.operands().size() > 1)
        arguments.refuse("Export a lesson by itself.");
    for (const Setting& each : arguments.given())
        if (each.group == Setting::Group::Sheet ? contains({setting::title, setting::caption, setting::bare}, each)
                                                : !contains({setting::model, setting::compareModel}, each))
            arguments.refuse(QString("Each slide has its own settings, so a lesson ignores --%1.").arg(each.flag));
}

std::vector<int> steppedSlides(const Arguments& arguments, const Deck& deck)
{
    if (!arguments.has("on-slides"))
        return {};
    if (deck.sheet.steps == LayerSteps::Off)
        arguments.refuse("--on-slides goes with --layer-by-layer.");
    const std::vector<int> possible = slidesWithLayers(deck.lesson);
    std::vector<int> slides;
    for (const QString& number : arguments.value("on-slides").split(',')) {
        slides.push_back(parseCount("on-slides", number, 1, int(deck.lesson.slides.size())) - 1);
        if (std::ranges::count(possible, slides.back()) == 0)
            arguments.refuse(QString("Slide %1 has no layers to step through.").arg(slides.back() + 1));
    }
    return slides;
}

/// Returns the local models that the flags name, then those that the window has used.
QStringList localModelsFor(const Arguments& arguments, const Lesson& lesson)
{
    const bool needsOne = std::ranges::any_of(lesson.slides, [](const Slide& slide) {
        Scene scene = slide.scene;
        return std::ranges::any_of(scene.models(),
                                   [](const QString* name) { return name->startsWith(localModelPrefix); });
    });
    QStringList models;
    for (const Setting& each : SettingList{setting::model, setting::compareModel}) {
        if (arguments.has(each) && !needsOne)
            arguments.refuse(QString("--%1 says where a local model is, and this lesson names none.").arg(each.flag));
        if (arguments.has(each))
            models << arguments.value(each.flag);
    }
    useSettingsFile();
    return models + QSettings().value("ownModels").toStringList();
}

int copyLesson(const Arguments& arguments)
{
    const QString output = planOutputs(arguments.operands(), arguments.output())[0].output;
    if (!arguments.given().empty() || arguments.has("on-slides"))
        arguments.refuse("A copy of a lesson takes none of the flags of a figure.");
    if (QFileInfo::exists(output) && !arguments.has("replace")) // A lesson may hold work, so it has no seal.
        throw makeError(Error::Code::Usage, output, "This would replace a lesson.",
                        "Choose another name, or give --replace.");
    requireWritable({{{}, output}}, true);
    const Lesson lesson = readLesson(arguments.operands()[0]);
    if (!arguments.has(burnedInTextFlag))
        refuseBurnedInText(lesson);
    writeFile(output, encodeLesson(arguments.has("notes") ? lesson : withoutNotes(lesson)));
    printLine(output);
    return 0;
}

} // namespace

void ensureLessonModels(const Deck& deck)
{
    QStringList wanted;
    for (int index = 0; index < int(deck.lesson.slides.size()); ++index)
        for (const RunSpec& run : deckScene(deck, index).neededRuns()) {
            const auto missing = missingDownload(run.model);
            if (missing && std::ranges::count(catalog(), modelSource(*missing).repo, &CatalogEntry::repo) == 0)
                throw makeError(Error::Code::ModelMissing, *missing,
                                "The lesson needs this model, which is neither downloaded nor in the catalog.",
                                QString("If you want it, run “vitrine models get %1” first.").arg(*missing));
            wanted << run.model;
        }
    wanted.removeDuplicates();
    for (const QString& name : wanted)
        ensureModel(name);
}

int exportLesson(const Arguments& arguments)
{
    refuseSlideFlags(arguments);
    const QString path = arguments.operands()[0];
    const QString output = arguments.output();
    if (output.endsWith(lessonSuffix, Qt::CaseInsensitive))
        return copyLesson(arguments);
    const Interruption interruption;
    const QTemporaryDir unpacked;
    if (!unpacked.isValid())
        throw makeError(Error::Code::Write, QDir::tempPath(), "The lesson's photos cannot be unpacked here.",
                        "Set TMPDIR to a folder that you may write to.");
    Deck deck{readLesson(path), lessonTitle(path), arguments.scene().sheet, arguments.has("notes"), {unpacked.path()}};
    deck.replaces = arguments.has("replace");
    deck.showsBurnedInText = arguments.has(burnedInTextFlag);
    checkViews(deck.lesson, path);
    deck.steppedSlides = steppedSlides(arguments, deck);
    deck.surroundings.models = localModelsFor(arguments, deck.lesson);
    QStringList files = deckPictures(deck, output);
    if (files.isEmpty())
        files << output;
    for (const QString& file : files)
        planOutputs({path}, file); // Refuses to overwrite the lesson.
    ensureLessonModels(deck);

    Cache cache;
    ProgressLine progress("Exporting slides");
    try {
        printWarnings(exportDeck(deck, output, cache, progress.progress()));
    } catch (const Error& error) { // Only now is it known that a smaller model has to stand in.
        if (error.code() != Error::Code::ModelMissing || !deck.sheet.ownPhotos)
            throw;
        ensureModel(pageModel);
        printWarnings(exportDeck(deck, output, cache, progress.progress()));
    }
    progress.clear();
    printLine(files.join('\n'));
    return 0;
}

} // namespace vitrine

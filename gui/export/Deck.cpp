#include "gui/export/Deck.h"

#include "gui/draw/Painter.h"
#include "gui/export/Export.h"
#include "gui/export/PowerPoint.h"
#include "gui/export/SheetLayout.h"
#include "gui/export/web/WebPage.h"
#include "gui/io/SafeFile.h"
#include "gui/io/Seal.h"
#include "gui/scene/Text.h"

#include <QDir>
#include <QRegularExpression>

namespace vitrine {
namespace {

/// Returns the notes, if they were asked for. A hand-in has its student's answer in their place.
QString notesOf(const Deck& deck, int index)
{
    const Slide& slide = deck.lesson.slides[index];
    if (!deck.lesson.student.isEmpty())
        return deck.lesson.student + (slide.answer.isEmpty() ? " gave no answer." : " answered:\n" + slide.answer);
    return deck.hasNotes ? slide.notes : QString();
}

PdfPage deckPage(const Deck& deck, int index, CacheAccess& access)
{
    Scene scene = deckScene(deck, index, &access);
    scene.sheet.hasCaption &= !deck.hasNotes || !scene.sheet.caption.isEmpty();
    Figure figure = composeSheet(ResolvedScene(scene, access, OutOfRange::Refuse), scene.sheet);
    const Theme& colours = Theme::of(scene.sheet.background == Background::Dark);
    if (scene.sheet.paper == Paper::Slide || scene.sheet.paper == Paper::Classic) {
        figure.startGroup();
        figure.text({figure.size.width() - 8, figure.size.height() - 10}, QString::number(index + 1),
                    {12, colours.muted}, Align::Right);
    }
    if (const QString notes = notesOf(deck, index); deck.hasNotes || !notes.isEmpty())
        appendNotes(figure, colours, notes);
    const double inches = figure.inches;
    return {std::move(figure), inches};
}

/// The files beside `pictures` that are named as slides are, and are not among them.
QStringList staleSlides(const QStringList& pictures)
{
    static const QRegularExpression number(R"(slide-0+1(?!.*slide-0+1))");
    const QFileInfo first(literalPath(pictures[0]));
    const QString name = first.fileName();
    const QRegularExpressionMatch match = number.match(name);
    if (!match.hasMatch()) // Each slide has a folder of its own.
        return {};
    const QRegularExpression form(QRegularExpression::anchoredPattern(
        QRegularExpression::escape(name.left(match.capturedStart())) + R"(slide-\d{2,3})" +
        QRegularExpression::escape(name.mid(match.capturedEnd()))));
    QStringList stale = first.dir().entryList(QDir::Files).filter(form);
    for (const QString& picture : pictures)
        stale.removeAll(QFileInfo(picture).fileName());
    for (QString& file : stale)
        file = first.dir().filePath(file);
    return stale;
}

/// Whether a later slide keeps the predictions for this one's photo and model back, as a question.
bool precedesItsQuestion(const Lesson& lesson, int index)
{
    const Slide& slide = lesson.slides[index];
    return !slide.showsPredictions() &&
           std::any_of(lesson.slides.begin() + index, lesson.slides.end(), [&](const Slide& later) {
               return (later.hidden == HiddenPart::Predictions || later.hidden == HiddenPart::Both) &&
                      later.scene.run.photo.name == slide.scene.run.photo.name &&
                      later.scene.run.model == slide.scene.run.model;
           });
}

} // namespace

Scene deckScene(const Deck& deck, int index, CacheAccess* access)
{
    Slide slide = deck.lesson.slides[index];
    if (slide.scene.kind() == SceneKind::Text)
        slide.scene = withoutModel(slide.scene);
    Scene scene = placeSlide(slide, deck.surroundings, access);
    scene.sheet = deck.sheet;
    scene.sheet.title = slide.title;
    scene.sheet.caption = slide.question;
    if (!deck.steppedSlides.empty() && std::ranges::count(deck.steppedSlides, index) == 0)
        scene.sheet.steps = LayerSteps::Off;
    return scene;
}

std::vector<int> slidesWithLayers(const Lesson& lesson)
{
    std::vector<int> slides;
    for (int index = 0; index < int(lesson.slides.size()); ++index) // The views that a model opens on have layers.
        if (const FigureSpec& spec = lesson.slides[index].scene.figure;
            spec.view.isEmpty() ? !spec.isGrid() : stepsThroughLayers(viewNamed(spec.view)))
            slides.push_back(index);
    return slides;
}

QStringList deckPictures(const Deck& deck, const QString& output)
{
    const QFileInfo target(output);
    const bool isFolder = target.isDir() || target.suffix().isEmpty();
    const QString pattern = isFolder ? QDir(output).filePath("{name}.png") : output;
    const QString suffix = QFileInfo(pattern).suffix().toLower();
    const bool isOneFile = !pattern.contains("{name}");
    if (deck.sheet.steps != LayerSteps::Off && (!isOneFile || suffix != "pptx"))
        throw makeError(Error::Code::Usage, "--layer-by-layer", "Only PowerPoint goes layer by layer.",
                        "Name one .pptx.");
    if (deck.sheet.ownPhotos && (!isOneFile || suffix != "html"))
        throw makeError(Error::Code::Usage, "--own-photos", "Only a web page can take its readers' photos.",
                        "Name one .html.");
    if (isOneFile && QStringList{"pdf", "pptx", "html"}.contains(suffix))
        return {};
    if (isOneFile || isRaw(formatOf(pattern)) || isAnimation(formatOf(pattern)))
        throw makeError(Error::Code::Usage, output,
                        "A lesson becomes one PDF, PowerPoint file or web page, or one picture a slide.",
                        "Name a .pdf, .pptx or .html, a folder, or pictures such as slides/{name}.svg.");
    if (deck.hasNotes)
        throw makeError(Error::Code::Usage, "--notes", "Only a PDF deck, PowerPoint or a web page has room for notes.",
                        "Name one .pdf, .pptx or .html.");
    const auto count = deck.lesson.slides.size();
    QStringList files;
    for (std::size_t number = 1; number <= count; ++number)
        files << QString(pattern).replace("{name}",
                                          QString("slide-%1").arg(number, count > 99 ? 3 : 2, 10, QChar('0')));
    return files;
}

void refuseBurnedInText(const Lesson& lesson)
{
    if (const QStringList files = filesWithBurnedInText(lesson); !files.isEmpty())
        throw burnedInTextQuestion(files[0].section('/', -1));
}

Warnings exportDeck(const Deck& deck, const QString& output, Cache& cache, const Progress& progress)
{
    const int count = int(deck.lesson.slides.size());
    if (count == 0)
        throw makeError(Error::Code::Read, deck.title, "The lesson has no slides.", "Add some in the window.");
    std::unique_ptr<CacheAccess> previous; // Holds the model from one slide to the next.
    Warnings warnings;
    const auto forSlide = [&](int index, const std::function<void(CacheAccess&)>& work) {
        progress.report(index, count);
        auto access = std::make_unique<CacheAccess>(cache, Progress{progress.stop});
        try {
            work(*access);
        } catch (const Error& error) {
            // A setting that does not suit the model is the lesson's fault, not the command's.
            throw Error(error.code() == Error::Code::Usage ? Error::Code::Read : error.code(),
                        "Slide " + std::to_string(index + 1), error.what());
        }
        access->warn(warnings);
        warnings = access->warnings();
        previous = std::move(access);
    };

    const QStringList pictures = deckPictures(deck, output);
    const QStringList stale = pictures.isEmpty() ? QStringList() : staleSlides(pictures);
    for (const QString& file : deck.replaces        ? QStringList()
                               : pictures.isEmpty() ? QStringList{output}
                                                    : pictures + stale)
        requireReplaceable(file);
    if (!deck.showsBurnedInText)
        refuseBurnedInText(deck.lesson);
    if (!stale.isEmpty())
        warnings.push_back({output.toStdString(), ("The slides of an earlier, longer export are removed, from " +
                                                   QFileInfo(stale[0]).fileName() + " on.")
                                                      .toStdString()});
    for (int index = 0; index < pictures.size(); ++index)
        forSlide(index, [&](CacheAccess& access) {
            const QByteArray bytes = encodeScene(deckScene(deck, index, &access), formatOf(pictures[index]), access);
            QFileInfo(pictures[index]).dir().mkpath(".");
            writeFile(pictures[index], sealed(bytes));
        });
    for (const QString& file : stale)
        if (QFile old(file); !old.remove())
            throw writeError(old);
    if (!pictures.isEmpty())
        return warnings;
    const auto page = [&](int index) {
        PdfPage result;
        forSlide(index, [&](CacheAccess& access) { result = deckPage(deck, index, access); });
        return result;
    };
    const auto powerPoint = [&] {
        PowerPoint slides(deck.title);
        for (int index = 0; index < count; ++index)
            forSlide(index, [&](CacheAccess& access) {
                slides.addSlide(deckScene(deck, index, &access), notesOf(deck, index), access);
            });
        return slides.bytes();
    };
    const auto webPage = [&] {
        WebPage slides(deck.title);
        for (int index = 0; index < count; ++index)
            forSlide(index, [&](CacheAccess& access) {
                Scene scene = deckScene(deck, index, &access);
                scene.sheet.hasPredictions &= !precedesItsQuestion(deck.lesson, index);
                Slide slide = deck.lesson.slides[index];
                slide.notes = notesOf(deck, index);
                scene.sheet.caption.clear(); // The page asks the question by itself.
                slides.addSlide(scene, access, slide);
            });
        return slides.html();
    };
    // The file is opened first, so that a bad path is known before the work.
    writeFile(output, [&](const ByteSink& sink) {
        const Format format = formatOf(output);
        sink(sealed(format == Format::Pptx   ? powerPoint()
                    : format == Format::Html ? webPage()
                                             : toPdf(count, page, printable(deck.title))));
    });
    return warnings;
}

void checkViews(const Lesson& lesson, const QString& source)
{
    for (const Slide& slide : lesson.slides) {
        const QString& name = slide.scene.figure.view;
        if (!name.isEmpty() && std::ranges::none_of(views(), [&](const View* view) { return view->name() == name; }))
            throw makeError(Error::Code::Read, source, QString("Its view “%1” is not understood.").arg(name.left(80)),
                            "It is damaged, or needs a newer Vitrine.");
    }
}

} // namespace vitrine

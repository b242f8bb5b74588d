#include "gui/export/Export.h"

#include "gui/draw/Painter.h"
#include "gui/draw/SvgWriter.h"
#include "gui/engine/lessons/Lesson.h"
#include "gui/export/Frames.h"
#include "gui/export/PowerPoint.h"
#include "gui/export/RawFiles.h"
#include "gui/export/SheetLayout.h"
#include "gui/export/StoredScene.h"
#include "gui/export/web/WebPage.h"
#include "gui/io/SafeFile.h"
#include "gui/io/Seal.h"
#include "gui/io/video/Animation.h"
#include "gui/scene/Text.h"

#include <QFileInfo>

namespace vitrine {
const std::vector<FormatInfo>& formats()
{
    static const std::vector<FormatInfo> table{
        {Format::Png, "png", "PNG picture"},
        {Format::Jpeg, "jpg", "JPEG picture"},
        {Format::Svg, "svg", "SVG drawing"},
        {Format::Pdf, "pdf", "PDF drawing"},
        {Format::Pptx, "pptx", "PowerPoint slide"},
        {Format::Html, "html", "Live web page"},
        {Format::Gif, "gif", "GIF animation"},
        {Format::Mp4, "mp4", "MP4 animation"},
        {Format::Npy, "npy", "NumPy array of raw values"},
        {Format::Csv, "csv", "CSV table of raw values"},
    };
    return table;
}

Format formatOf(const QString& path)
{
    const QString suffix = QFileInfo(path).suffix().toLower().replace("jpeg", "jpg");
    QStringList known;
    for (const FormatInfo& info : formats()) {
        if (info.suffix == suffix)
            return info.format;
        known << '.' + info.suffix;
    }
    throw makeError(Error::Code::Usage, path, "The extension names no format.", "Use one of " + known.join(", ") + '.');
}

bool isRaw(Format format)
{
    return format == Format::Npy || format == Format::Csv;
}

bool isAnimation(Format format)
{
    return format == Format::Gif || format == Format::Mp4;
}

void checkFormat(const Scene& scene, const View& view, Format format)
{
    const auto refuse = [](const QString& cause, const QString& remedy) {
        throw makeError(Error::Code::Usage, {}, cause, remedy);
    };
    if (scene.figure.isGrid() && (isRaw(format) || isAnimation(format)))
        refuse("A grid is a still picture, with no raw values or animation.",
               "Export each column by itself, with --view.");
    if (isAnimation(format) && !axisOf(scene, view))
        refuse(QString("The %1 view has no layers to step through.").arg(view.name()),
               "Choose a still format or another view; or, for a model that you trained, give --snapshot last.");
    if (scene.sheet.steps != LayerSteps::Off && format != Format::Pptx)
        throw makeError(Error::Code::Usage, "--layer-by-layer", "Only PowerPoint goes layer by layer.",
                        "Name a .pptx; or a .gif or .mp4, without the flag.");
    if (scene.sheet.steps != LayerSteps::Off && !stepsThroughLayers(view))
        refuse(QString("The %1 view has no layers to step through.").arg(view.name()), "Export it as one slide.");
    if (scene.sheet.ownPhotos && (format != Format::Html || !suitsOwnPhotos(scene)))
        throw makeError(
            Error::Code::Usage, "--own-photos", "Only a web page of one run can take its readers' photos.",
            "Name a .html, of the view predictions, patches, rollout, attention, heads, relevance or experiment.");
    if (scene.sheet.bare && format == Format::Html)
        throw makeError(Error::Code::Usage, "--bare", "A web page is never the overlay alone.", "Leave the flag out.");
    const bool hasTwoSides = view.info().pairsPhotos ? !scene.compareModel.isEmpty() : scene.compares();
    if (isRaw(format) && (hasTwoSides || (scene.figure.classCount() > 1 && view.isOneMap())))
        refuse("Raw values are those of one side, not of a comparison.", "Export each side by itself.");
    if (scene.sheet.background == Background::Transparent && !scene.sheet.bare &&
        (format == Format::Jpeg || isAnimation(format) || scene.sheet.steps == LayerSteps::Animation))
        refuse("This format has no transparency.", "Choose a light or dark background, or PNG, SVG or PDF.");
    if (scene.sheet.bare && !isRaw(format) && (!view.isOneMap() || scene.compares()))
        throw makeError(Error::Code::Usage, "--bare", "This figure is not one map over one photo.",
                        "Leave the flag out.");
    if (format == Format::Mp4)
        requireMp4Encoder();
}

QImage renderScene(const Scene& scene, CacheAccess& access)
{
    return toImage(composeSheet(ResolvedScene(scene, access, OutOfRange::Refuse), scene.sheet));
}

QByteArray encodeScene(const Scene& scene, Format format, CacheAccess& access)
{
    if (format == Format::Html) { // It refuses a run that is too large for a page before the model runs.
        WebPage page(scene.sheet.title);
        page.addSlide(scene, access);
        return page.html();
    }
    const ResolvedScene resolved(scene, access, OutOfRange::Refuse);
    checkFormat(scene, *resolved.view, format);
    if (isRaw(format)) {
        const RawValues raw = resolved.view->values(resolved.inputs[0]);
        return format == Format::Npy ? toNpy(raw) : toCsv(raw);
    }
    if (isAnimation(format))
        return encodeFrames(scene, resolved, format, access);

    const QString title = scene.sheet.title.isEmpty() ? resolved.caption().title : scene.sheet.title;
    if (format == Format::Pptx) {
        PowerPoint slides(title);
        slides.addSlide(scene, {}, access);
        return slides.bytes();
    }

    const Figure figure = composeSheet(resolved, scene.sheet);
    if (format == Format::Pdf)
        return toPdf(figure, figure.inches, printable(title));
    if (format == Format::Svg)
        return toSvg(figure, title, storeScene(scene, figure.words(), access));

    QImage image = toImage(figure);
    image.setDotsPerMeterX(qRound(image.width() / figure.inches / 0.0254));
    image.setDotsPerMeterY(image.dotsPerMeterX());
    if (format == Format::Jpeg)
        return encodeImage(image, "jpeg", 94);
    image.setText(sceneChunk, storeScene(scene, figure.words(), access));
    constexpr int zlibLevelFour = 55; // Half the time of the default, for a file that is a few percent larger.
    return encodeImage(image, "png", zlibLevelFour);
}

void refuseBurnedInText(const Scene& scene, CacheAccess& access)
{
    Scene copy = scene;
    if (showsNoPhoto(scene))
        copy = {.figure = {.keptFigure = scene.figure.keptFigure}};
    for (const Source* photo : copy.photos())
        if (!photo->moves() &&
            std::ranges::count(tryGetPhoto(access, photo->beside(scene.run.photo), scene.run.photoOptions())->warnings,
                               Warning::Code::BurnedInText, &Warning::code) > 0)
            throw burnedInTextQuestion(photo->name);
}

void exportScene(Scene scene, const ExportTask& task, CacheAccess& access)
{
    scene.run.photo.name = task.photo;
    if (!task.showsBurnedInText)
        refuseBurnedInText(scene, access);
    const Format format = formatOf(task.output);
    const QByteArray bytes = encodeScene(scene, format, access);
    access.progress().throwIfCancelled();
    writeFile(task.output, isRaw(format) ? bytes : sealed(bytes));
}

} // namespace vitrine

#include "gui/engine/Photo.h"

#include "gui/engine/video/VideoFrames.h"
#include "gui/io/SafeFile.h"
#include "gui/io/photos/PhotoReader.h"
#include "gui/scene/Setting.h"
#include "gui/scene/Text.h"

#include <QFileInfo>

namespace vitrine {
namespace {

const Sample* findSample(const QString& path)
{
    const auto found = std::ranges::find(samples(), path, &Sample::path);
    return found == samples().end() ? nullptr : &*found;
}

/// A DICOM file may have any suffix, so it is the plain kinds that are listed.
bool mayHaveFrames(const QString& path)
{
    static const QStringList plain{"avif", "bmp", "gif", "heic", "jpeg", "jpg", "png", "webp"};
    return !plain.contains(photoFile(path).section('.', -1), Qt::CaseInsensitive);
}

} // namespace

QImage thumbnailOf(const QImage& pixels)
{
    const int side = std::min(pixels.width(), pixels.height() * 6 / 5);
    QRect middle(0, 0, std::max(1, side), std::max(1, side * 5 / 6));
    middle.moveCenter(pixels.rect().center());
    middle &= pixels.rect();
    const QImage view(pixels.constScanLine(middle.top()) + 3 * middle.left(), middle.width(), middle.height(),
                      pixels.bytesPerLine(), pixels.format());
    return view.scaled(384, 320).scaled(96, 80, Qt::IgnoreAspectRatio, Qt::SmoothTransformation);
}

const std::vector<Sample>& samples()
{
    static const std::vector<Sample> table{
        {"chelsea", "chelsea.png", "Cat", "Which heads find the eyes?", "Stefan van der Walt, CC0"},
        {"coffee", "coffee.png", "Espresso", "The drink or the cup?",
         "Rachel Michetti, courtesy of Pikolo Espresso Bar, CC0"},
        {"rocket", "rocket.jpg", "Rocket", "Three classes compete", "SpaceX, public domain"},
        {"astronaut", "astronaut.png", "Astronaut", "No class fits this one", "NASA, public domain"},
        {"camera", "camera.png", "Photographer", "Two objects, one answer", "Lav Varshney, CC0"},
    };
    return table;
}

QString photoFile(const QString& path)
{
    const Sample* sample = findSample(Source{path}.isCamera() ? "sample:camera" : path);
    return sample ? ":/samples/" + sample->file : path;
}

QString photoTitle(const QString& path)
{
    const Sample* sample = findSample(path);
    return sample ? sample->title : Source{path}.isCamera() ? "Camera" : QFileInfo(literalPath(path)).fileName();
}

QString photoStem(const QString& path)
{
    return QFileInfo(literalPath(photoFile(path))).completeBaseName();
}

QString neutralName(const QString& stem, const QString& path)
{
    const QString suffix = path.section('.', -1).toLower();
    const QStringList known =
        photoSuffixes() + videoSuffixes() + QStringList{"txt", "csv", "tsv", "json", "vitrine-classes"};
    return known.contains(suffix) ? stem + '.' + suffix : stem;
}

Error burnedInTextQuestion(const QString& subject)
{
    return {subject.toStdString(),
            {{burnedInTextFlag,
              "The file says that text in the picture itself identifies the patient, and the output would show it."}}};
}

bool asksAboutBurnedInText(const Error& error)
{
    return std::ranges::count(error.questions(), burnedInTextFlag, &Question::flag) > 0;
}

QImage loadPhoto(const QString& path, Warnings* warnings, const PhotoOptions& options)
{
    if (Source{path}.moves())
        return loadDefaultFrame(path, warnings);
    if (path.startsWith("sample:") && !findSample(path) && !QFileInfo::exists(path)) {
        QStringList names;
        for (const Sample& sample : samples())
            names << sample.path();
        throw makeError(Error::Code::Photo, path, "There is no such sample.",
                        "Choose one of " + names.join(", ") + '.');
    }
    return readPhoto(photoFile(path), warnings, options);
}

std::shared_ptr<const Photo> tryGetPhoto(CacheAccess& access, const Source& source, const PhotoOptions& options)
{
    const QString path = source.name;
    const Scene chosen{{.levels = options.levels, .bands = options.bands}};
    // A still that stands beside a video is read once, and not for each frame.
    const int frame = mayHaveFrames(path) ? source.frame : 0;
    const QString key =
        cacheKey(path, setting::levels.get(chosen), setting::bands.get(chosen), frame, frame > 0 && source.isInStep);
    const auto read = [=, isInStep = source.isInStep](CacheAccess&) {
        Photo photo{.source = findSample(path) ? SourceFile() : SourceFile::withBytes(path)};
        const auto decode = [&](const PhotoOptions& used) {
            const QByteArray& bytes = photo.source.bytes;
            return bytes.isEmpty() ? loadPhoto(path, &photo.warnings, used)
                                   : decodePhoto(bytes, path, &photo.warnings, used);
        };
        const PhotoOptions used{options.levels, options.bands, isInStep ? std::min(frame, framesInPhoto(path)) : frame};
        try {
            photo.pixels = decode(used);
        } catch (const Error& error) {
            if (error.questions().empty())
                throw;
            photo.unanswered = error.questions();
            photo.pixels = decode(forPreview(used));
        }
        photo.key = cacheKey(key, photo.source.stamp);
        photo.thumbnail = thumbnailOf(photo.pixels);
        return photo;
    };
    auto photo = source.moves() ? tryGetFrame(access, source) : access.tryGet(key, read);
    if (photo)
        access.warn(photo->warnings);
    return photo;
}

std::shared_ptr<const Photo> tryGetAnsweredPhoto(CacheAccess& access, const Source& source, const PhotoOptions& options)
{
    auto photo = tryGetPhoto(access, source, options);
    if (photo && !photo->unanswered.empty())
        throw Error(source.name.toStdString(), photo->unanswered);
    return photo;
}

} // namespace vitrine

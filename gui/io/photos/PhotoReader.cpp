#include "gui/io/photos/PhotoReader.h"

#include "gui/io/FileNames.h"
#include "gui/io/SafeFile.h"
#include "gui/io/photos/SharedPhoto.h"
#include "gui/io/photos/StoredPhoto.h"
#include "gui/scene/Text.h"

#include <QColorSpace>
#include <QCryptographicHash>
#include <QDir>
#include <QMimeDatabase>
#include <QRegularExpression>
#include <QSet>

#include <array>

namespace vitrine {
namespace {

constexpr qint64 signatureBytes = 132;
constexpr qint64 photoHeadBytes = 16384;
constexpr qint64 largePhotoBytes = 20'000'000;

Error notAPhoto(const QByteArray& head, const QString& name)
{
    const auto error = [&](const QString& cause, const QString& remedy) {
        return makeError(Error::Code::Photo, name, cause, remedy);
    };
    if (head.isEmpty())
        return error("The file is empty.", "Copy or download it again.");
    if (head.startsWith("version https://git-lfs"))
        return error("This is a Git LFS pointer, not a photo.", "Run \"git lfs pull\" in its repository.");
    const QMimeType type = QMimeDatabase().mimeTypeForData(head);
    if (type.inherits("text/html") || type.inherits("application/xhtml+xml"))
        return error("This is a web page, not a photo.",
                     "Open the picture itself in the browser, and save or drag that.");
    if (type.inherits("application/pdf"))
        return error("This is a PDF document, not a photo.", "Export the page as PNG, or paste a screenshot of it.");
    if (type.name().startsWith("image/"))
        return error("Vitrine does not read this kind of picture (" + type.comment() + ").", "Save it as JPEG or PNG.");
    return error(type.isDefault() ? "This is not a photo." : "This is not a photo (" + type.comment() + ").",
                 "Choose a JPEG, PNG, HEIC, AVIF, WebP, TIFF, BMP, GIF or DICOM file.");
}

QByteArray photoFormat(const QByteArray& head, const QString& name)
{
    QByteArray format = signatureFormat(head);
    if (format.isEmpty())
        throw notAPhoto(head, name);
    return format;
}

// `ancestors` ends a loop of symbolic links.
QStringList photosUnder(const QDir& folder, QSet<QString> ancestors)
{
    if (ancestors.contains(folder.canonicalPath()))
        return {};
    ancestors.insert(folder.canonicalPath());
    QStringList photos;
    for (const QFileInfo& entry : folder.entryInfoList(QDir::Files | QDir::Dirs | QDir::NoDotAndDotDot, QDir::Name)) {
        if (isHiddenFile(entry))
            continue;
        if (entry.isDir())
            photos += photosUnder(entry.filePath(), ancestors);
        else if (looksLikePhoto(entry))
            photos += entry.filePath();
    }
    // Qt leaves out names that are not UTF-8. Listed, such a photo or folder is refused with that cause.
    std::error_code ignored;
    for (const auto& entry : std::filesystem::directory_iterator(toPath(folder.path()), ignored)) {
        const QFileInfo file(folder, QFileInfo(entry.path().filename()).filePath());
        if (file.fileName().contains(QChar::ReplacementCharacter) && !file.exists() && !isHiddenFile(file) &&
            (entry.is_directory(ignored) || photoSuffixes().contains(file.suffix().toLower())))
            photos += file.filePath();
    }
    return photos;
}

} // namespace

// Asking Qt instead would load every image plugin, or the MIME database, on each start.
QByteArray signatureFormat(const QByteArray& head)
{
    static const std::array<std::pair<const char*, QRegularExpression>, 10> signatures{{
        // First, because its preamble of 128 bytes may be a TIFF header.
        {"dicom", QRegularExpression(R"((?s)^.{128}DICM)")},
        {"png", QRegularExpression(R"(^\x89PNG)")},
        {"jpeg", QRegularExpression(R"(^\xff\xd8\xff)")},
        {"heif", QRegularExpression(R"((?s)^.{4}ftyp(hei[cxms]|hev[cx]|m[is]f1|avi[fs]))")},
        {"webp", QRegularExpression(R"((?s)^RIFF.{4}WEBP)")},
        {"tiff", QRegularExpression(R"(^(II[*+]\x00|MM\x00[*+]))")},
        {"gif", QRegularExpression(R"(^GIF8[79]a)")},
        {"bmp", QRegularExpression(R"((?s)^BM.{13}\x00{3})")},
        {"ppm", QRegularExpression(R"(^P[1-6]\s+[#\d])")},
        // Without a preamble, it starts with an early field of group 2 or 8, and that field's type or length.
        {"dicom", QRegularExpression(R"((?s)^([\x02\x08]\0[\0-\x20]\0|\0\x08\0[\0-\x20])([A-Z]{2}|[^\0]\0{3}))")},
    }};
    const QString text = QString::fromLatin1(head.left(signatureBytes));
    for (const auto& [format, signature] : signatures) {
        if (signature.match(text).hasMatch())
            return format;
    }
    return {};
}

StoredPhoto decodeStored(const QByteArray& bytes, const QString& name, const PhotoOptions& options)
{
    const QByteArray format = photoFormat(bytes.left(photoHeadBytes), name);
    if (format == "jpeg")
        return decodeJpeg(bytes, name);
    if (format == "heif")
        return decodeHeif(bytes, name);
    if (format == "tiff")
        return decodeTiff(bytes, name, options);
    if (format == "dicom")
        return decodeDicom(bytes, name, options);
    return decodeWithQt(bytes, format, name, options);
}

QImage readPhoto(const QString& path, Warnings* warnings, const PhotoOptions& options)
{
    if (QFileInfo(literalPath(path)).isDir())
        throw makeError(Error::Code::Photo, path,
                        photosUnder(literalPath(path), {}).isEmpty() ? "This folder holds no photos."
                                                                     : "This is a folder.",
                        "Choose a photo.");
    QFile file(path);
    openToRead(file, Error::Code::Photo);
    // A film or an archive is refused before all of it is read.
    const QByteArray format = photoFormat(file.peek(photoHeadBytes), path);
    if (file.size() > maxPhotoBytes)
        throw makeError(Error::Code::Limit, path,
                        "The file holds " + sizeText(file.size()) + ", and the limit is " + sizeText(maxPhotoBytes) +
                            ".",
                        "Open a smaller copy.");
    // So is a large file with too many pixels.
    if (file.size() > largePhotoBytes && format != "dicom") {
        checkPhotoSize(sizeInHeader(file, format), path);
        file.seek(0);
    }
    return decodePhoto(file.readAll(), path, warnings, options);
}

QImage decodePhoto(const QByteArray& bytes, const QString& name, Warnings* warnings, const PhotoOptions& options)
{
    StoredPhoto stored = decodeStored(bytes, name, options);
    const Warnings found = std::move(stored.warnings);
    QImage photo = toDisplayRgb(std::move(stored), name, options);
    if (warnings) {
        for (const Warning& warning : found)
            warnings->push_back({name.toStdString(), warning.cause, warning.remedy, warning.code});
    }
    return photo;
}

int framesInPhoto(const QString& path)
{
    QFile file(literalPath(path));
    if (!QFileInfo(file).isFile() || !file.open(QIODevice::ReadOnly) || file.size() > maxPhotoBytes ||
        !mayBeStack(file.peek(signatureBytes)))
        return 1;
    try {
        return decodeStored(file.readAll(), path, forPreview({})).frames;
    } catch (const Error&) { // Reading the photo reports it.
        return 1;
    }
}

QByteArray digestOfPixels(const QImage& pixels)
{
    QCryptographicHash hash(QCryptographicHash::Md5);
    hash.addData(QByteArray::number(pixels.width()));
    for (int y = 0; y < pixels.height(); ++y)
        hash.addData(QByteArrayView(pixels.constScanLine(y), qsizetype(pixels.width()) * pixels.depth() / 8));
    return hash.result();
}

QImage normalisePhoto(QImage image)
{
    if (image.isNull())
        throw makeError(Error::Code::Photo, {}, "The picture is empty.", "Copy it again.");
    checkPhotoSize(image.size(), {});
    const QByteArray profile = image.colorSpace() == QColorSpace::SRgb ? QByteArray() : image.colorSpace().iccProfile();
    image.setColorSpace({});
    image.setDevicePixelRatio(1);
    return toDisplayRgb({.pixels = std::move(image), .profile = profile}, {});
}

QStringList photoSuffixes()
{
    return {"avif", "bmp", "dcm", "dicom", "gif", "heic", "heif", "hif", "ima",  "jfif", "jpe",
            "jpeg", "jpg", "pbm", "pgm",   "png", "pnm",  "ppm",  "tif", "tiff", "webp"};
}

bool looksLikePhoto(const QFileInfo& file)
{
    static const QRegularExpression number(R"(^\d*$)");
    // A photo's suffix is enough, so that a broken photo is reported instead of passed over.
    if (photoSuffixes().contains(file.suffix().toLower()))
        return true;
    // A DICOMDIR is the index of a disc.
    if (!number.match(file.suffix()).hasMatch() || file.fileName().toUpper() == "DICOMDIR" || !file.isFile())
        return false;
    QFile content(file.filePath());
    return content.open(QIODevice::ReadOnly) && !signatureFormat(content.read(signatureBytes)).isEmpty();
}

QStringList expandFolders(const QStringList& paths)
{
    QStringList expanded;
    for (const QString& path : paths) {
        const QStringList photos =
            QFileInfo(literalPath(path)).isDir() ? photosUnder(literalPath(path), {}) : QStringList();
        expanded += photos.isEmpty() ? QStringList(path) : photos;
    }
    return expanded;
}

} // namespace vitrine

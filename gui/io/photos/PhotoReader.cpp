#include "gui/io/photos/PhotoReader.h"

#include "gui/io/SafeFile.h"
#include "gui/io/Text.h"
#include "gui/io/photos/StoredPhoto.h"

#include <QColorSpace>
#include <QDir>
#include <QMimeDatabase>
#include <QRegularExpression>
#include <QSet>

#include <array>

namespace vitrine {
namespace {

constexpr qint64 photoHeadBytes = 16384;
constexpr qint64 largePhotoBytes = 20'000'000;

// Asking Qt instead would load every image plugin, or the MIME database, on each start.
QByteArray signatureFormat(const QByteArray& head)
{
    static const std::array<std::pair<const char*, QRegularExpression>, 8> signatures{{
        {"png", QRegularExpression(R"(^\x89PNG)")},
        {"jpeg", QRegularExpression(R"(^\xff\xd8\xff)")},
        {"heif", QRegularExpression(R"((?s)^.{4}ftyp(hei[cxms]|hev[cx]|m[is]f1|avi[fs]))")},
        {"webp", QRegularExpression(R"((?s)^RIFF.{4}WEBP)")},
        {"tiff", QRegularExpression(R"(^(II[*+]\x00|MM\x00[*+]))")},
        {"gif", QRegularExpression(R"(^GIF8[79]a)")},
        {"bmp", QRegularExpression(R"((?s)^BM.{13}\x00{3})")},
        {"ppm", QRegularExpression(R"(^P[1-6]\s+[#\d])")},
    }};
    const QString text = QString::fromLatin1(head.left(32));
    for (const auto& [format, signature] : signatures) {
        if (signature.match(text).hasMatch())
            return format;
    }
    return {};
}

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
                 "Choose a JPEG, PNG, HEIC, AVIF, WebP, TIFF, BMP or GIF file.");
}

QByteArray photoFormat(const QByteArray& head, const QString& name)
{
    QByteArray format = signatureFormat(head);
    if (format.isEmpty())
        throw notAPhoto(head, name);
    return format;
}

// A photo's suffix is enough, so that a broken photo is reported instead of passed over.
bool looksLikePhoto(const QFileInfo& entry)
{
    if (photoSuffixes().contains(entry.suffix().toLower()))
        return true;
    QFile file(entry.filePath());
    return entry.suffix().isEmpty() && file.open(QIODevice::ReadOnly) && !signatureFormat(file.read(32)).isEmpty();
}

// `ancestors` ends a loop of symbolic links.
QStringList photosUnder(const QDir& folder, QSet<QString> ancestors)
{
    if (ancestors.contains(folder.canonicalPath()))
        return {};
    ancestors.insert(folder.canonicalPath());
    QStringList photos;
    for (const QFileInfo& entry : folder.entryInfoList(QDir::Files | QDir::Dirs | QDir::NoDotAndDotDot, QDir::Name)) {
        if (entry.isDir())
            photos += photosUnder(entry.filePath(), ancestors);
        else if (looksLikePhoto(entry))
            photos += entry.filePath();
    }
    // Qt leaves out names that are not UTF-8. Listed, such a photo is refused with that cause.
    std::error_code ignored;
    for (const auto& entry : std::filesystem::directory_iterator(toPath(folder.path()), ignored)) {
        const QFileInfo file(folder, QString::fromStdString(entry.path().filename().string()));
        if (file.fileName().contains(QChar::ReplacementCharacter) && !file.exists() && !file.isHidden() &&
            photoSuffixes().contains(file.suffix().toLower()))
            photos += file.filePath();
    }
    return photos;
}

} // namespace

QImage readPhoto(const QString& path)
{
    if (QFileInfo(path).isDir())
        throw makeError(Error::Code::Photo, path,
                        photosUnder(path, {}).isEmpty() ? "This folder holds no photos." : "This is a folder.",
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
    if (file.size() > largePhotoBytes) {
        checkPhotoSize(sizeInHeader(file, format), path);
        file.seek(0);
    }
    return decodePhoto(file.readAll(), path);
}

QImage decodePhoto(const QByteArray& bytes, const QString& name)
{
    const QByteArray format = photoFormat(bytes.left(photoHeadBytes), name);
    if (format == "jpeg")
        return develop(decodeJpeg(bytes, name), name);
    if (format == "heif")
        return develop(decodeHeif(bytes, name), name);
    return develop(decodeWithQt(bytes, format, name), name);
}

QImage normalisePhoto(QImage image)
{
    if (image.isNull())
        throw makeError(Error::Code::Photo, {}, "The picture is empty.", "Copy it again.");
    checkPhotoSize(image.size(), {});
    const QByteArray profile = image.colorSpace() == QColorSpace::SRgb ? QByteArray() : image.colorSpace().iccProfile();
    image.setColorSpace({});
    image.setDevicePixelRatio(1);
    return develop({.pixels = std::move(image), .profile = profile}, {});
}

QStringList photoSuffixes()
{
    return {"avif", "bmp", "gif", "heic", "heif", "hif", "jfif", "jpe",  "jpeg",
            "jpg",  "pbm", "pgm", "png",  "pnm",  "ppm", "tif",  "tiff", "webp"};
}

QStringList expandFolders(const QStringList& paths)
{
    QStringList expanded;
    for (const QString& path : paths) {
        const QStringList photos = QFileInfo(path).isDir() ? photosUnder(path, {}) : QStringList();
        expanded += photos.isEmpty() ? QStringList(path) : photos;
    }
    return expanded;
}

} // namespace vitrine

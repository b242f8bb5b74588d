#include "gui/engine/lessons/LessonFile.h"

#include "gui/engine/lessons/Manifest.h"
#include "gui/io/SafeFile.h"
#include "gui/io/Text.h"

#include <QDateTime>
#include <QFileInfo>
#include <QSet>

#include <zip.h>

#include <memory>

namespace vitrine {
namespace {

const QByteArray lessonMimeType = "application/x-vitrine-lesson";
/// Room for the zip's own records.
constexpr qint64 maximumZipBytes = maximumLessonBytes + 2'000'000;

using ZipSource = std::unique_ptr<zip_source_t, void (*)(zip_source_t*)>;
using Zip = std::unique_ptr<zip_t, void (*)(zip_t*)>;

ZipSource zipSourceOf(const QByteArray& bytes)
{
    ZipSource source(zip_source_buffer_create(bytes.constData(), bytes.size(), 0, nullptr), zip_source_free);
    if (!source)
        throw std::bad_alloc();
    return source;
}

Zip openZip(const ZipSource& source, int flags)
{
    Zip zip(zip_open_from_source(source.get(), flags, nullptr), zip_discard);
    if (zip)
        zip_source_keep(source.get());
    return zip;
}

/// By what the zip's directory declares. No entry is then read past its declared size.
void checkUnpackedSize(zip_t* zip, qint64 packed, const QString& source)
{
    const zip_int64_t count = zip_get_num_entries(zip, 0);
    // Other programs add an entry for each folder.
    if (count > 2 * maximumLessonFiles + 8)
        checkLessonLimit(count, maximumLessonFiles, "files", source);
    qint64 total = 0;
    for (zip_int64_t i = 0; i < count; ++i) {
        zip_stat_t status;
        if (zip_stat_index(zip, i, 0, &status) != 0)
            throw damagedLesson(source, "its zip directory cannot be read");
        total += qint64(std::min<zip_uint64_t>(status.size, maximumLessonBytes + 1000));
    }
    checkLessonLimit(total - lessonMimeType.size(), maximumLessonBytes, "bytes", source);
    if (total > 20 * packed + maximumManifestBytes)
        throw makeError(Error::Code::Limit, source, "The lesson would unpack to over 20 times its size.",
                        "Ask for a copy that Vitrine saved.");
}

QByteArray readZipEntry(zip_t* zip, const QString& name, const QString& source)
{
    zip_stat_t status;
    if (zip_stat(zip, name.toUtf8().constData(), 0, &status) != 0)
        throw damagedLesson(source, "it lacks " + name.right(200));
    if (name == manifestName)
        checkLessonLimit(qint64(status.size), maximumManifestBytes, "bytes of text", source);
    const std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> file(zip_fopen_index(zip, status.index, 0), zip_fclose);
    QByteArray bytes(qsizetype(status.size), Qt::Uninitialized);
    char more = 0; // The checksum is tested on reaching the end.
    if (!file || zip_fread(file.get(), bytes.data(), status.size) != bytes.size() ||
        zip_fread(file.get(), &more, 1) != 0)
        throw damagedLesson(source, name.right(200) + " cannot be unpacked");
    return bytes;
}

} // namespace

bool isLesson(const QString& path)
{
    if (path == sampleLesson)
        return true;
    const QFileInfo info(literalPath(path));
    if (path.endsWith(lessonSuffix, Qt::CaseInsensitive))
        return !info.isDir();
    QFile file(info.filePath());
    return info.isFile() && file.open(QIODevice::ReadOnly) &&
           file.read(80).mid(30).startsWith("mimetype" + lessonMimeType);
}

QString lessonTitle(const QString& path)
{
    return path == sampleLesson ? "How a ViT sees" : QFileInfo(path).completeBaseName();
}

Lesson parseLesson(const QByteArray& bytes, const QString& source)
{
    checkLessonLimit(bytes.size() - (maximumZipBytes - maximumLessonBytes), maximumLessonBytes, "bytes", source);
    if (!bytes.startsWith("PK"))
        throw makeError(Error::Code::Read, source, bytes.isEmpty() ? "The file is empty." : "This is not a lesson.",
                        "Get another copy of it.");
    const Zip zip = openZip(zipSourceOf(bytes), ZIP_RDONLY);
    if (!zip)
        throw damagedLesson(source, "it is cut short, or its zip directory cannot be read");
    checkUnpackedSize(zip.get(), bytes.size(), source);

    // libzip finds an entry under more than one spelling, and each reading would take memory of its own.
    QSet<zip_int64_t> taken;
    const auto entry = [&](const QString& name) {
        const zip_int64_t index = zip_name_locate(zip.get(), name.toUtf8().constData(), 0);
        if (taken.contains(index))
            throw damagedLesson(source, "it has two names for one file");
        taken << index;
        return readZipEntry(zip.get(), name, source);
    };
    return lessonFromManifest(entry(manifestName), entry, source);
}

QByteArray encodeLesson(const Lesson& lesson)
{
    const auto require = [](bool succeeded) {
        if (!succeeded)
            throw makeError(Error::Code::Write, {}, "The lesson could not be packed.",
                            "Free some memory and try again.");
    };
    const QByteArray manifest = toManifest(lesson);
    const QMap<QString, QByteArray> files = lesson.files();
    const QByteArray nothing;
    const ZipSource output = zipSourceOf(nothing);
    Zip zip = openZip(output, ZIP_TRUNCATE);
    require(zip != nullptr);

    const auto add = [&](const QString& name, const QByteArray& bytes) {
        const ZipSource source = zipSourceOf(bytes);
        const zip_int64_t index = zip_file_add(zip.get(), name.toUtf8().constData(), source.get(), ZIP_FL_ENC_UTF_8);
        require(index >= 0);
        zip_source_keep(source.get());
        // Photos are compressed already. A zip's times are local.
        zip_set_file_compression(zip.get(), index, ZIP_CM_STORE, 0);
        zip_file_set_mtime(zip.get(), index, QDateTime({2000, 1, 1}, {12, 0}).toSecsSinceEpoch(), 0);
    };
    add("mimetype", lessonMimeType);
    add(manifestName, manifest);
    for (auto file = files.begin(); file != files.end(); ++file)
        add(file.key(), file.value());
    require(zip_close(zip.get()) == 0);
    std::ignore = zip.release();

    zip_stat_t status;
    require(zip_source_stat(output.get(), &status) == 0 && zip_source_open(output.get()) == 0);
    QByteArray bytes(qsizetype(status.size), Qt::Uninitialized);
    require(zip_source_read(output.get(), bytes.data(), status.size) == bytes.size());
    return bytes;
}

Lesson readLesson(const QString& path)
{
    if (path != sampleLesson)
        return parseLesson(readFile(path, maximumZipBytes), path);
    const auto entry = [](const QString& name) { return readFile(":/lessons/how-a-vit-sees/" + name, 1 << 20); };
    return lessonFromManifest(entry(manifestName), entry, path);
}

} // namespace vitrine

#include "gui/engine/lessons/LessonFile.h"

#include "gui/engine/lessons/Manifest.h"
#include "gui/io/SafeFile.h"
#include "gui/io/Zip.h"
#include "gui/scene/Text.h"

#include <QDir>
#include <QFileInfo>
#include <QJsonDocument>
#include <QJsonObject>
#include <QSet>

#include <zip.h>

#include <memory>

namespace vitrine {
namespace {

const QByteArray lessonMimeType = "application/x-vitrine-lesson";
/// Room for the zip's own records.
constexpr qint64 maximumZipBytes = maximumLessonBytes + 2'000'000;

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

QByteArray readShippedEntry(const QString& path, const QString& name)
{
    return readFile(":/lessons/" + path.section(':', 1) + '/' + name, 1 << 20);
}

} // namespace

const QStringList& shippedLessons()
{
    static const QStringList paths = [] {
        QStringList all{sampleLesson};
        for (const QString& name : QDir(":/lessons").entryList(QDir::Dirs, QDir::Name))
            all << "sample:" + name;
        all.removeDuplicates();
        return all;
    }();
    return paths;
}

bool isLesson(const QString& path)
{
    if (shippedLessons().contains(path))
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
    if (shippedLessons().contains(path))
        return QJsonDocument::fromJson(readShippedEntry(path, manifestName))["title"].toString();
    return QFileInfo(path).completeBaseName();
}

Lesson parseLesson(const QByteArray& bytes, const QString& source)
{
    checkLessonLimit(bytes.size() - (maximumZipBytes - maximumLessonBytes), maximumLessonBytes, "bytes", source);
    if (!bytes.startsWith("PK"))
        throw makeError(Error::Code::Read, source, bytes.isEmpty() ? "The file is empty." : "This is not a lesson.",
                        "Get another copy of it.");
    const Zip zip = openZip(bytes);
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

QByteArray encodeLesson(const Lesson& whole)
{
    const Lesson lesson = withoutPrivateData(whole);
    std::vector<ZipEntry> entries{{"mimetype", lessonMimeType}, {manifestName, toManifest(lesson)}};
    const QMap<QString, QByteArray> files = lesson.files();
    for (auto file = files.begin(); file != files.end(); ++file)
        entries.push_back({file.key(), file.value()}); // Photos are compressed already.
    return packZip(entries);
}

Lesson readLesson(const QString& path)
{
    if (!shippedLessons().contains(path))
        return parseLesson(readFile(path, maximumZipBytes), path);
    const auto entry = [&](const QString& name) { return readShippedEntry(path, name); };
    return lessonFromManifest(entry(manifestName), entry, path);
}

} // namespace vitrine

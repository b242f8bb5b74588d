#include "gui/io/Zip.h"

#include "gui/io/FileNames.h"
#include "gui/io/SafeFile.h"
#include "gui/scene/Text.h"

#include <QDateTime>
#include <QDir>
#include <QRegularExpression>
#include <QStorageInfo>

#include <zip.h>

namespace vitrine {
namespace {

using ZipSource = std::unique_ptr<zip_source_t, void (*)(zip_source_t*)>;

ZipSource zipSourceOf(const QByteArray& bytes)
{
    ZipSource source(zip_source_buffer_create(bytes.constData(), bytes.size(), 0, nullptr), zip_source_free);
    if (!source)
        throw std::bad_alloc();
    return source;
}

Zip openZipSource(const ZipSource& source, int flags)
{
    Zip zip(zip_open_from_source(source.get(), flags, nullptr), zip_discard);
    if (zip)
        zip_source_keep(source.get());
    return zip;
}

Error damagedZip(const QString& path)
{
    return makeError(Error::Code::Read, path, "This is not a zip, or it is cut off, damaged or locked by a password.",
                     "Download it again, or unpack it and give the folder.");
}

/// No more is read than the entry declares, since that is what the free space was checked against.
void unpackEntry(zip* archive, const zip_stat_t& entry, const QString& target, const QString& path)
{
    const std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> source(zip_fopen_index(archive, entry.index, 0),
                                                                   zip_fclose);
    if (!source)
        throw damagedZip(path);
    QDir().mkpath(QFileInfo(target).path());
    QFile file(target);
    if (!file.open(QIODevice::WriteOnly))
        throw writeError(file);
    QByteArray block(1 << 16, Qt::Uninitialized);
    for (zip_int64_t count = 1; count > 0;) {
        count = zip_fread(source.get(), block.data(), block.size());
        if (count < 0 || zip_uint64_t(file.pos() + count) > entry.size)
            throw damagedZip(path);
        writeAll(file, QByteArrayView(block).first(count));
    }
}

} // namespace

void unpackZip(const QString& path, const QString& folder, const Progress& progress)
{
    constexpr zip_int64_t mostEntries = 500'000;
    const Zip archive(zip_open(literalPath(path).toUtf8().constData(), ZIP_RDONLY, nullptr), zip_discard);
    if (!archive)
        throw damagedZip(path);
    if (zip_get_num_entries(archive.get(), 0) > mostEntries)
        throw makeError(Error::Code::Limit, path, "The zip has more files than the limit of 500,000.",
                        "Unpack a part of it.");
    std::vector<std::pair<zip_stat_t, QString>> entries;
    double bytes = 0;
    for (zip_stat_t entry; zip_stat_index(archive.get(), entries.size(), 0, &entry) == 0;) {
        QString name = QString::fromUtf8(entry.name).replace('\\', '/');
        // A name such as "../photo.jpg" counts as hidden too, so nothing lands outside the folder.
        if (name.endsWith('/') || ('/' + name).contains(QRegularExpression(R"(/(\.(?!/)|__MACOSX/))")))
            name.clear();
        name = QDir::cleanPath(name).remove(QRegularExpression("^/"));
        bytes += name.isEmpty() ? 0 : double(entry.size);
        entries.emplace_back(entry, name);
    }
    if (const QStorageInfo disk(folder); !disk.isValid() || bytes > 0.9 * double(disk.bytesAvailable()))
        throw makeError(Error::Code::Limit, path, "There is no room for its files in the folder for temporary files.",
                        "Unpack it elsewhere, and give the folder.");
    QSet<QString> unpacked;
    for (const auto& [entry, name] : entries) {
        progress.report(std::int64_t(entry.index), std::ssize(entries));
        if (name.isEmpty())
            continue;
        for (QString part = name; !part.isEmpty() && !unpacked.contains(part); part = part.section('/', 0, -2)) {
            if (QFileInfo::exists(folder + '/' + storablePath(part)))
                throw makeError(
                    Error::Code::Read, path,
                    "“" + part +
                        "” differs from another name in it only by its capitals, and this disk would merge them.",
                    "Rename one of them.");
            unpacked << part;
        }
        unpackEntry(archive.get(), entry, folder + '/' + storablePath(name), path);
    }
}

QByteArray packZip(const std::vector<ZipEntry>& entries)
{
    const auto require = [](bool succeeded) {
        if (!succeeded)
            throw makeError(Error::Code::Write, {}, "The file could not be packed.", "Free some memory and try again.");
    };
    const QByteArray nothing;
    const ZipSource output = zipSourceOf(nothing);
    Zip zip = openZipSource(output, ZIP_TRUNCATE);
    require(zip != nullptr);
    for (const ZipEntry& entry : entries) {
        const ZipSource source = zipSourceOf(entry.bytes);
        const zip_int64_t index =
            zip_file_add(zip.get(), entry.name.toUtf8().constData(), source.get(), ZIP_FL_ENC_UTF_8);
        require(index >= 0);
        zip_source_keep(source.get());
        zip_set_file_compression(zip.get(), index, entry.isCompressed ? ZIP_CM_DEFLATE : ZIP_CM_STORE,
                                 entry.isCompressed ? 1 : 0);
        // A zip's times are local.
        zip_file_set_mtime(zip.get(), index, QDateTime({2000, 1, 1}, {12, 0}).toSecsSinceEpoch(), 0);
    }
    require(zip_close(zip.get()) == 0);
    std::ignore = zip.release();

    zip_stat_t status;
    require(zip_source_stat(output.get(), &status) == 0 && zip_source_open(output.get()) == 0);
    QByteArray bytes(qsizetype(status.size), Qt::Uninitialized);
    require(zip_source_read(output.get(), bytes.data(), status.size) == bytes.size());
    return bytes;
}

Zip openZip(const QByteArray& bytes)
{
    return openZipSource(zipSourceOf(bytes), ZIP_RDONLY);
}

} // namespace vitrine

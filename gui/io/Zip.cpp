#include "gui/io/Zip.h"

#include "gui/io/Text.h"

#include <QDateTime>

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

} // namespace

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

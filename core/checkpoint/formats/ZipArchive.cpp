#include "core/checkpoint/formats/ZipArchive.h"

#include "core/base/FileSize.h"
#include "core/checkpoint/formats/CheckpointFile.h"

#include <zip.h>

#include <algorithm>
#include <cstdio>

namespace vitrine {

ZipArchive::ZipArchive(std::filesystem::path path)
    : m_path(std::move(path)), m_zip(zip_open(pathText(m_path).c_str(), ZIP_RDONLY, nullptr), zip_discard)
{
    if (!m_zip || zip_get_name(m_zip.get(), 0, ZIP_FL_ENC_RAW) == nullptr)
        refuseCheckpoint(m_path, "The file is truncated or damaged: its zip directory cannot be read.");
}

std::vector<std::string> ZipArchive::names() const
{
    const std::scoped_lock lock(m_mutex);
    std::vector<std::string> names;
    while (const char* name = zip_get_name(m_zip.get(), names.size(), ZIP_FL_ENC_RAW))
        names.emplace_back(name);
    return names;
}

void ZipArchive::enterTopFolder()
{
    const std::string first = zip_get_name(m_zip.get(), 0, ZIP_FL_ENC_RAW);
    m_folder = first.substr(0, first.find('/') + 1);
}

std::optional<ZipArchive::Entry> ZipArchive::find(const std::string& name) const
{
    const std::scoped_lock lock(m_mutex);
    zip_stat_t status;
    if (zip_stat(m_zip.get(), (m_folder + name).c_str(), 0, &status) != 0)
        return std::nullopt;
    constexpr std::uint64_t strongestDeflation = 1032;
    const bool isCompressed = status.comp_method != ZIP_CM_STORE;
    std::error_code ignored;
    if (status.comp_size > fileSize(m_path, ignored) ||
        (isCompressed ? status.size / strongestDeflation > status.comp_size : status.size != status.comp_size))
        refuseCheckpoint(m_path, "The archive's entry " + inQuotes(name) + " has an impossible size.");
    return Entry{status.index, status.size, isCompressed};
}

void ZipArchive::read(Entry entry, std::uint64_t offset, std::size_t count, void* bytes) const
{
    const std::scoped_lock lock(m_mutex);
    const std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> file(zip_fopen_index(m_zip.get(), entry.index, 0),
                                                                 zip_fclose);
    const auto skip = [&] {
        if (!entry.isCompressed)
            return zip_fseek(file.get(), zip_int64_t(offset), SEEK_SET) == 0;
        std::vector<char> skipped(std::min<std::uint64_t>(offset, 1 << 16));
        for (std::uint64_t left = offset; left > 0;) {
            const zip_int64_t got =
                zip_fread(file.get(), skipped.data(), std::min<std::uint64_t>(left, skipped.size()));
            if (got <= 0)
                return false;
            left -= got;
        }
        return true;
    };
    if (!file || (offset > 0 && !skip()) || zip_fread(file.get(), bytes, count) != zip_int64_t(count))
        refuseCheckpoint(m_path, "The file is truncated or damaged: part of its zip archive cannot be read.");
}

std::string ZipArchive::start(Entry entry, std::size_t count) const
{
    std::string bytes(std::min<std::uint64_t>(count, entry.size), '\0');
    read(entry, 0, bytes.size(), bytes.data());
    return bytes;
}

} // namespace vitrine

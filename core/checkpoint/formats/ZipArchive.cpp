#include "core/checkpoint/formats/ZipArchive.h"

#include "core/checkpoint/formats/CheckpointFile.h"

#include <zip.h>

#include <algorithm>
#include <cstdio>

namespace vitrine {

ZipArchive::ZipArchive(std::filesystem::path path)
    : m_path(std::move(path)), m_zip(zip_open(pathText(m_path).c_str(), ZIP_RDONLY, nullptr), zip_discard)
{
    const char* first = m_zip ? zip_get_name(m_zip.get(), 0, ZIP_FL_ENC_RAW) : nullptr;
    if (first == nullptr)
        refuseCheckpoint(m_path, "The file is truncated or damaged: its zip directory cannot be read.");
    const std::string name = first;
    m_folder = name.substr(0, name.find('/') + 1);
}

std::optional<ZipArchive::Entry> ZipArchive::find(const std::string& name) const
{
    const std::scoped_lock lock(m_mutex);
    zip_stat_t status;
    if (zip_stat(m_zip.get(), (m_folder + name).c_str(), 0, &status) != 0)
        return std::nullopt;
    if (status.comp_method != ZIP_CM_STORE) {
        refuseCheckpoint(m_path, "The archive is compressed, which torch.save never does.",
                         "Load it in PyTorch and save it again.");
    }
    std::error_code ignored;
    if (status.size != status.comp_size || status.size > std::filesystem::file_size(m_path, ignored))
        refuseCheckpoint(m_path, "The archive's entry " + inQuotes(name) + " has an impossible size.");
    return Entry{status.index, status.size};
}

void ZipArchive::read(Entry entry, std::uint64_t offset, std::size_t count, void* bytes) const
{
    const std::scoped_lock lock(m_mutex);
    const std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> file(zip_fopen_index(m_zip.get(), entry.index, 0),
                                                                 zip_fclose);
    if (!file || (offset > 0 && zip_fseek(file.get(), zip_int64_t(offset), SEEK_SET) != 0) ||
        zip_fread(file.get(), bytes, count) != zip_int64_t(count))
        refuseCheckpoint(m_path, "The file is truncated or damaged: part of its zip archive cannot be read.");
}

std::string ZipArchive::start(Entry entry, std::size_t count) const
{
    std::string bytes(std::min<std::uint64_t>(count, entry.size), '\0');
    read(entry, 0, bytes.size(), bytes.data());
    return bytes;
}

} // namespace vitrine

#include "core/checkpoint/formats/CheckpointFile.h"

#include "core/base/Error.h"
#include "core/base/FileSize.h"

#include <algorithm>
#include <cerrno>
#include <fstream>

namespace vitrine {
namespace {

bool looksLikeWebPage(std::string start)
{
    start.erase(0, start.find_first_not_of(" \t\r\n\xEF\xBB\xBF"));
    for (char& letter : start)
        letter = letter >= 'A' && letter <= 'Z' ? char(letter - 'A' + 'a') : letter;
    return start.starts_with("<!doctype") || start.starts_with("<html") || start.starts_with("<?xml");
}

} // namespace

void refuseCheckpoint(const std::filesystem::path& file, const std::string& cause, const std::string& remedy)
{
    throw Error(Error::Code::Model, pathText(file), cause, remedy);
}

std::string pathText(const std::filesystem::path& path)
{
    const std::u8string text = path.generic_u8string();
    return {text.begin(), text.end()};
}

std::string inQuotes(std::string_view text)
{
    constexpr std::size_t longest = 120;
    std::string shown(text.substr(0, longest));
    const auto unprintable = [](unsigned char letter) { return letter < ' ' || letter > '~'; };
    std::replace_if(shown.begin(), shown.end(), unprintable, '?');
    return '"' + shown + (text.size() > longest ? "...\"" : "\"");
}

CheckpointFile::CheckpointFile(std::filesystem::path path) : m_path(std::move(path))
{
    std::error_code failure;
    m_size = fileSize(m_path, failure);
    if (failure == std::errc::no_such_file_or_directory)
        refuseCheckpoint(m_path, "The file is missing.", "Download or copy the model's whole folder again.");
    if (failure)
        refuseCheckpoint(m_path, "The file cannot be read (" + failure.message() + ").", "Check that it is a file.");
    if (m_size == 0)
        refuseCheckpoint(m_path, "The file is empty.");

    const std::string head = start(256);
    if (head.starts_with("version https://git-lfs"))
        refuseCheckpoint(m_path, "This is a Git LFS pointer, not the file itself.",
                         "Run \"git lfs pull\" in its folder.");
    if (looksLikeWebPage(head)) {
        refuseCheckpoint(m_path, "This is an HTML page, not part of a model.",
                         "Download the file itself, not the page that shows it.");
    }
}

void CheckpointFile::require(std::uint64_t offset, std::uint64_t count) const
{
    if (offset > m_size || count > m_size - offset) {
        refuseCheckpoint(m_path, "The file is truncated: it was cut off after " + std::to_string(m_size) +
                                     " bytes, and needs at least " + std::to_string(offset + count) + ".");
    }
}

void CheckpointFile::read(std::uint64_t offset, std::size_t count, void* bytes) const
{
    require(offset, count);
    // A stream for each read shares no position between threads, and unbuffered it reads straight into `bytes`.
    std::ifstream stream;
    stream.rdbuf()->pubsetbuf(nullptr, 0);
    stream.open(m_path, std::ios::binary);
    if (!stream) {
        refuseCheckpoint(m_path, "The file cannot be opened (" + std::generic_category().message(errno) + ").",
                         "Check that it is still there and that you may read it.");
    }
    if (!stream.seekg(std::streamoff(offset)).read(static_cast<char*>(bytes), std::streamsize(count)))
        refuseCheckpoint(m_path, "Reading stopped early: the file has changed, or its disk has a fault.");
}

std::string CheckpointFile::start(std::size_t count) const
{
    std::string bytes(std::min<std::uint64_t>(count, m_size), '\0');
    read(0, bytes.size(), bytes.data());
    return bytes;
}

} // namespace vitrine

#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

namespace vitrine {

inline constexpr const char* fetchAgain = "Download or save the model again.";

/// Throws Error::Code::Model.
[[noreturn]] void refuseCheckpoint(const std::filesystem::path& file, const std::string& cause,
                                   const std::string& remedy = fetchAgain);

/// A path as UTF-8.
std::string pathText(const std::filesystem::path& path);

/// Text from a file, made fit for a message: quoted, short and printable.
std::string inQuotes(std::string_view text);

/// A file that any number of threads may read at any position. Nothing of it stays open or in memory.
class CheckpointFile {
public:
    /// Refuses a file that is missing or empty, or is what a failed download leaves: a Git LFS pointer or a web page.
    explicit CheckpointFile(std::filesystem::path path);

    const std::filesystem::path& path() const { return m_path; }
    std::uint64_t size() const { return m_size; }

    /// Refuses the file as truncated unless it has these bytes.
    void require(std::uint64_t offset, std::uint64_t count) const;
    void read(std::uint64_t offset, std::size_t count, void* bytes) const;
    /// The first `count` bytes, or all of a shorter file.
    std::string start(std::size_t count) const;

private:
    std::filesystem::path m_path;
    std::uint64_t m_size = 0;
};

} // namespace vitrine

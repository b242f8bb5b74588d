#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

struct zip;

namespace vitrine {

/// A zip file whose entries any thread may read at any position. Names count from inside its one top folder.
class ZipArchive {
public:
    explicit ZipArchive(std::filesystem::path path);

    struct Entry {
        std::uint64_t index = 0;
        std::uint64_t size = 0;
    };
    /// Refuses an entry that is compressed, which could only be read from its start.
    std::optional<Entry> find(const std::string& name) const;
    void read(Entry entry, std::uint64_t offset, std::size_t count, void* bytes) const;
    /// The first `count` bytes, or all of a shorter entry.
    std::string start(Entry entry, std::size_t count) const;

private:
    std::filesystem::path m_path;
    std::unique_ptr<zip, void (*)(zip*)> m_zip;
    std::string m_folder;
    mutable std::mutex m_mutex;
};

} // namespace vitrine

#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

struct zip;

namespace vitrine {

/// A zip file whose entries any thread may read at any position.
class ZipArchive {
public:
    explicit ZipArchive(std::filesystem::path path);

    struct Entry {
        std::uint64_t index = 0;
        std::uint64_t size = 0;
        bool isCompressed = false; ///< Each read then goes through all that comes before it.
    };
    std::vector<std::string> names() const;
    /// From now on, find() takes names from inside the folder of the first entry.
    void enterTopFolder();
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

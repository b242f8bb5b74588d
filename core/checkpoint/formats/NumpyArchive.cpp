#include "core/checkpoint/formats/NumpyArchive.h"

#include "core/checkpoint/formats/CheckpointFile.h"
#include "core/checkpoint/formats/ZipArchive.h"

#include <algorithm>
#include <sstream>

// An .npy entry is a signature, a version, the length of a header, that header as a Python dictionary, and the values.

namespace vitrine {
namespace {

constexpr std::size_t longestNumpyHeader = 1024;

/// What stands between `open` and `close`, after `key` in the header.
std::string headerField(const std::string& header, const std::string& key, char open, char close)
{
    const std::size_t named = header.find("'" + key + "':");
    const std::size_t start = named == std::string::npos ? named : header.find(open, named + key.size() + 3);
    return start == std::string::npos ? "" : header.substr(start + 1, header.find(close, start + 1) - start - 1);
}

/// `head` is the start of the array's `size` bytes, and `read` reads any of them.
StoredTensor readNumpyArray(const std::filesystem::path& path, const std::string& name, const std::string& head,
                            std::uint64_t size, const decltype(StoredTensor::readBytes)& read)
{
    // NumPy has no bfloat16, and writes JAX's as two raw bytes.
    static const std::map<std::string, std::string> types = {{"<f4", "F32"},  {"<f2", "F16"},  {"<f8", "F64"},
                                                             {"|V2", "BF16"}, {"<V2", "BF16"}, {"<i4", "I32"},
                                                             {"<i8", "I64"}};
    if (head.size() < 12 || !head.starts_with("\x93NUMPY"))
        refuseCheckpoint(path, inQuotes(name) + " is not a NumPy array.");
    const std::size_t start =
        (head[6] == 1 ? 10 : 12) + static_cast<unsigned char>(head[8]) + 256U * static_cast<unsigned char>(head[9]);
    const std::string header = head.substr(0, start);
    const std::string type = headerField(header, "descr", '\'', '\'');
    if (!types.contains(type)) {
        refuseCheckpoint(path, "The array " + inQuotes(name) + " has the type " + inQuotes(type) + ".",
                         "Save the weights as plain little-endian arrays of floats.");
    }

    StoredTensor tensor{.file = path, .type = types.at(type), .name = name};
    std::string sides = headerField(header, "shape", '(', ')');
    std::ranges::replace(sides, ',', ' ');
    std::istringstream numbers(sides);
    for (std::int64_t side = 0; numbers >> side;)
        tensor.shape.push_back(side);
    if (!elementCount(tensor.shape) || start + tensor.count() * (typeBits(tensor.type) / 8) != size)
        refuseCheckpoint(path, "The array " + inQuotes(name) + " does not have the size that its shape needs.");
    if (headerField(header, "fortran_order", ' ', ',') == "True" && tensor.count() > 0) {
        for (std::int64_t stride = 1; const std::int64_t side : tensor.shape) {
            tensor.strides.push_back(stride);
            stride *= side;
        }
    }
    tensor.readBytes = [read, start](std::uint64_t offset, std::size_t count, void* bytes) {
        read(start + offset, count, bytes);
    };
    return tensor;
}

} // namespace

StoredTensors readNumpyArchive(const std::filesystem::path& path)
{
    const auto archive = std::make_shared<const ZipArchive>(path);
    StoredTensors tensors;
    for (const std::string& name : archive->names()) {
        const std::string key = name.substr(0, name.rfind(".npy"));
        // A training checkpoint keeps the optimiser's state beside the weights.
        if (const auto entry = archive->find(name); entry && !key.starts_with("opt/state/"))
            tensors.emplace(
                key, readNumpyArray(path, key, archive->start(*entry, longestNumpyHeader), entry->size,
                                    [archive, place = *entry](auto... range) { archive->read(place, range...); }));
    }
    return tensors;
}

StoredTensor readNumpyFile(const std::filesystem::path& path)
{
    const CheckpointFile file(path);
    return readNumpyArray(path, pathText(path.filename()), file.start(longestNumpyHeader), file.size(),
                          [file](auto... range) { file.read(range...); });
}

} // namespace vitrine

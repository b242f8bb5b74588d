#include "core/checkpoint/formats/Safetensors.h"

#include "core/checkpoint/Config.h"
#include "core/checkpoint/formats/SafetensorsHeader.h"

#include <nlohmann/json.hpp>

#include <algorithm>

// The format: a 64-bit length, that many bytes of JSON, then the tensors' bytes with no gaps.

namespace vitrine {
namespace {

constexpr std::size_t lengthBytes = sizeof(std::uint64_t);
constexpr const char* emptyHeader = "The file is damaged: its header is empty.";

struct ByteRange {
    std::int64_t begin = 0;
    std::int64_t end = 0;
    std::string tensor;
};

std::string readHeaderText(const CheckpointFile& file)
{
    file.require(0, lengthBytes);
    std::uint64_t length = 0;
    file.read(0, lengthBytes, &length);
    if (length == 0)
        refuseCheckpoint(file.path(), emptyHeader);
    file.require(lengthBytes, 1);
    if (const char first = file.start(lengthBytes + 1).back(); first != '{') {
        if (length <= file.size() && (first == ' ' || first == '\0'))
            refuseCheckpoint(file.path(), emptyHeader);
        refuseCheckpoint(file.path(), "This is neither a safetensors file nor a PyTorch state dictionary.",
                         "Choose the model's .safetensors, .bin or .pth file, or download it again.");
    }
    if (length > maximumJsonBytes)
        refuseCheckpoint(file.path(), "Its header claims " + std::to_string(length) + " bytes; the limit is 16 MB.");
    file.require(lengthBytes, length);
    std::string text(length, '\0');
    file.read(lengthBytes, length, text.data());
    return text;
}

Dimensions readDimensions(const Config& list)
{
    const std::vector<Config> members = list.members();
    if (!list.isList() || members.size() > 16)
        list.refuse("must be a short list");
    Dimensions numbers;
    for (const Config& member : members)
        numbers.push_back(member.count());
    return numbers;
}

ByteRange checkedRange(const Config& entry, const StoredTensor& tensor)
{
    const std::string subject = "The tensor " + inQuotes(entry.key());
    const int bits = typeBits(tensor.type);
    if (bits == 0)
        refuseCheckpoint(tensor.file, subject + " has the unknown type " + inQuotes(tensor.type) + ".");
    const std::optional<std::int64_t> count = elementCount(tensor.shape);
    if (!count)
        refuseCheckpoint(tensor.file, subject + " has the impossible shape " + dimensionsText(tensor.shape) + ".");
    const Dimensions offsets = readDimensions(entry["data_offsets"]);
    if (offsets.size() != 2 || *count * bits % 8 != 0 || offsets[1] - offsets[0] != *count * bits / 8) {
        refuseCheckpoint(tensor.file, subject + " has impossible offsets " + dimensionsText(offsets) +
                                          " for its shape " + dimensionsText(tensor.shape) + ".");
    }
    return {offsets[0], offsets[1], entry.key()};
}

void checkRangesFillFile(std::vector<ByteRange> ranges, const CheckpointFile& file, std::uint64_t dataStart)
{
    std::sort(ranges.begin(), ranges.end(), [](const ByteRange& a, const ByteRange& b) {
        return std::pair(a.begin, a.end) < std::pair(b.begin, b.end);
    });
    std::int64_t end = 0;
    for (const ByteRange& range : ranges) {
        if (range.begin != end) {
            refuseCheckpoint(file.path(), "The tensor " + inQuotes(range.tensor) + " has impossible offsets: it " +
                                              (range.begin < end ? "overlaps another." : "follows a gap."));
        }
        end = range.end;
    }
    file.require(dataStart, end);
    if (const std::uint64_t spare = file.size() - dataStart - end)
        refuseCheckpoint(file.path(), "The file has " + std::to_string(spare) + " bytes after its last tensor.");
}

} // namespace

StoredTensors readSafetensors(const CheckpointFile& file)
{
    const std::string header = readHeaderText(file);
    const std::uint64_t dataStart = lengthBytes + header.size();
    const auto shared = std::make_shared<const CheckpointFile>(file);
    StoredTensors tensors;
    std::vector<ByteRange> ranges;
    for (const Config& entry : Config::parse(header, file.path(), fetchAgain).members()) {
        if (entry.key() == "__metadata__")
            continue;
        StoredTensor tensor{file.path(), entry["dtype"].text(), readDimensions(entry["shape"])};
        const std::uint64_t start = dataStart + ranges.emplace_back(checkedRange(entry, tensor)).begin;
        tensor.readBytes = [shared, start](std::uint64_t offset, std::size_t count, void* bytes) {
            shared->read(start + offset, count, bytes);
        };
        tensor.name = entry.key();
        tensors.emplace(entry.key(), std::move(tensor));
    }
    if (tensors.empty())
        refuseCheckpoint(file.path(), emptyHeader);
    checkRangesFillFile(std::move(ranges), file, dataStart);
    return tensors;
}

std::string safetensorsHeader(const std::vector<TensorShape>& tensors,
                              const std::map<std::string, std::string>& metadata)
{
    nlohmann::json header = nlohmann::json::object();
    if (!metadata.empty())
        header["__metadata__"] = metadata;
    std::int64_t offset = 0;
    for (const TensorShape& tensor : tensors) {
        const std::int64_t end = offset + elementCount(tensor.shape).value_or(0) * std::int64_t(sizeof(float));
        header[tensor.name] = {{"dtype", "F32"}, {"shape", tensor.shape}, {"data_offsets", Dimensions{offset, end}}};
        offset = end;
    }
    std::string text = header.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
    // Padding aligns the data for readers that map the file.
    text.resize((text.size() + 7) / 8 * 8, ' ');
    const std::uint64_t length = text.size();
    return std::string(reinterpret_cast<const char*>(&length), lengthBytes) + text;
}

} // namespace vitrine

#include "core/checkpoint/formats/TorchFile.h"

#include "core/checkpoint/formats/Pickle.h"
#include "core/checkpoint/formats/PickledNotes.h"
#include "core/checkpoint/formats/ZipArchive.h"

#include <algorithm>
#include <set>

// torch.save writes a pickle in which each tensor is a view of a storage, and the storages' bytes beside it.

namespace vitrine {
namespace {

constexpr std::string_view zipSignature = "PK\3\4";
/// The legacy form starts with a pickle of this ten-byte number.
constexpr std::string_view legacySignature = "\x8A\x0A\x6C\xFC\x9C\x46\xF9\x20\x6A\xA8\x50\x19";
constexpr const char* saveStateDict = "Save it with torch.save(model.state_dict(), file), or as safetensors.";

struct Storage {
    std::uint64_t bytes = 0;
    decltype(StoredTensor::readBytes) read;
};
using FindStorage = std::function<std::optional<Storage>(const std::string& key)>;

/// Reads what a pickle says about tensors, and refuses whatever does not have PyTorch's structure.
class StateDictReader {
public:
    using Kind = PickleValue::Kind;

    explicit StateDictReader(std::filesystem::path file) : m_file(std::move(file)) {}

    WeightFile read(const PickleValue& root, const FindStorage& findStorage) const
    {
        Found found{findStorage};
        collect(root, "", 0, found);
        if (found.file.tensors.empty()) {
            refuseCheckpoint(m_file,
                             root.kind == Kind::Call
                                 ? "The file holds the Python object " + inQuotes(root.calledName()) +
                                       ", which is neither a model nor a state dictionary."
                                 : "The file holds no dictionary of tensors.",
                             saveStateDict);
        }
        found.file.notes = notesOfPickle(root, m_file);
        return std::move(found.file);
    }

    /// The key and the element type in ("storage", type, key, device, count).
    std::pair<std::string, std::string> storageOf(const PickleValue& persistent) const
    {
        static const std::map<std::string, std::string> types = {
            {"torch.FloatStorage", "F32"},  {"torch.HalfStorage", "F16"}, {"torch.BFloat16Storage", "BF16"},
            {"torch.DoubleStorage", "F64"}, {"torch.LongStorage", "I64"}, {"torch.IntStorage", "I32"},
            {"torch.ShortStorage", "I16"},  {"torch.CharStorage", "I8"},  {"torch.ByteStorage", "U8"},
            {"torch.BoolStorage", "BOOL"}};
        const PickleValue& reference = item(persistent, 0, Kind::Sequence);
        const std::string& type = item(reference, 1, Kind::Global).text;
        if (!types.contains(type))
            refuseCheckpoint(m_file, "The storage type " + inQuotes(type) + " is not supported.", saveStateDict);
        return {text(reference, 2), types.at(type)};
    }

    const std::string& text(const PickleValue& parent, std::size_t index) const
    {
        const std::string& value = item(parent, index, Kind::Text).text;
        if (value.size() > 1024)
            refuseCheckpoint(m_file, "The name " + inQuotes(value) + " is too long.");
        return value;
    }

private:
    struct Found {
        const FindStorage& findStorage;
        WeightFile file;
        std::set<const PickleValue*> seen;
    };

    /// Training scripts nest dictionaries and models, whose keys are joined here with dots.
    void collect(const PickleValue& value, const std::string& prefix, int depth, Found& found) const
    {
        constexpr int deepestDictionary = 4;
        constexpr int deepestModule = 24;
        if (!found.seen.insert(&value).second)
            return;
        if (value.kind == Kind::Dictionary && depth <= deepestDictionary)
            collectEntries(&value, prefix, depth, found);
        else if (value.state && depth <= deepestModule && value.find("_modules"))
            collectModule(value, prefix, depth, found);
    }

    /// An optimiser's state is passed over.
    void collectEntries(const PickleValue* dictionary, const std::string& prefix, int depth, Found& found) const
    {
        constexpr std::size_t mostEntries = 50'000;
        for (std::size_t i = 0; dictionary && dictionary->kind == Kind::Dictionary && i < dictionary->items.size();
             i += 2) {
            if (dictionary->items[i]->kind != Kind::Text)
                continue;
            const std::string& key = dictionary->items[i]->text;
            const PickleValue* value = dictionary->items[i + 1];
            if (value->calledName().starts_with("torch._utils._rebuild_parameter"))
                value = &item(*value->items[1], 0, Kind::Call);
            if (value->calledName().starts_with("torch._utils._rebuild_qtensor"))
                refuseCheckpoint(m_file, "The weights are quantised.", "Use the model's floating-point weights.");
            if (value->calledName() == "torch._utils._rebuild_tensor_v2") {
                const std::string name = prefix + text(*dictionary, i);
                found.file.tensors[name] = readTensor(name, *value->items[1], found.findStorage);
            } else if (key.size() <= 256 && !key.starts_with("optimizer")) {
                collect(*value, prefix + key + ".", depth + 1, found);
            }
            if (found.file.tensors.size() + found.file.modules.size() > mostEntries)
                refuseCheckpoint(m_file, "The file has over " + std::to_string(mostEntries) + " tensors.",
                                 saveStateDict);
        }
    }

    /// A torch.nn.Module keeps its tensors and its children in three dictionaries, and its settings as attributes.
    void collectModule(const PickleValue& module, const std::string& prefix, int depth, Found& found) const
    {
        const auto attribute = [&](std::initializer_list<const char*> names, Kind kind) {
            static const PickleValue absent;
            for (const char* name : names) {
                if (const PickleValue* value = module.find(name); value && value->kind == kind)
                    return value;
            }
            return &absent;
        };
        const std::string_view type = module.calledName();
        const std::int64_t heads = attribute({"num_heads", "num_attention_heads", "heads"}, Kind::Integer)->integer;
        found.file.modules[prefix] = {std::string(type.substr(type.rfind('.') + 1)) +
                                          (attribute({"approximate"}, Kind::Text)->text == "tanh" ? "Tanh" : ""),
                                      int(std::clamp<std::int64_t>(heads, 0, 4096)),
                                      attribute({"global_pool", "pool"}, Kind::Text)->text.substr(0, 32)};
        for (const char* part : {"_parameters", "_buffers", "_modules"})
            collectEntries(module.find(part), prefix, depth, found);

        StoredTensors& tensors = found.file.tensors;
        if (const PickleValue* unsaved = module.find("_non_persistent_buffers_set");
            unsaved && !unsaved->items.empty()) {
            // The older protocols write a set as a call with a list.
            const PickleValue& names = unsaved->kind == Kind::Call && !unsaved->items[1]->items.empty()
                                           ? *unsaved->items[1]->items[0]
                                           : *unsaved;
            for (const PickleValue* name : names.items)
                tensors.erase(prefix + name->text);
        }
        const double epsilon = attribute({"eps"}, Kind::Float)->real;
        if (const auto weight = tensors.find(prefix + "weight"); weight != tensors.end() && epsilon > 0 && epsilon < 1)
            weight->second.epsilon = float(epsilon);
    }

    const PickleValue& item(const PickleValue& parent, std::size_t index, Kind kind) const
    {
        if (index >= parent.items.size() || parent.items[index]->kind != kind)
            refuseCheckpoint(m_file, "The file's pickle does not describe its tensors as PyTorch does.");
        return *parent.items[index];
    }

    Dimensions integers(const PickleValue& parent, std::size_t index) const
    {
        const PickleValue& sequence = item(parent, index, Kind::Sequence);
        if (sequence.items.size() > 16)
            refuseCheckpoint(m_file, "A tensor has over 16 axes.");
        Dimensions values;
        for (std::size_t i = 0; i < sequence.items.size(); ++i)
            values.push_back(item(sequence, i, Kind::Integer).integer);
        return values;
    }

    /// From the arguments (storage, offset, shape, strides, ...).
    StoredTensor readTensor(const std::string& name, const PickleValue& arguments, const FindStorage& findStorage) const
    {
        const auto [key, type] = storageOf(item(arguments, 0, Kind::Persistent));
        const std::optional<Storage> storage = findStorage(key);
        if (!storage)
            refuseCheckpoint(m_file, "The data of the tensor " + inQuotes(name) + " is missing.");
        const std::int64_t offset = item(arguments, 1, Kind::Integer).integer;
        const int elementBytes = typeBits(type) / 8;
        StoredTensor tensor{m_file, type, integers(arguments, 2), integers(arguments, 3)};
        if (!fitsIn(tensor, offset, std::int64_t(storage->bytes) / elementBytes))
            refuseCheckpoint(m_file,
                             "The tensor " + inQuotes(name) + " has impossible offsets: it leaves its storage.");
        tensor.name = name;
        if (isRowMajor(tensor))
            tensor.strides.clear();
        tensor.readBytes = [read = storage->read, start = offset * elementBytes](
                               std::uint64_t at, std::size_t count, void* bytes) { read(start + at, count, bytes); };
        return tensor;
    }

    static bool fitsIn(const StoredTensor& tensor, std::int64_t offset, std::int64_t elements)
    {
        if (!elementCount(tensor.shape) || tensor.strides.size() != tensor.shape.size() || offset < 0 ||
            offset > elements)
            return false;
        if (tensor.count() == 0)
            return true;
        std::int64_t room = elements - offset - 1; // after the tensor's first element
        for (std::size_t axis = 0; axis < tensor.shape.size() && room >= 0; ++axis) {
            const std::int64_t steps = tensor.shape[axis] - 1;
            if (tensor.strides[axis] < 0 || (steps > 0 && tensor.strides[axis] > room / steps))
                return false;
            room -= steps * tensor.strides[axis];
        }
        // A view that repeats its elements could make a few bytes stand for gigabytes.
        return room >= 0 && tensor.count() <= elements;
    }

    static bool isRowMajor(const StoredTensor& tensor)
    {
        std::int64_t expected = 1;
        for (std::size_t axis = tensor.shape.size(); tensor.count() > 0 && axis-- > 0; expected *= tensor.shape[axis]) {
            if (tensor.shape[axis] > 1 && tensor.strides[axis] != expected)
                return false;
        }
        return true;
    }

    std::filesystem::path m_file;
};

WeightFile readZippedTorchFile(const std::filesystem::path& path)
{
    const auto archive = std::make_shared<ZipArchive>(path);
    archive->enterTopFolder();
    if (archive->find("constants.pkl"))
        refuseCheckpoint(path, "This is a TorchScript program, not a state dictionary.", saveStateDict);
    const auto description = archive->find("data.pkl");
    if (!description)
        refuseCheckpoint(path, "This zip archive is not a PyTorch file.", "Unpack it, and choose the model's folder.");
    if (const auto order = archive->find("byteorder"); order && archive->start(*order, 3) == "big")
        refuseCheckpoint(path, "The weights are big-endian.", "Save them as safetensors.");

    const Pickle pickle(archive->start(*description, maximumPickleBytes), path);
    return StateDictReader(path).read(pickle.root(), [&](const std::string& key) -> std::optional<Storage> {
        const auto entry = archive->find("data/" + key);
        if (!entry)
            return std::nullopt;
        if (entry->isCompressed) {
            refuseCheckpoint(path, "The archive is compressed, which torch.save never does.",
                             "Load it in PyTorch and save it again.");
        }
        return Storage{entry->size, [archive, entry = *entry](std::uint64_t offset, std::size_t count, void* bytes) {
                           archive->read(entry, offset, count, bytes);
                       }};
    });
}

/// Five pickles (a signature, a version, the system, the object, the storages' keys), then each storage in that order,
/// after its number of elements.
WeightFile readLegacyTorchFile(const CheckpointFile& source)
{
    const auto file = std::make_shared<const CheckpointFile>(source);
    const std::string head = file->start(maximumPickleBytes);
    std::uint64_t position = 0;
    const auto nextPickle = [&] {
        auto pickle = std::make_unique<const Pickle>(std::string_view(head).substr(position), file->path());
        position += pickle->length();
        return pickle;
    };
    for (int skipped = 0; skipped < 3; ++skipped)
        nextPickle();
    const auto object = nextPickle();
    const auto keys = nextPickle();

    const StateDictReader reader(file->path());
    std::map<std::string, std::string> types;
    for (const PickleValue& value : object->values()) {
        // Pickled classes are persistent values too, but have a different first word.
        if (value.kind == PickleValue::Kind::Persistent && reader.text(*value.items[0], 0) == "storage")
            types.insert(reader.storageOf(value));
    }

    std::map<std::string, Storage> storages;
    for (std::size_t i = 0; i < keys->root().items.size(); ++i) {
        const std::string& key = reader.text(keys->root(), i);
        std::uint64_t elements = 0;
        file->read(position, sizeof elements, &elements);
        position += sizeof elements;
        if (!types.contains(key) || elements >> 48 != 0)
            refuseCheckpoint(file->path(), "The storage " + inQuotes(key) + " has an impossible size.");
        const std::uint64_t size = elements * typeBits(types[key]) / 8;
        file->require(position, size);
        storages[key] = {size, [file, position](std::uint64_t offset, std::size_t count, void* bytes) {
                             file->read(position + offset, count, bytes);
                         }};
        position += size;
    }
    return reader.read(object->root(), [&](const std::string& key) {
        return storages.contains(key) ? std::optional(storages[key]) : std::nullopt;
    });
}

} // namespace

bool isTorchFile(const CheckpointFile& file)
{
    const std::string start = file.start(32);
    return start.starts_with(zipSignature) ||
           (start.starts_with('\x80') && start.find(legacySignature) != std::string::npos);
}

WeightFile readTorchFile(const CheckpointFile& file)
{
    return file.start(4) == zipSignature ? readZippedTorchFile(file.path()) : readLegacyTorchFile(file);
}

} // namespace vitrine

#include "core/checkpoint/Weights.h"

#include "core/base/Memory.h"
#include "core/checkpoint/formats/CheckpointFile.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace vitrine {
namespace {

constexpr const char* savePlainModel =
    "Save the whole model again. One with blocks of its own design is not supported.";
constexpr std::int64_t largestTensorAxis = 1 << 20;
constexpr std::int64_t largestTensor = (std::int64_t(1) << 31) - 1;

void readFinite(const StoredTensor& tensor, std::int64_t first, std::int64_t count, float* values)
{
    tensor.read(first, count, values);
    // Adding one to an exponent of all ones carries into the sign. With no branch, the loop runs in vectors.
    std::uint32_t carries = 0;
    for (std::int64_t i = 0; i < count; ++i)
        carries |= (std::bit_cast<std::uint32_t>(values[i]) & 0x7F800000U) + 0x00800000U;
    if (carries >> 31 != 0) {
        refuseCheckpoint(tensor.file, "The tensor " + inQuotes(tensor.name) + " has values that are not finite.",
                         "Download the model again, or use a checkpoint from before its training diverged.");
    }
}

} // namespace

Weights::Weights(std::filesystem::path file, std::string root, StoredTensors tensors)
    : m_file(std::move(file)), m_root(std::move(root)), m_tensors(std::move(tensors))
{
}

void Weights::requireAllUsed() const
{
    constexpr int mostNamed = 3;
    int unused = 0;
    std::string names;
    for (const auto& [name, tensor] : m_tensors) {
        if (!m_used.contains(name) && unused++ < mostNamed)
            names.append(names.empty() ? "" : ", ").append(inQuotes(tensor.name));
    }
    if (unused == 0)
        return;
    if (unused > mostNamed)
        names += " and " + std::to_string(unused - mostNamed) + " more";
    refuseCheckpoint(m_file, "A plain Vision Transformer leaves tensors unused: " + names + ".", savePlainModel);
}

void Weights::startReading(const Progress& progress)
{
    requireMemory(std::size_t(m_taken) * sizeof(float), pathText(m_file),
                  "Choose a smaller model, or close other programs.");
    m_total = std::exchange(m_taken, 0);
    m_counted = 0;
    m_isReading = true;
    m_progress = progress;
}

bool Weights::hasPrefix(const std::string& prefix) const
{
    const auto next = m_tensors.lower_bound(prefix);
    return next != m_tensors.end() && next->first.starts_with(prefix);
}

int Weights::dimension(const std::string& name, int rank, int axis) const
{
    const Dimensions& shape = find(name).shape;
    if (std::ssize(shape) != rank || shape[axis] < 1 || shape[axis] > largestTensorAxis)
        refuse(name, "has the unexpected shape " + dimensionsText(shape));
    return int(shape[axis]);
}

int Weights::countNumbered(const std::string& prefix) const
{
    int count = 0;
    while (hasPrefix(prefix + std::to_string(count) + "."))
        ++count;
    return count;
}

bool Weights::isZero(const std::string& name) const
{
    const StoredTensor& tensor = find(name);
    if (!tensor.isFloat() || tensor.count() > largestTensorAxis)
        return false;
    std::vector<float> values(tensor.count());
    tensor.read(0, tensor.count(), values.data());
    return std::ranges::all_of(values, [](float value) { return value == 0; });
}

void Weights::ignore(const std::string& prefix)
{
    for (auto next = m_tensors.lower_bound(prefix); next != m_tensors.end() && next->first.starts_with(prefix); ++next)
        m_used.insert(next->first);
}

std::int64_t Weights::takeParameterCount()
{
    return m_taken - std::exchange(m_counted, m_taken);
}

Matrix Weights::matrix(const std::string& name, const Dimensions& shape, int columns)
{
    const StoredTensor& tensor = take(name, shape);
    if (!m_isReading)
        return {};
    Matrix values(tensor.count() / columns, columns);
    readFinite(tensor, 0, values.size(), values.data());
    return values;
}

Vector Weights::vector(const std::string& name, int size)
{
    const Matrix values = matrix(name, {size}, size);
    return Eigen::Map<const Vector>(values.data(), values.size());
}

LayerNorm Weights::norm(const std::string& name, int width, float epsilon)
{
    return {vector(name + ".weight", width), vector(name + ".bias", width),
            find(name + ".weight").epsilon.value_or(epsilon)};
}

Linear Weights::linear(const std::vector<std::string>& names, const Dimensions& shape, bool hasBias)
{
    std::vector<std::string> biases;
    biases.reserve(names.size());
    for (const std::string& name : names)
        biases.push_back(hasBias ? name + ".bias" : "");
    return linear(names, shape, biases);
}

Linear Weights::linear(const std::vector<std::string>& names, const Dimensions& shape,
                       const std::vector<std::string>& biases)
{
    struct Part {
        const StoredTensor* tensor;
        Matrix gathered; ///< Only for a tensor that is not stored row by row.
    };
    const int rows = int(shape.front());
    std::vector<Part> parts;
    const bool hasBias = std::ranges::any_of(biases, [](const std::string& name) { return !name.empty(); });
    Vector bias = Vector::Zero(m_isReading && hasBias ? rows * std::ssize(names) : 0);
    for (int i = 0; i < std::ssize(names); ++i) {
        parts.push_back({&take(names[i] + ".weight", shape), {}});
        if (const Vector part = biases[i].empty() ? Vector() : vector(biases[i], rows); part.size() > 0)
            bias.segment(i * rows, rows) = part;
    }
    if (!m_isReading)
        return {};

    const std::int64_t inputs = parts.front().tensor->count() / rows;
    for (Part& part : parts) {
        if (!part.tensor->strides.empty()) {
            part.gathered.resize(rows, inputs);
            readFinite(*part.tensor, 0, part.gathered.size(), part.gathered.data());
        }
    }
    const auto readRows = [&](int first, int count, float* values) {
        for (int row = first; row < first + count;) {
            const Part& part = parts[row / rows];
            const int run = std::min(first + count - row, rows - row % rows);
            if (part.gathered.size() > 0)
                std::copy_n(&part.gathered(row % rows, 0), run * inputs, values);
            else
                readFinite(*part.tensor, row % rows * inputs, run * inputs, values);
            values += run * inputs;
            row += run;
        }
    };
    return {rows * int(parts.size()), int(inputs), readRows, bias};
}

std::function<Vector(int)> Weights::rowsOnDemand(const std::string& name, int rows, int columns)
{
    return [tensor = checked(name, {rows, columns}), columns](int row) {
        Vector values(columns);
        readFinite(tensor, std::int64_t(row) * columns, columns, values.data());
        return values;
    };
}

void Weights::refuse(const std::string& name, const std::string& complaint) const
{
    refuseCheckpoint(has(name) ? m_tensors.at(name).file : m_file,
                     "The tensor " + inQuotes(has(name) ? m_tensors.at(name).name : m_root + name) + " " + complaint +
                         ".",
                     savePlainModel);
}

const StoredTensor& Weights::find(const std::string& name) const
{
    if (!has(name))
        refuse(name, "is missing");
    return m_tensors.at(name);
}

const StoredTensor& Weights::checked(const std::string& name, const Dimensions& shape)
{
    const StoredTensor& tensor = find(name);
    if (!tensor.isFloat()) {
        refuseCheckpoint(tensor.file,
                         "The tensor " + inQuotes(tensor.name) + " has the type " + inQuotes(tensor.type) + ".",
                         "Use weights that are not quantised: F32, F16, BF16 or F64.");
    }
    if (tensor.shape != shape)
        refuse(name, "has the shape " + dimensionsText(tensor.shape) + " instead of " + dimensionsText(shape));
    if (tensor.count() > largestTensor)
        refuse(name, "has over " + std::to_string(largestTensor) + " values");
    m_used.insert(name);
    return tensor;
}

const StoredTensor& Weights::take(const std::string& name, const Dimensions& shape)
{
    const StoredTensor& tensor = checked(name, shape);
    m_taken += tensor.count();
    if (m_isReading)
        m_progress.report(m_taken, m_total);
    return tensor;
}

} // namespace vitrine

#pragma once

#include "core/checkpoint/formats/Safetensors.h"
#include "core/image/Preprocess.h"
#include "core/model/Model.h"
#include "tests/support/Runner.h"

#include <QImage>

#include <limits>

namespace vitrine::test {

/// The path of a file or folder under tests/fixtures/models.
inline std::filesystem::path modelFixture(const QString& name)
{
    return fixture("models/" + name).toStdU16String();
}

/// A safetensors file of values that a reference library computed.
class Expected {
public:
    explicit Expected(const std::filesystem::path& file) : m_tensors(readSafetensors(CheckpointFile(file))) {}

    /// What a model fixture's own library computed for photo.png.
    static Expected forModel(const QString& name)
    {
        return Expected(modelFixture("expected/" + name + ".safetensors"));
    }

    bool has(const std::string& name) const { return m_tensors.contains(name); }
    const Dimensions& shape(const std::string& name) const { return m_tensors.at(name).shape; }

    /// The tensor, or its part at the leading `indices`. The last axis gives the columns, and all others the rows:
    /// matrix("attention", {layer, head}) is [T, T], matrix("pixel_values") [3 * H, W] and matrix("logits") [1, C].
    Matrix matrix(const std::string& name, const std::vector<int>& indices = {}) const
    {
        const StoredTensor& tensor = m_tensors.at(name);
        std::int64_t first = 0;
        std::int64_t count = tensor.count();
        for (std::size_t axis = 0; axis < indices.size(); ++axis) {
            count /= tensor.shape.at(axis);
            first += indices[axis] * count;
        }
        Matrix values(count / tensor.shape.back(), tensor.shape.back());
        tensor.read(first, count, values.data());
        return values;
    }

private:
    StoredTensors m_tensors;
};

/// The largest absolute difference. Infinite where the shapes differ or a value is not finite.
inline float largestGap(const ConstMatrixRef& ours, const ConstMatrixRef& theirs)
{
    if (ours.rows() != theirs.rows() || ours.cols() != theirs.cols() || !ours.allFinite())
        return std::numeric_limits<float>::infinity();
    return (ours - theirs).cwiseAbs().maxCoeff();
}

/// The photo that the fixtures' expected values belong to, as `model` sees it at `size`, or else at its own size.
inline ModelInput fixtureInput(const Model& model, std::optional<Size> size = std::nullopt)
{
    const QImage photo = QImage(fixture("models/photo.png")).convertToFormat(QImage::Format_RGB888);
    const RgbView view{photo.constBits(), {photo.width(), photo.height()}, photo.bytesPerLine()};
    const ModelShape& shape = model.shape;
    return preprocess(
        view, model.recipe,
        planInput(view.size, model.recipe, size.value_or(shape.inputSize), shape.patchSize, shape.prefix));
}

} // namespace vitrine::test

/// Verifies that `gap` is at most `limit`, and prints it if not.
#define VERIFY_WITHIN(gap, limit)                                                                                      \
    do {                                                                                                               \
        const double measuredGap = (gap);                                                                              \
        QVERIFY2(measuredGap <= (limit), qPrintable(QString::number(measuredGap)));                                    \
    } while (false)

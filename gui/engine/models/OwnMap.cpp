#include "gui/engine/models/OwnMap.h"

#include "core/checkpoint/formats/NumpyArchive.h"
#include "gui/io/FileNames.h"
#include "gui/scene/Text.h"

#include <cmath>

namespace vitrine {
namespace {

constexpr std::int64_t mostOwnMapValues = 64'000'000;

struct OwnArray {
    SourceFile source;
    Grid grid;
    std::vector<float> values;

    std::size_t bytes() const { return bytesOf(values) + source.bytes.size(); }
};

[[noreturn]] void refuseOwnMap(const QString& file, const QString& cause)
{
    throw makeError(Error::Code::Read, file, cause,
                    "Save one map of rows and columns, over the model's input or the photo, with numpy.save(file, "
                    "map.astype('float32')).");
}

OwnArray readOwnArray(const QString& file)
{
    OwnArray array{SourceFile::withBytes(file)};
    try {
        const StoredTensor tensor = readNumpyFile(toPath(file));
        Dimensions sides = tensor.shape;
        // A batch of one, or one channel, is still one map.
        for (auto one = std::ranges::find(sides, 1); sides.size() > 2 && one != sides.end();
             one = std::ranges::find(sides, 1))
            sides.erase(one);
        if (sides.size() != 2 || tensor.count() == 0 || tensor.count() > mostOwnMapValues || !tensor.isFloat())
            refuseOwnMap(file, QString::fromStdString("The array is " + dimensionsText(tensor.shape) + " of " +
                                                      tensor.type + ", and not one map of up to 64 million floats."));
        array.grid = {int(sides[0]), int(sides[1])};
        array.values.resize(tensor.count());
        tensor.read(0, tensor.count(), array.values.data());
    } catch (const Error& error) { // The reader's own remedies are for a model's weights.
        refuseOwnMap(file, QString::fromStdString(error.cause()));
    }
    if (!std::ranges::all_of(array.values, [](float value) { return std::isfinite(value); }))
        refuseOwnMap(file, "The map has values that are not finite numbers.");
    return array;
}

/// Each of the input's pixels gets the mean of the values in it, or the nearest. `seen` is in the array's cells.
std::vector<float> onPixels(const OwnArray& array, const Region& seen, Size pixels)
{
    const auto span = [](double start, double length, int index, int count, int cells) {
        const int first = std::clamp(
            int(std::floor(start + length * index / count + std::min(0.5, length / count / 2))), 0, cells - 1);
        return std::pair(first,
                         std::clamp(int(std::lround(start + length * (index + 1) / count)) - first, 1, cells - first));
    };
    const auto all = Matrix::Map(array.values.data(), array.grid.rows, array.grid.columns);
    std::vector<float> values;
    for (int y = 0; y < pixels.height; ++y) {
        const auto [top, rows] = span(seen.y, seen.height, y, pixels.height, array.grid.rows);
        for (int x = 0; x < pixels.width; ++x) {
            const auto [left, columns] = span(seen.x, seen.width, x, pixels.width, array.grid.columns);
            values.push_back(all.block(top, left, rows, columns).mean());
        }
    }
    return values;
}

} // namespace

PatchMap ownMapOf(CacheAccess& access, const PlannedRun& run, QString file)
{
    file.replace("{name}", photoStem(run.spec.photo.name));
    const auto array =
        access.compute(cacheKey("own map", file, fileStamp(file)), [&](CacheAccess&) { return readOwnArray(file); });
    const Grid grid = array->grid;
    const InputGeometry& geometry = run.geometry;
    const Size input = geometry.seenPixels();
    const auto kind = std::ranges::min(array->values) < 0 ? PatchMap::Kind::Signed : PatchMap::Kind::Score;

    // Where the photo is as large as the input, the array is taken to be of the input, as other tools make it.
    const bool coversPhoto = Size{grid.columns, grid.rows} == geometry.photo && geometry.photo != geometry.input;
    const int side = (input.width + grid.columns - 1) / grid.columns;
    if (!coversPhoto && geometry.withPatchSize(side).grid() == grid &&
        (input.width % grid.columns == 0 || grid == run.geometryAt(run.shape().layers - 1).grid()))
        return {.grid = grid, .values = array->values, .kind = kind, .patchSize = side};
    if (!coversPhoto && std::abs(double(grid.rows) * input.width / input.height - grid.columns) >= 1)
        refuseOwnMap(file, QString("The map is %1 × %2, which has neither the shape of the input, %3 × %4, nor the "
                                   "size of the photo, %5 × %6.")
                               .arg(grid.columns)
                               .arg(grid.rows)
                               .arg(input.width)
                               .arg(input.height)
                               .arg(geometry.photo.width)
                               .arg(geometry.photo.height));
    return {.grid = {input.height, input.width},
            .values = onPixels(
                *array, coversPhoto ? geometry.seen : Region{0, 0, double(grid.columns), double(grid.rows)}, input),
            .kind = kind,
            .patchSize = 1};
}

} // namespace vitrine

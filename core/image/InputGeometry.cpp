#include "core/image/InputGeometry.h"

#include <algorithm>
#include <cmath>

namespace vitrine {

Size InputGeometry::seenPixels() const
{
    return keepsRemainder ? input : Size{grid().columns * patchSize, grid().rows * patchSize};
}

InputGeometry InputGeometry::withPatchSize(int side) const
{
    if (side == 0 || side == patchSize)
        return *this;
    return {photo, seenPixels(), side, prefix, seen, true};
}

Region InputGeometry::region(Patch patch) const
{
    // Each is a number of patches, and a whole one unless the last is cut short.
    const double columns = double(seenPixels().width) / patchSize;
    const double rows = double(seenPixels().height) / patchSize;
    const double width = seen.width / columns;
    const double height = seen.height / rows;
    const auto kept = [](int index, double count) { return index < count ? std::min(1.0, count - index) : 1; };
    return {seen.x + std::min<double>(patch.column, columns) * width,
            seen.y + std::min<double>(patch.row, rows) * height, width * kept(patch.column, columns),
            height * kept(patch.row, rows)};
}

std::optional<Patch> InputGeometry::patchAt(double x, double y) const
{
    if (x >= seen.x && x < seen.x + seen.width && y >= seen.y && y < seen.y + seen.height)
        return nearestPatch(x, y);
    return std::nullopt;
}

Patch InputGeometry::nearestPatch(double x, double y) const
{
    // fmax also turns a NaN into the first cell.
    const auto cell = [&](double share, int pixels) {
        return int(std::min(std::fmax(share * (double(pixels) / patchSize), 0), patchesIn(pixels) - 1.0));
    };
    return {cell((y - seen.y) / seen.height, seenPixels().height), cell((x - seen.x) / seen.width, seenPixels().width)};
}

} // namespace vitrine

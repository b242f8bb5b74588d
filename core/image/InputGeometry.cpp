#include "core/image/InputGeometry.h"

#include <algorithm>
#include <cmath>

namespace vitrine {

Region InputGeometry::region(Patch patch) const
{
    const double width = seen.width / grid().columns;
    const double height = seen.height / grid().rows;
    return {seen.x + patch.column * width, seen.y + patch.row * height, width, height};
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
    const auto cell = [](double share, int count) { return int(std::min(std::fmax(share * count, 0), count - 1.0)); };
    return {cell((y - seen.y) / seen.height, grid().rows), cell((x - seen.x) / seen.width, grid().columns)};
}

} // namespace vitrine

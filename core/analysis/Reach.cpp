#include "core/analysis/Reach.h"

#include "core/analysis/TokenRow.h"
#include "core/model/Backward.h"

namespace vitrine {

PatchMap reach(const Model& model, const Trace& trace, int layer, int token, const Progress& progress)
{
    const Vector selector = querySelector(trace.geometryAt(layer), token);      // [T]
    const Vector direction = (selector * trace.hidden(layer + 1)).normalized(); // [D]
    const Matrix gradient = pixelGradient(model, trace, layer, selector.transpose() * direction, progress);

    const Size size = trace.geometry().seenPixels();
    PatchMap map{.grid = {size.height, size.width}, .kind = PatchMap::Kind::Reach, .patchSize = 1};
    const Eigen::Index plane = gradient.rows() / 3;
    Patch first{size.height, size.width};
    Patch last{-1, -1};
    for (int index = 0; index < map.grid.count(); ++index) {
        const auto [y, x] = map.grid.patch(index);
        map.values.push_back(std::hypot(gradient(y, x), gradient(plane + y, x), gradient(2 * plane + y, x)));
        if (map.values.back() > 0) {
            first = {std::min(first.row, y), std::min(first.column, x)};
            last = {std::max(last.row, y), std::max(last.column, x)};
        }
    }
    for (int index = 0; index < map.grid.count(); ++index) {
        const auto [y, x] = map.grid.patch(index);
        map.groups.push_back(int(y >= first.row && y <= last.row && x >= first.column && x <= last.column));
    }
    return map;
}

} // namespace vitrine

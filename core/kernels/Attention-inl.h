// Attention weights, compiled once for each instruction set by KernelSet.cpp.
//
// A head's keys fit in the second cache and its products are shallow, so the order of the general product is turned
// round: one tile's rows are finished across all keys, and get their softmax while they are still in the cache.

#if defined(VITRINE_ATTENTION_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef VITRINE_ATTENTION_INL_H
#undef VITRINE_ATTENTION_INL_H
#else
#define VITRINE_ATTENTION_INL_H
#endif

#include "core/kernels/Product-inl.h"
#include "core/kernels/Rowwise-inl.h"

HWY_BEFORE_NAMESPACE();
namespace vitrine::HWY_NAMESPACE {

inline void attend(const AttentionBand& band)
{
    constexpr auto tileSizes = std::make_integer_sequence<int, tileRows * tileVectors>();
    const int wholePanels = band.keys / panelWidth;
    const int spareKeys = band.keys % panelWidth;
    for (int first = 0; first < band.queries; first += tileRows) {
        const int height = std::min(tileRows, band.queries - first);
        const int nextEnd = std::min(band.queries, first + 2 * tileRows);
        Tile tile{band.q.from(first, 0), 1, nullptr, band.depth, {}, {}};
        for (int panel = 0; panel < wholePanels; ++panel) {
            for (int row = first + tileRows; row < nextEnd; ++row)
                for (int column = 0; column < panelWidth; column += floatsPerLine)
                    prefetch(band.weights[row] + panel * panelWidth + column);
            tile.chunk = band.keyPanels[panel];
            tile.to = band.weights.from(first, panel * panelWidth);
            multiplyAnyTile(tile, height, tileVectors, tileSizes);
        }
        if (spareKeys > 0) {
            float edge[tileRows * panelWidth];
            tile.chunk = band.keyPanels[wholePanels];
            tile.to = {edge, panelWidth};
            multiplyAnyTile(tile, height, (spareKeys + lanes - 1) / lanes, tileSizes);
            for (int row = 0; row < height; ++row)
                for (int key = 0; key < spareKeys; ++key)
                    band.weights[first + row][wholePanels * panelWidth + key] = tile.to[row][key];
        }
        for (int row = first; row < first + height; ++row) {
            const SoftmaxTotals totals = softmax(band.weights[row], band.keys, band.scale);
            if (band.totals.data) {
                band.totals[row][0] = totals.largest;
                band.totals[row][1] = totals.reciprocalSum;
            }
        }
    }
}

} // namespace vitrine::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

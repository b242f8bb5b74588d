#include "core/analysis/ColourMap.h"

#include <opencv2/imgproc.hpp>

#include <numeric>

namespace vitrine {
namespace {

template <typename Colour>
ColourTable tabulate(Colour colour)
{
    ColourTable table{};
    for (int i = 0; i < 256; ++i) {
        const cv::Vec3b bgr = colour(i);
        table[i] = 0xFF000000U | std::uint32_t(bgr[2]) << 16 | std::uint32_t(bgr[1]) << 8 | bgr[0];
    }
    return table;
}

template <int Code>
const ColourTable& openCvTable()
{
    static const ColourTable table = [] {
        cv::Mat1b ramp(1, 256);
        std::iota(ramp.begin(), ramp.end(), 0);
        cv::Mat3b colours;
        cv::applyColorMap(ramp, colours, Code);
        return tabulate([&](int i) { return colours(0, i); });
    }();
    return table;
}

const ColourTable& divergingTable()
{
    static const ColourTable table = [] {
        // Blue, green, red. Lightness falls alike on both sides of the middle.
        const std::array<cv::Vec3f, 7> stops{{{112, 54, 12},
                                              {190, 124, 52},
                                              {228, 198, 158},
                                              {247, 247, 247},
                                              {156, 180, 244},
                                              {68, 84, 204},
                                              {34, 8, 112}}};
        return tabulate([&](int i) {
            const float place = float(i) / 255 * 6;
            const int below = std::min(int(place), 5);
            return cv::Vec3b(stops[below] + (stops[below + 1] - stops[below]) * (place - float(below)));
        });
    }();
    return table;
}

} // namespace

const ColourTable& colourTable(ColourMap map)
{
    switch (map) {
    case ColourMap::Inferno: return openCvTable<cv::COLORMAP_INFERNO>();
    case ColourMap::Magma: return openCvTable<cv::COLORMAP_MAGMA>();
    case ColourMap::Viridis: return openCvTable<cv::COLORMAP_VIRIDIS>();
    case ColourMap::Cividis: return openCvTable<cv::COLORMAP_CIVIDIS>();
    case ColourMap::Turbo: return openCvTable<cv::COLORMAP_TURBO>();
    case ColourMap::Diverging: return divergingTable();
    case ColourMap::Grey: break;
    }
    static const ColourTable grey = tabulate([](int i) { return cv::Vec3b::all(i); });
    return grey;
}

} // namespace vitrine

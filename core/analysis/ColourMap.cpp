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

} // namespace

const ColourTable& colourTable(ColourMap map)
{
    switch (map) {
    case ColourMap::Inferno: return openCvTable<cv::COLORMAP_INFERNO>();
    case ColourMap::Magma: return openCvTable<cv::COLORMAP_MAGMA>();
    case ColourMap::Viridis: return openCvTable<cv::COLORMAP_VIRIDIS>();
    case ColourMap::Cividis: return openCvTable<cv::COLORMAP_CIVIDIS>();
    case ColourMap::Turbo: return openCvTable<cv::COLORMAP_TURBO>();
    case ColourMap::Grey: break;
    }
    static const ColourTable grey = tabulate([](int i) { return cv::Vec3b::all(i); });
    return grey;
}

} // namespace vitrine

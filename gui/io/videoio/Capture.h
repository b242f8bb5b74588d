#pragma once

#include "gui/io/videoio/VideoModule.h"

#include <opencv2/core.hpp>

namespace vitrine::videoio {

std::unique_ptr<File> makeFile();

inline DecodedFrame pictureOf(const cv::Mat& rgb)
{
    return {rgb.data, rgb.cols, rgb.rows, std::ptrdiff_t(rgb.step)};
}

} // namespace vitrine::videoio

#include "gui/draw/InputImage.h"

#include "gui/draw/Allocated.h"

#include <algorithm>

namespace vitrine {

QImage imageOfPixels(const Matrix& pixels, const Recipe& recipe)
{
    QImage image = allocated({int(pixels.cols()), int(pixels.rows() / 3), QImage::Format_RGB32});
    for (int y = 0; y < image.height(); ++y) {
        for (int x = 0; x < image.width(); ++x) {
            const auto level = [&](int channel) {
                const float value =
                    pixels(channel * image.height() + y, x) * recipe.deviation[channel] + recipe.mean[channel];
                return qRound(255 * std::clamp(value, 0.0F, 1.0F));
            };
            image.setPixel(x, y, qRgb(level(0), level(1), level(2)));
        }
    }
    return image;
}

} // namespace vitrine

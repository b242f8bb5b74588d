#include "core/image/Preprocess.h"

#include "core/base/Error.h"
#include "core/image/Resample.h"
#include "core/kernels/Operations.h"

#include <algorithm>
#include <cmath>

namespace vitrine {
namespace {

/// The photo's size after the resize, and the crop's corner in it, which is negative where the crop pads.
struct CropPlan {
    Size resized;
    int x = 0;
    int y = 0;
};

Size resizeBox(const Recipe& recipe, Size input)
{
    // timm floors the quotient as it falls. In transformers the share is a ratio of whole sizes, which must come back.
    const double slack = recipe.library == Library::Timm ? 0 : 1e-6;
    return {std::max(1, int(input.width / recipe.cropWidth + slack)),
            std::max(1, int(input.height / recipe.cropHeight + slack))};
}

Size checkedResize(double width, double height)
{
    if (std::max(width, height) > 1 << 30)
        throw Error(Error::Code::Limit, {}, "The photo is too long and thin for this model to resize.", "Crop it.");
    return {std::max(1, int(width)), std::max(1, int(height))};
}

/// One side becomes the box's, and the other is truncated.
Size fitTruncating(Size photo, Size box, Fit fit)
{
    const bool widerThanBox = std::int64_t(photo.width) * box.height > std::int64_t(photo.height) * box.width;
    if (widerThanBox == (fit == Fit::Cover))
        return checkedResize(double(box.height) * photo.width / photo.height, box.height);
    return checkedResize(box.width, double(box.width) * photo.height / photo.width);
}

/// Both sides are divided by one ratio, and rounded half to even.
Size fitRounding(Size photo, Size box, Fit fit)
{
    const double across = double(photo.width) / box.width;
    const double down = double(photo.height) / box.height;
    const double ratio = fit == Fit::Cover ? std::min(across, down) : std::max(across, down);
    return checkedResize(std::nearbyint(photo.width / ratio), std::nearbyint(photo.height / ratio));
}

int cropOffset(int excess, Library library)
{
    if (library == Library::Transformers)
        return int(std::floor(excess / 2.0));
    return excess < 0 ? excess / 2 : int(std::nearbyint(excess / 2.0));
}

CropPlan planCrop(Size photo, const Recipe& recipe, Size input)
{
    if (photo.width < 1 || photo.height < 1)
        throw Error(Error::Code::Photo, {}, "The photo has no pixels.", "Choose another photo.");
    const Size box = resizeBox(recipe, input);
    CropPlan plan{.resized = box};
    if (recipe.fit != Fit::Squash) {
        // timm has a second resizer for borders and oblong boxes.
        const bool rounds = recipe.library == Library::Timm && (recipe.fit == Fit::Contain || box.width != box.height);
        plan.resized = rounds ? fitRounding(photo, box, recipe.fit) : fitTruncating(photo, box, recipe.fit);
    }
    plan.x = cropOffset(plan.resized.width - input.width, recipe.library);
    plan.y = cropOffset(plan.resized.height - input.height, recipe.library);
    return plan;
}

/// Pillow's convert("L"): the luma of ITU-R 601 in 16-bit fixed point, here in all three channels.
RgbImage greyLevels(const RgbView& photo)
{
    RgbImage grey(photo.size);
    for (int y = 0; y < photo.size.height; ++y) {
        for (int x = 0; x < photo.size.width; ++x) {
            const std::uint8_t* rgb = photo.row(y) + 3 * x;
            const int level = (19595 * rgb[0] + 38470 * rgb[1] + 7471 * rgb[2] + 0x8000) >> 16;
            std::fill_n(grey.row(y) + 3 * x, 3, std::uint8_t(level));
        }
    }
    return grey;
}

/// [3 · height, width]: the levels inside `window` of the resized photo, not rounded.
Matrix resampleUnrounded(const RgbView& photo, const CropPlan& plan, Filter filter, PixelWindow window)
{
    const Matrix down = resampleWeights(photo.size.height, plan.resized.height, filter);
    const Matrix across = resampleWeights(photo.size.width, plan.resized.width, filter);
    Matrix lines = Matrix::Zero(3 * window.size.height, photo.size.width);
    for (int y = 0; y < window.size.height; ++y) {
        for (int from = 0; from < photo.size.height; ++from) {
            const float weight = down(window.y + y, from);
            for (int i = 0; weight != 0 && i < 3 * photo.size.width; ++i)
                lines(i % 3 * window.size.height + y, i / 3) += weight * float(photo.row(from)[i]);
        }
    }
    Matrix levels(lines.rows(), window.size.width);
    multiplyByTransposed(lines, across.middleRows(window.x, window.size.width), levels);
    return levels;
}

} // namespace

InputGeometry planInput(Size photo, const Recipe& recipe, Size inputSize, int patchSize, PrefixTokens prefix)
{
    const CropPlan plan = planCrop(photo, recipe, inputSize);
    const auto across = [&](int pixels) { return double(pixels) * photo.width / plan.resized.width; };
    const auto down = [&](int pixels) { return double(pixels) * photo.height / plan.resized.height; };
    InputGeometry geometry{photo, inputSize, patchSize, prefix, {}};
    const Grid grid = geometry.grid();
    geometry.seen = {across(plan.x), down(plan.y), across(grid.columns * patchSize), down(grid.rows * patchSize)};
    return geometry;
}

ModelInput preprocess(const RgbView& photo, const Recipe& recipe, const InputGeometry& geometry)
{
    const Size size = geometry.input;
    const CropPlan plan = planCrop(photo.size, recipe, size);
    PixelWindow window{std::max(plan.x, 0), std::max(plan.y, 0), {}};
    window.size = {std::min(plan.x + size.width, plan.resized.width) - window.x,
                   std::min(plan.y + size.height, plan.resized.height) - window.y};
    const RgbImage grey = recipe.grey ? greyLevels(photo) : RgbImage({1, 1});
    const RgbView source = recipe.grey ? grey.view() : photo;
    const RgbImage kept =
        recipe.keepsFractions ? RgbImage({1, 1}) : resample(source, plan.resized, recipe.filter, window);
    const Matrix unrounded = recipe.keepsFractions ? resampleUnrounded(source, plan, recipe.filter, window) : Matrix();

    ModelInput input{Matrix(3 * size.height, size.width), geometry};
    for (int channel = 0; channel < 3; ++channel) {
        std::array<float, 256> normalised{};
        for (int level = 0; level < 256; ++level)
            normalised[level] = (float(level) / 255 - recipe.mean[channel]) / recipe.deviation[channel];

        auto plane = input.pixels.middleRows(channel * size.height, size.height);
        const double padding = recipe.fit == Fit::Contain ? std::nearbyint(255.0 * recipe.mean[channel]) : 0;
        plane.setConstant(normalised[int(std::clamp(padding, 0.0, 255.0))]);
        if (recipe.keepsFractions) {
            const auto levels = unrounded.middleRows(channel * window.size.height, window.size.height).array();
            plane.block(window.y - plan.y, window.x - plan.x, window.size.height, window.size.width) =
                (levels / 255 - recipe.mean[channel]) / recipe.deviation[channel];
            continue;
        }
        for (int y = 0; y < window.size.height; ++y) {
            const std::uint8_t* levels = kept.view().row(y) + channel;
            float* values = &plane(window.y - plan.y + y, window.x - plan.x);
            for (int x = 0; x < window.size.width; ++x)
                values[x] = normalised[levels[3 * x]];
        }
    }
    return input;
}

} // namespace vitrine

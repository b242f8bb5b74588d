#include "core/analysis/Distortion.h"

#include "core/base/Error.h"
#include "core/model/Backward.h"

#include <opencv2/imgproc.hpp>

#include <cmath>

namespace vitrine {
namespace {

/// The gradient of the cross-entropy with respect to the logits, up to a positive factor.
Vector lossSlopes(const Vector& logits, Scoring scoring)
{
    // A sure answer's slopes would round to 0 if they were taken as the scores less the label.
    if (scoring == Scoring::Sigmoid)
        return -logits.array().sign() / (1 + logits.array().abs().exp());
    Eigen::Index top = 0;
    logits.maxCoeff(&top);
    Vector slopes = logits;
    slopes[top] = logits.minCoeff();
    slopes = (slopes.array() - slopes.maxCoeff()).exp();
    slopes[top] = 0;
    slopes[top] = -slopes.sum();
    return slopes;
}

/// [3 * H, W]
Matrix adversarialSigns(const Model& model, const ModelInput& input, const Progress& progress)
{
    if (model.shape.classes == 0 || model.shape.scoring == Scoring::Raw)
        throw Error(Error::Code::Usage, "Adversarial step",
                    "It works against an answer, and this model chooses no class.",
                    "Choose a classifier, or teach this model classes.");
    const Trace trace(model, input, {.keepForBackward = true}, progress);
    const Vector dFeatures =
        model.readout.featureGradient(trace.output().features, lossSlopes(trace.output().logits, model.shape.scoring));
    const Matrix dTokens = model.readout.tokenGradient(trace.hidden(trace.layers()), dFeatures);
    return pixelGradient(model, trace, trace.layers() - 1, dTokens, progress).array().sign();
}

/// Adds `levels` of 255 times `steps` [3 * H, W], and keeps each pixel between black and white.
ModelInput withLevelsAdded(ModelInput input, const Recipe& recipe, double levels, const Matrix& steps)
{
    const int height = input.geometry.input.height;
    for (int plane = 0; plane < 3 && levels > 0; ++plane) {
        const float mean = recipe.mean[plane];
        const float deviation = recipe.deviation[plane];
        auto pixels = input.pixels.middleRows(plane * height, height);
        pixels += steps.middleRows(plane * height, height) * (float(levels / 255) / deviation);
        pixels = pixels.cwiseMax(-mean / deviation).cwiseMin((1 - mean) / deviation);
    }
    return input;
}

/// OpenCV 5 keeps its own such function in a module that the core does not link.
cv::Matx23d clockwiseTurn(cv::Point2d middle, double degrees)
{
    const double cosine = std::cos(degrees * CV_PI / 180);
    const double sine = std::sin(degrees * CV_PI / 180);
    return {cosine, -sine,  (1 - cosine) * middle.x + sine * middle.y,
            sine,   cosine, (1 - cosine) * middle.y - sine * middle.x};
}

void moveAndBlur(ModelInput& input, const Distortions& distortions)
{
    const cv::Size size(input.geometry.input.width, input.geometry.input.height);
    const cv::Point2f middle(float(size.width - 1) / 2, float(size.height - 1) / 2);
    for (int index = 0; index < 3; ++index) {
        cv::Mat plane(size, CV_32F, input.pixels.row(index * size.height).data());
        if (const double pixels = distortions[Distortion::Shift]; pixels != 0)
            cv::warpAffine(plane.clone(), plane, cv::Matx23d(1, 0, pixels, 0, 1, 0), size);
        if (const double degrees = distortions[Distortion::Rotate]; degrees != 0)
            cv::warpAffine(plane.clone(), plane, clockwiseTurn(middle, degrees), size);
        if (const double deviation = distortions[Distortion::Blur]; deviation > 0)
            cv::GaussianBlur(plane.clone(), plane, {}, deviation, deviation, cv::BORDER_REFLECT);
    }
}

/// [3 * H, W]. A model of grey levels gets the same in every plane.
Matrix fixedNoise(Size size, int channels)
{
    Matrix noise(channels * size.height, size.width);
    cv::RNG(1).fill(cv::Mat(int(noise.rows()), size.width, CV_32F, noise.data()), cv::RNG::NORMAL, 0, 1);
    return noise.replicate(3 / channels, 1);
}

} // namespace

ModelInput distort(const Model& model, ModelInput input, const Distortions& distortions, const Progress& progress)
{
    moveAndBlur(input, distortions);
    if (const double levels = distortions[Distortion::Noise]; levels > 0)
        input = withLevelsAdded(input, model.recipe, levels, fixedNoise(input.geometry.input, model.shape.channels));
    if (const double levels = distortions[Distortion::Adversarial]; levels > 0)
        input = withLevelsAdded(input, model.recipe, levels, adversarialSigns(model, input, progress));
    return input;
}

std::function<ModelInput(double)> distorterOf(const Model& model, const ModelInput& input, Distortions others,
                                              Distortion kind, const Progress& progress)
{
    if (kind != Distortion::Adversarial)
        return [=, &model](double strength) mutable {
            others[kind] = strength;
            return distort(model, input, others, progress);
        };
    others[kind] = 0;
    const ModelInput before = distort(model, input, others, progress);
    return [=, &model, signs = adversarialSigns(model, before, progress)](double strength) {
        return withLevelsAdded(before, model.recipe, strength, signs);
    };
}

} // namespace vitrine

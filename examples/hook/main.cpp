#include <core/checkpoint/Checkpoint.h>
#include <core/model/Forward.h>

#include <QImage>

#include <cstdio>
#include <stdexcept>

/// Prints how long the class token is as it leaves each block.
struct ClassTokenLength : vitrine::Hooks {
    void blockOutput(int layer, vitrine::MatrixRef tokens) override // [T, D], and yours to change
    {
        std::printf("layer %d: %.2f\n", layer + 1, tokens.row(0).norm());
    }
};

int main(int argc, char** argv)
try {
    const QImage image = QImage(argc == 3 ? argv[2] : "").convertToFormat(QImage::Format_RGB888);
    if (image.isNull())
        throw std::runtime_error("Usage: hook MODEL_FOLDER PHOTO");
    const vitrine::RgbView photo{image.constBits(), {image.width(), image.height()}, image.bytesPerLine()};
    const vitrine::Model model = vitrine::loadModel(argv[1]);
    const vitrine::ModelShape& shape = model.shape;
    const auto geometry = planInput(photo.size, model.recipe, shape.inputSize, shape.patchSize, shape.prefix);

    ClassTokenLength hook;
    forward(model, preprocess(photo, model.recipe, geometry), {&hook});
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}

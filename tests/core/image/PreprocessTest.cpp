#include "core/base/Parallel.h"
#include "core/checkpoint/families/Recipes.h"
#include "core/image/Resample.h"
#include "tests/core/checkpoint/Expected.h"

#include <QJsonDocument>
#include <QJsonObject>
#include <QTemporaryDir>

using namespace vitrine;
using namespace vitrine::test;

namespace {

/// The image that make_pixels.py gave to the reference libraries.
RgbImage noiseImage(Size size)
{
    RgbImage image(size);
    for (std::uint32_t y = 0; y < std::uint32_t(size.height); ++y) {
        for (std::uint32_t x = 0; x < std::uint32_t(size.width); ++x) {
            for (std::uint32_t channel = 0; channel < 3; ++channel) {
                const std::uint32_t mixed = (x * 7919 + y * 104729 + channel * 1299709 + x * y) * 2654435761U;
                const std::uint32_t block = (x * 5 / size.width + y * 4 / size.height + channel) % 4;
                image.row(int(y))[3 * x + channel] = block == 0 ? 0 : block == 1 ? 255 : mixed >> 24;
            }
        }
    }
    return image;
}

Size parsedSize(const QString& text)
{
    return {text.section('x', 0, 0).toInt(), text.section('x', 1).toInt()};
}

Matrix levelsOf(const RgbImage& image)
{
    const RgbView view = image.view();
    Matrix levels(view.size.height, 3 * view.size.width);
    std::copy_n(view.data, levels.size(), levels.data());
    return levels;
}

QRectF rectOf(Region region)
{
    return {region.x, region.y, region.width, region.height};
}

void addRowForEachTensor(const char* file)
{
    for (const auto& entry : readSafetensors(CheckpointFile(modelFixture(file)))) {
        if (!entry.first.starts_with("weights"))
            QTest::newRow(entry.first.c_str()) << QString::fromStdString(entry.first).split(' ');
    }
}

/// DINOv2's: the short side goes to 256, and 224 x 224 are kept.
constexpr Recipe croppingRecipe{{224, 224}, {0, 0, 0}, {1, 1, 1}, Filter::Bicubic, Fit::Cover, 0.875, 0.875};

} // namespace

class PreprocessTest : public QObject {
    Q_OBJECT

private slots:
    void resizesAsPillowDoes_data()
    {
        QTest::addColumn<QStringList>("words");
        addRowForEachTensor("pixels/resized.safetensors");
    }

    void resizesAsPillowDoes()
    {
        QFETCH(QStringList, words);
        const RgbImage photo = noiseImage(parsedSize(words[0]));
        const Size size = parsedSize(words[1]);
        const auto filter = Filter(words[2].toInt());
        const Matrix pillow = Expected(modelFixture("pixels/resized.safetensors")).matrix(QTest::currentDataTag());
        QCOMPARE(largestGap(levelsOf(resample(photo.view(), size, filter, {0, 0, size})), pillow), 0.0F);

        const PixelWindow window{size.width / 2, size.height / 3, {size.width / 3, size.height / 2}};
        const Matrix part = pillow.block(window.y, 3 * window.x, window.size.height, 3 * window.size.width);
        QCOMPARE(largestGap(levelsOf(resample(photo.view(), size, filter, window)), part), 0.0F);
    }

    void weightsArePillows()
    {
        const Expected pillow(modelFixture("pixels/resized.safetensors"));
        VERIFY_WITHIN(largestGap(resampleWeights(14, 5, Filter::Bicubic), pillow.matrix("weights 14 5")), 1e-7);
        VERIFY_WITHIN(largestGap(resampleWeights(4, 9, Filter::Bicubic), pillow.matrix("weights 4 9")), 1e-7);
    }

    void preprocessesAsTheLibraryDoes_data()
    {
        QTest::addColumn<QStringList>("words");
        addRowForEachTensor("pixels/preprocessed.safetensors");
    }

    void preprocessesAsTheLibraryDoes()
    {
        QFETCH(QStringList, words);
        QFile recipes(fixture("models/pixels/recipes.json"));
        QVERIFY(recipes.open(QIODevice::ReadOnly));
        const QJsonObject settings = QJsonDocument::fromJson(recipes.readAll())[words[0]].toObject();
        const QTemporaryDir folder;
        QFile file(folder.filePath("preprocessor_config.json"));
        QVERIFY(file.open(QIODevice::WriteOnly) && file.write(QJsonDocument(settings).toJson()) > 0 && file.flush());
        const Recipe recipe =
            settings.contains("input_size")
                ? timmRecipe(Config::read(file.fileName().toStdU16String()), false)
                : transformersRecipe(readProcessor({folder.filePath("preprocessor_config.json").toStdU16String()}),
                                     "vit", {224, 224});

        const Size size = parsedSize(words[1]);
        const ModelInput input =
            preprocess(noiseImage(size).view(), recipe, planInput(size, recipe, recipe.inputSize, 4, {}));
        const Matrix theirs = Expected(modelFixture("pixels/preprocessed.safetensors")).matrix(QTest::currentDataTag());
        // Exact, except that a recipe without rescaling reaches its values in another order.
        const double limit = settings.contains("do_rescale") ? 2e-7 * theirs.maxCoeff() : 0;
        VERIFY_WITHIN(largestGap(input.pixels, theirs), limit);
    }

    void threadsDoNotChangeThePixels()
    {
        const RgbImage photo = noiseImage({640, 480});
        const InputGeometry geometry = planInput({640, 480}, croppingRecipe, {224, 224}, 14, {});
        const int usual = threadCount();
        setThreadCount(1);
        const Matrix alone = preprocess(photo.view(), croppingRecipe, geometry).pixels;
        setThreadCount(5);
        const Matrix together = preprocess(photo.view(), croppingRecipe, geometry).pixels;
        setThreadCount(usual);
        QCOMPARE(largestGap(alone, together), 0.0F);
    }

    void aCropNeitherDistortsNorPads()
    {
        for (const Library library : {Library::Transformers, Library::Timm}) {
            Recipe recipe = croppingRecipe;
            recipe.library = library;
            for (const Size photo : {Size{640, 480}, {480, 640}, {5000, 20}, {1, 1}}) {
                for (const Size input : {Size{224, 224}, {448, 280}, {140, 518}}) {
                    const Region seen = planInput(photo, recipe, input, 14, {}).seen;
                    QVERIFY(QRectF(0, 0, photo.width, photo.height).contains(rectOf(seen)));
                    VERIFY_WITHIN(std::abs(seen.width / seen.height * input.height / input.width - 1), 0.005);
                    VERIFY_WITHIN(std::abs(std::max(seen.width / photo.width, seen.height / photo.height) - 0.875),
                                  1e-9);
                }
            }
        }
    }

    void mapsBetweenPhotoAndPatches()
    {
        // 1024 x 512 is halved, so the crop starts at (144, 16) and a patch covers 28 photo pixels.
        const InputGeometry geometry = planInput({1024, 512}, croppingRecipe, {224, 224}, 14, {.registers = 4});
        QCOMPARE(rectOf(geometry.seen), QRectF(288, 32, 448, 448));
        QCOMPARE(rectOf(geometry.region({1, 2})), QRectF(344, 60, 28, 28));
        QCOMPARE(geometry.token({1, 2}), 5 + 16 + 2);
        QCOMPARE(geometry.patchAt(344, 87.9), std::optional(Patch{1, 2}));
        QVERIFY(!geometry.patchAt(287.9, 100) && !geometry.patchAt(736, 100) && !geometry.patchAt(400, 480));
        QCOMPARE(geometry.nearestPatch(-1e30, 1e30), (Patch{15, 0}));
    }

    void sparePixelsAreNotSeen()
    {
        const Recipe squashing{{30, 30}, {0, 0, 0}, {1, 1, 1}};
        QCOMPARE(rectOf(planInput({300, 60}, squashing, {30, 30}, 14, {}).seen), QRectF(0, 0, 280, 56));
    }

    void aBrightPatchLandsWhereTheGeometrySays()
    {
        const InputGeometry geometry = planInput({1024, 512}, croppingRecipe, {224, 224}, 14, {});
        RgbImage photo(geometry.photo);
        const Region lit = geometry.region({3, 11});
        for (int y = int(lit.y); y < lit.y + lit.height; ++y)
            std::fill_n(photo.row(y) + 3 * int(lit.x), 3 * int(lit.width), 255);
        const Matrix red = preprocess(photo.view(), croppingRecipe, geometry).pixels.topRows(224);
        QVERIFY(red.block(3 * 14, 11 * 14, 14, 14).sum() > 0.97 * red.sum());
    }

    void refusesImpossiblePhotos()
    {
        VERIFY_REFUSED(planInput({0, 10}, croppingRecipe, {224, 224}, 14, {}), "no pixels");
        VERIFY_REFUSED(planInput({100'000'000, 1}, croppingRecipe, {224, 224}, 14, {}), "too long and thin");
    }
};

VITRINE_TEST(PreprocessTest)
#include "PreprocessTest.moc"

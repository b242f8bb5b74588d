#include "core/analysis/Attention.h"
#include "core/analysis/Distortion.h"
#include "core/analysis/Explanation.h"
#include "core/analysis/Faithfulness.h"
#include "core/analysis/HeadStatistics.h"
#include "core/analysis/Reach.h"
#include "core/analysis/Votes.h"
#include "core/base/Parallel.h"
#include "core/checkpoint/Checkpoint.h"
#include "core/model/Backward.h"
#include "core/model/Fingerprint.h"
#include "tests/core/checkpoint/Expected.h"

using namespace vitrine;
using namespace vitrine::test;

class StagesTest : public QObject {
    Q_OBJECT

    static constexpr int explained = 3;

    static std::filesystem::path stagesFixture(const QString& name)
    {
        return fixture("stages/" + name).toStdU16String();
    }
    static Expected expectedOf(const QString& name)
    {
        return Expected(stagesFixture("expected/" + name + ".safetensors"));
    }

    /// torchvision's are bare weights.
    static Model modelNamed(const QString& name)
    {
        return name.startsWith("torchvision")
                   ? loadModel(stagesFixture(name + ".safetensors"), {.normalisation = imageNetNormalisation})
                   : loadModel(stagesFixture(name));
    }

    static ModelInput inputOf(const Model& model, const Matrix& pixels)
    {
        const Size size{int(pixels.cols()), int(pixels.rows() / 3)};
        return {pixels, model.shape.planInput(size, {}, size)};
    }

    static float relativeGap(const ConstMatrixRef& ours, const Matrix& theirs)
    {
        return largestGap(ours, theirs) / theirs.cwiseAbs().maxCoeff();
    }
    static Matrix gridOf(const PatchMap& map)
    {
        return Matrix::Map(map.values.data(), map.grid.rows, map.grid.columns);
    }

    static Matrix logitGradient(const Model& model, const Trace& trace)
    {
        return pixelGradient(model, trace, trace.layers() - 1,
                             model.readout.gradient(trace.hidden(trace.layers()), explained));
    }

private slots:
    void agreesWithItsLibrary_data()
    {
        QTest::addColumn<QString>("name");
        QTest::addColumn<bool>("isOdd");
        for (const char* name : {"swin", "timm-swin", "torchvision-swin", "resnet", "resnet-early-strides",
                                 "timm-resnet", "torchvision-resnet"})
            for (const bool isOdd : {false, true})
                QTest::addRow("%s%s", name, isOdd ? ", odd" : "") << name << isOdd;
    }

    void agreesWithItsLibrary()
    {
        QFETCH(QString, name);
        QFETCH(bool, isOdd);
        const Model model = modelNamed(name);
        // Only transformers' files name their classes, and nothing else is left to warn of.
        QCOMPARE(model.warnings.size(), name.startsWith('t') ? 1U : 0U);
        const Expected expected = expectedOf(name);
        const auto theirs = [&](const std::string& key, const std::vector<int>& indices = {}) {
            return expected.matrix((isOdd ? "odd." : "") + key, indices);
        };
        if (!isOdd && !name.startsWith("torchvision"))
            VERIFY_WITHIN(largestGap(fixtureInput(model).pixels, theirs("pixel_values")), 1e-6);

        const Trace trace(model, inputOf(model, theirs("pixel_values")));
        QVERIFY(expected.has("hidden." + std::to_string(trace.layers())) &&
                !expected.has("hidden." + std::to_string(trace.layers() + 1)));
        for (int index = 0; index <= trace.layers(); ++index)
            VERIFY_WITHIN(relativeGap(trace.hidden(index), theirs("hidden." + std::to_string(index))), 1e-4);
        for (int layer = 0; layer < trace.layers(); ++layer) {
            for (int head = 0; head < model.shape.stageOf(layer).heads; ++head) {
                float gap = 1;
                trace.withAttention({layer, head}, [&](const ConstMatrixRef& ours) {
                    gap = largestGap(ours, theirs("attention." + std::to_string(layer), {head}));
                });
                VERIFY_WITHIN(gap, 1e-4);
            }
        }
        VERIFY_WITHIN(largestGap(trace.output().logits, theirs("logits")), 2e-4);
        VERIFY_WITHIN(largestGap(predict(model, trace.input()).logits, theirs("logits")), 2e-4);

        VERIFY_WITHIN(relativeGap(logitGradient(model, trace), theirs("gradient")), 1e-4);
        VERIFY_WITHIN(relativeGap(gridOf(reach(model, trace, 1, 7)), theirs("reach")), 1e-4);
        if (!model.shape.hasAttention())
            VERIFY_WITHIN(
                largestGap(gridOf(gradCam(backward(model, trace, explained), trace.geometry())), theirs("gradcam")),
                1e-5);
        const PatchMap votes = votesOfPlaces(model, trace, explained);
        VERIFY_WITHIN(std::abs(gridOf(votes).sum() - theirs("logits")(0, explained)), 2e-4);
    }

    void swinsMapsAgreeWithWholeMatrices()
    {
        const Model model = modelNamed("swin");
        const Expected expected = expectedOf("swin");
        const Trace trace(model, inputOf(model, expected.matrix("pixel_values")));
        VERIFY_WITHIN(relativeGap(gridOf(rollout(trace, meanOfPatches, {.lastLayer = 5})), expected.matrix("rollout")),
                      1e-4);
        VERIFY_WITHIN(relativeGap(gridOf(relevance(backward(model, trace, explained), trace.geometry(), meanOfPatches)),
                                  expected.matrix("relevance")),
                      1e-4);
        VERIFY_WITHIN(
            relativeGap(Matrix(gridOf(votesOfPlaces(model, trace, explained)).reshaped<Eigen::RowMajor>(1, 9)),
                        expected.matrix("votes")),
            1e-4);

        const HeadId shifted{3, 1};
        const Matrix dense = expected.matrix("dense");
        const Grid grid{6, 6};
        double distance = 0;
        for (int token = 0; token < grid.count(); ++token) {
            const PatchMap row = headMap(trace, shifted, token);
            VERIFY_WITHIN(largestGap(Vector::Map(row.values.data(), grid.count()), dense.row(token)), 1e-4);
            VERIFY_WITHIN(largestGap(trace.attentionColumn(shifted, token), dense.col(token).transpose()), 1e-4);
            for (int key = 0; key < grid.count(); ++key) {
                QCOMPARE(row.groups[key] == row.groups[token], dense(token, key) > 1e-30);
                distance += dense(token, key) * 8 * std::hypot(key / 6 - token / 6, key % 6 - token % 6) / grid.count();
            }
        }
        VERIFY_WITHIN(std::abs(headStatistics(trace, shifted.layer)[shifted.head].distance - distance), 1e-3);
    }

    void aVitsPixelGradientAgreesWithAutograd()
    {
        const Expected expected = expectedOf("vit-gradients");
        for (const char* name : {"vit", "timm-clip", "timm-dinov3", "timm-hybrid-resnet"}) {
            const Model model = loadModel(modelFixture(name));
            for (const bool keeps : {false, true})
                VERIFY_WITHIN(
                    relativeGap(logitGradient(model, Trace(model, fixtureInput(model), {.keepForBackward = keeps})),
                                expected.matrix(name)),
                    2e-4);
        }
    }

    void anAdversarialStepFollowsTheLossGradient()
    {
        for (const char* name : {"swin", "resnet"}) {
            const Model model = modelNamed(name);
            const Expected expected = expectedOf(name);
            const ModelInput input = inputOf(model, expected.matrix("pixel_values"));
            const Matrix slopes = expected.matrix("loss_gradient");
            const Matrix stepped = distort(model, input, {{0, 0, 0, 0, 2}}).pixels;
            VERIFY_WITHIN(largestGap(distorterOf(model, input, {}, Distortion::Adversarial)(2).pixels, stepped), 0);
            const float least = 1e-4F * slopes.cwiseAbs().maxCoeff();
            for (int i = 0; i < slopes.size(); ++i) {
                const int plane = int(3 * i / slopes.size());
                const auto level = [&](const Matrix& pixels) {
                    return 255 * (pixels(i) * model.recipe.deviation[plane] + model.recipe.mean[plane]);
                };
                if (std::abs(slopes(i)) > least)
                    VERIFY_WITHIN(
                        std::abs(level(stepped) -
                                 std::clamp(level(input.pixels) + std::copysign(2.0F, slopes(i)), 0.0F, 255.0F)),
                        1e-3);
            }
        }
    }

    void distortionsDoWhatTheirUnitsSay()
    {
        const Model model = modelNamed("swin");
        constexpr int side = 41;
        ModelInput dot = inputOf(model, Matrix::Zero(3 * side, side));
        dot.pixels(10, 20) = 1;
        const auto after = [&](const Distortions& distortions) { return distort(model, dot, distortions).pixels; };
        QCOMPARE(after({{7}})(10, 27), 1.0F);
        QCOMPARE(after({{0, 90}})(20, 30), 1.0F);
        const Matrix blurred = after({{0, 0, 2}});
        VERIFY_WITHIN(std::abs(blurred.sum() - 1) + std::abs(blurred(10, 22) / blurred(10, 20) - std::exp(-0.5)), 1e-4);
        const Matrix noise = (after({{0, 0, 0, 10}}) - dot.pixels).topRows(side) * 255 * model.recipe.deviation[0];
        VERIFY_WITHIN(std::abs(noise.norm() / side - 10) + std::abs(noise.mean()), 1);
        VERIFY_WITHIN(largestGap(after({}), dot.pixels), 0);
        const Model backbone = loadModel(modelFixture("vit-backbone"));
        VERIFY_REFUSED(distort(backbone, fixtureInput(backbone), {{0, 0, 0, 0, 1}}), "chooses no class");
    }

    void gradientsFollowExperiments()
    {
        const Model model = modelNamed("swin");
        const ModelInput input = inputOf(model, expectedOf("swin").matrix("odd.pixel_values"));
        const TraceOptions options{
            .experiments = {
                .noPositions = true, .skippedLayers = {2}, .mutedHeads = {{4, 3}}, .mutedUnits = {{5, 40}}}};
        const Matrix slopes = logitGradient(model, Trace(model, input, options));
        const auto logitAt = [&](float step) {
            return Trace(model, {input.pixels + step * slopes.normalized(), input.geometry}, options)
                .output()
                .logits[explained];
        };
        VERIFY_WITHIN(std::abs((logitAt(0.01F) - logitAt(-0.01F)) / 0.02 / slopes.norm() - 1), 0.01);

        // Layer 2 opens a stage, so its patches merge even where it is skipped.
        const std::vector<float> swept = logitsSkipping(model, Trace(model, input), 2);
        VERIFY_WITHIN(largestGap(Vector::Map(swept.data(), 10),
                                 Trace(model, input, {.experiments = {.skippedLayers = {2}}}).output().logits),
                      1e-6);
        VERIFY_REFUSED(Trace(model, input, {.experiments = {.mutedHeads = {{0, 1}}}}), "from 1 to 1");
        VERIFY_REFUSED(encode(model, embed(model, input), {}, 0, 1), "needs the grid");
        VERIFY_REFUSED(Trace(modelNamed("resnet"), input, {.experiments = {.noPositions = true}}), "A ResNet has no");
    }

    void everySizeRunsAlikeOnAnyThreads()
    {
        const int threads = threadCount();
        for (const char* name : {"swin", "timm-swin", "torchvision-swin", "timm-resnet"}) {
            const Model model = modelNamed(name);
            for (const Size size : {Size{4, 4}, {8, 100}, {28, 12}, {132, 140}}) {
                ModelInput input = fixtureInput(model, size);
                input.geometry = model.shape.planInput(input.geometry.photo, model.recipe, size);
                const TraceOptions options{.experiments = {.masked = {{0, 0}}, .shuffleSeed = 1}};
                setThreadCount(1);
                const Matrix alone = logitGradient(model, Trace(model, input, options));
                setThreadCount(3);
                VERIFY_WITHIN(largestGap(logitGradient(model, Trace(model, input, options)), alone), 0);
            }
        }
        setThreadCount(threads);
    }

    void aLayersPatchesCoverWhatTheModelSaw()
    {
        const Model model = modelNamed("timm-resnet");
        const InputGeometry tiles = model.shape.planInput({300, 200}, model.recipe, {51, 37});
        for (int layer = -1; layer < model.shape.layers; ++layer) {
            const InputGeometry geometry = model.shape.geometryAt(tiles, layer);
            double area = 0;
            for (int index = 0; index < geometry.grid().count(); ++index) {
                const Region region = geometry.region(geometry.grid().patch(index));
                area += region.width * region.height;
                QVERIFY(geometry.patchAt(region.x + region.width / 2, region.y + region.height / 2) ==
                        geometry.grid().patch(index));
            }
            QCOMPARE(area, tiles.seen.width * tiles.seen.height);
        }
    }

    void fingerprintsCoverTheNewWeights()
    {
        Model swin = modelNamed("swin");
        const std::string before = backboneFingerprint(swin);
        swin.blocks[1].positionBias(0, 0) += 1;
        const std::string biased = backboneFingerprint(swin);
        swin.blocks[2].merging->norm.gain[0] += 1;
        QVERIFY(before != biased && biased != backboneFingerprint(swin));
        QVERIFY(backboneFingerprint(modelNamed("resnet")) != backboneFingerprint(modelNamed("resnet-early-strides")));
    }
};

VITRINE_TEST(StagesTest)
#include "StagesTest.moc"

#include "core/training/Trainer.h"
#include "core/model/Forward.h"
#include "core/training/Loss.h"
#include "core/training/ModelFiles.h"
#include "core/training/NamedTensors.h"
#include "core/training/NewModel.h"
#include "core/training/Parameters.h"
#include "core/training/TrainingPhoto.h"
#include "tests/core/checkpoint/Expected.h"
#include "tests/core/checkpoint/ScratchModel.h"

#include <QScopeGuard>

using namespace vitrine;
using namespace vitrine::test;

/// The formulas are those of tests/fixtures/training/make_training.py.
class TrainerTest : public QObject {
    Q_OBJECT

    static Matrix waves(int seed, int rows, int columns)
    {
        Matrix values(rows, columns);
        for (Eigen::Index i = 0; i < values.size(); ++i)
            values.data()[i] = float(std::sin(0.001 * (seed + 1) * double(i) * double(i) + seed));
        return values;
    }

    static Library libraryOf(const QString& name) { return formatOf(modelFixture(name), {}).library; }

    /// At the size of its positions, unless a grid is given.
    static Model withNewHead(const QString& name, std::optional<Grid> other = std::nullopt)
    {
        const Model base = loadModel(modelFixture(name));
        const Grid grid = other.value_or(base.embedding.trainedGrid);
        const Size size{grid.columns * base.shape.patchSize, grid.rows * base.shape.patchSize};
        Model model = forFineTuning(base, libraryOf(name), size, {"one", "two, \"2\"", "три"});
        const int features = model.readout.featureCount(model.shape.width);
        model.readout.head = Linear(Matrix(0.2F * waves(100, 3, features)), Vector::Zero(3));
        return model;
    }

    static Batch wavesBatch(const ModelShape& shape, int first, int count)
    {
        Batch batch;
        for (int i = 0; i < count; ++i)
            batch.labels.push_back(i % 3);
        batch.photo = [=](int i) {
            const Size size = shape.inputSize;
            return ModelInput{waves(first + i, 3 * size.height, size.width),
                              {size, size, shape.patchSize, shape.prefix}};
        };
        return batch;
    }

    static std::vector<float> weightsOf(const Model& model)
    {
        std::vector<float> all;
        writeParameters(model, [&](std::span<const float> part) { all.insert(all.end(), part.begin(), part.end()); });
        return all;
    }

    /// Both have the same names and shapes, and each tensor is within allowed(name, theirs).
    static void compareTensors(const Model& ours, Library library, const QString& file,
                               const std::function<float(const std::string&, const Matrix&)>& allowed)
    {
        const std::filesystem::path path = fixture("training/" + file + ".safetensors").toStdU16String();
        const Expected expected(path);
        const std::vector<NamedTensor> tensors = namedTensors(ours, library);
        QCOMPARE(tensors.size() + 1, readSafetensors(CheckpointFile(path)).size());
        for (const auto& [name, shape, values] : tensors) {
            QVERIFY2(expected.has(name) && std::ranges::equal(shape, expected.shape(name)), name.c_str());
            const Matrix theirs = expected.matrix(name);
            const Matrix mine = values();
            const float gap = largestGap(Eigen::Map<const Matrix>(mine.data(), theirs.rows(), theirs.cols()), theirs);
            QVERIFY2(gap <= allowed(name, theirs), qPrintable(QString("%1: %2").arg(name.c_str()).arg(gap)));
        }
    }

    static Matrix lossesOf(const QString& file)
    {
        return Expected(fixture("training/" + file + ".safetensors").toStdU16String()).matrix("losses");
    }

    static void addFamilies()
    {
        QTest::addColumn<QString>("name");
        for (const QFileInfo& file : QDir(fixture("training/gradients")).entryInfoList(QDir::Files))
            QTest::newRow(qPrintable(file.baseName())) << file.baseName();
    }

private slots:
    void everyGradientIsAutograds_data() { addFamilies(); }
    void everyGradientIsAutograds()
    {
        QFETCH(QString, name);
        const Model model = withNewHead(name);
        const Batch batch = wavesBatch(model.shape, 0, 4);
        const std::vector photos{batch.photo(0), batch.photo(1), batch.photo(2), batch.photo(3)};
        Model gradient = zerosLike(model);
        BatchValues values(model.shape, photos[0].geometry.tokenCount(), 3);
        double loss = 0;
        for (const auto& [first, count] : {std::pair(0, 3), std::pair(3, 1)})
            loss += addLossGradient(model, std::span(photos).subspan(first, count),
                                    std::span(batch.labels).subspan(first, count), 0.25F, values, gradient);
        VERIFY_WITHIN(std::abs(loss - lossesOf("gradients/" + name)(0, 0)), 1e-5);

        compareTensors(gradient, libraryOf(name), "gradients/" + name, [](const std::string&, const Matrix& theirs) {
            return 1e-4F * theirs.cwiseAbs().maxCoeff() + 1e-6F;
        });
    }

    void optimizersArePyTorchs()
    {
        for (const auto& [kind, file, rate] :
             {std::tuple(OptimizerKind::Sgd, "sgd", 0.001), std::tuple(OptimizerKind::AdamW, "adamw", 0.0003)}) {
            std::map<std::string, Matrix> before;
            const Model start = withNewHead("vit-backbone");
            for (const NamedTensor& tensor : namedTensors(start, Library::Transformers))
                before[tensor.name] = tensor.values();

            Trainer trainer(withNewHead("vit-backbone"), kind, 40);
            const Matrix losses = lossesOf(file);
            for (int step = 0; step < 20; ++step) {
                const auto loss = trainer.step(wavesBatch(start.shape, step % 2, 40), step,
                                               rate * rateShare(Schedule::Cosine, step, 20));
                VERIFY_WITHIN(std::abs(loss.value_or(0) - losses(0, step)), 1e-5);
            }
            // A thousandth of how far PyTorch moved the tensor, and a few roundings.
            compareTensors(trainer.model(), Library::Transformers, file,
                           [&](const std::string& name, const Matrix& theirs) {
                               const Eigen::Map<const Matrix> was(before[name].data(), theirs.rows(), theirs.cols());
                               return 1e-3F * largestGap(was, theirs) + 1e-6F * theirs.cwiseAbs().maxCoeff();
                           });
        }
    }

    void threadsChangeNoWeight()
    {
        const auto restore = qScopeGuard([threads = threadCount()] { setThreadCount(threads); });
        // Passes run side by side in the first model, and share their products in the second.
        for (const SmallVit sizes : {SmallVit{4, 24, 2, 3, 40}, SmallVit{4, 400, 2, 5, 500}}) {
            const ModelShape shape = smallVitShape(sizes, {16, 16}, 3);
            std::vector<float> first;
            for (const int threads : {1, 2, 5}) {
                setThreadCount(threads);
                const int photos = sizes.width < 100 ? 300 : 7;
                Trainer trainer(randomVit(shape, {"a", "b", "c"}, 7), OptimizerKind::AdamW, photos);
                for (int step = 0; step < 2; ++step)
                    QVERIFY(trainer.step(wavesBatch(shape, step, photos), step, 0.01));
                if (threads == 1)
                    first = weightsOf(trainer.model());
                QVERIFY(weightsOf(trainer.model()) == first);
            }
            QCOMPARE(std::ssize(first), shape.parameters.total());
        }
    }

    void aLossThatIsNotFiniteBringsBackTheLastGoodWeights()
    {
        for (const bool bySteps : {true, false}) {
            Trainer trainer(withNewHead("vit"), OptimizerKind::Sgd, 3);
            const Batch batch = wavesBatch(trainer.model().shape, 0, 3);
            QVERIFY(trainer.step(batch, 0, 0.01) && trainer.keepsFinite(batch));
            const std::vector<float> good = weightsOf(trainer.model());
            QVERIFY(trainer.step(batch, 1, 1e38));
            QVERIFY(bySteps ? !trainer.step(batch, 2, 0.01) : !trainer.keepsFinite(batch));
            QVERIFY(weightsOf(trainer.model()) == good);
        }
    }

    void aSavedModelLoadsAsItWas_data() { addFamilies(); }
    void aSavedModelLoadsAsItWas()
    {
        QFETCH(QString, name);
        const Model model = withNewHead(name, Grid{5, 5});
        const ScratchModel folder;
        for (const ModelFile& file : modelFiles(model, formatOf(modelFixture(name), {}))) {
            QByteArray bytes;
            file.write([&](std::string_view part) { bytes.append(part.data(), qsizetype(part.size())); });
            folder.write(QString::fromStdString(file.name), bytes);
        }
        const Model loaded = loadModel(folder.path());
        QVERIFY2(loaded.warnings.empty(), loaded.warnings.empty() ? "" : loaded.warnings[0].text().c_str());
        QVERIFY(weightsOf(loaded) == weightsOf(model));
        QVERIFY(loaded.readout.labels == model.readout.labels && loaded.shape.inputSize == model.shape.inputSize);
        QCOMPARE(loaded.shape.family, model.shape.family);
        const Vector logits = forward(loaded, fixtureInput(loaded)).logits;
        QCOMPARE(largestGap(logits, forward(model, fixtureInput(model)).logits), 0);
        VERIFY_WITHIN(largestGap(logits, batchLogits(model, std::vector{fixtureInput(model)})), 1e-5);
    }

    void otherModelsAreRefusedByName()
    {
        const std::map<QString, QString> names{{"clip", "CLIP"},
                                               {"timm-clip", "CLIP"},
                                               {"siglip", "SigLIP"},
                                               {"siglip-classifier", "SigLIP"},
                                               {"timm-siglip", "SigLIP"},
                                               {"timm-map", "pools by attention"},
                                               {"dinov3", "DINOv3"},
                                               {"timm-dinov3", "DINOv3"},
                                               {"mae", "MAE"},
                                               {"timm-hybrid", "ViT hybrid"}};
        for (const auto& entry : names)
            VERIFY_REFUSED(forFineTuning(loadModel(modelFixture(entry.first)), Library::Timm, {32, 32}, {"a", "b"}),
                           entry.second);
        const ScratchModel bare("vit");
        bare.remove("config.json");
        VERIFY_REFUSED(formatOf(bare.path(), {.attentionHeads = 3}), "no config.json");
    }

    void aKeptPhotoLosesNothingAndMovesAsTold()
    {
        const Model model = loadModel(modelFixture("deit"));
        const ModelInput input = fixtureInput(model);
        const TrainingPhoto photo(input, model.recipe);
        QCOMPARE(largestGap(photo.input(model.recipe).pixels, input.pixels), 0);
        const Matrix flipped = input.pixels.rowwise().reverse();
        const Matrix moved = photo.input(model.recipe, {.flips = true, .right = 2, .down = -1}).pixels;
        for (const int top : {0, 32, 64}) {
            QCOMPARE(largestGap(moved.block(top, 2, 31, 30), flipped.block(top + 1, 0, 31, 30)), 0);
            QCOMPARE(moved(top + 31, 0), flipped(top + 31, 0));
        }
    }
};

VITRINE_TEST(TrainerTest)
#include "TrainerTest.moc"

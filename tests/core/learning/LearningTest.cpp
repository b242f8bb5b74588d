#include "core/base/Parallel.h"
#include "core/checkpoint/Checkpoint.h"
#include "core/kernels/Cpu.h"
#include "core/learning/CrossValidation.h"
#include "core/model/Fingerprint.h"
#include "tests/core/checkpoint/Expected.h"

#include <random>
#include <set>

using namespace vitrine;
using namespace vitrine::test;

namespace {

std::vector<int> wholeNumbers(const Matrix& values)
{
    return {values.data(), values.data() + values.size()};
}

Examples randomExamples(int count, int features, int classes)
{
    std::mt19937 engine(3);
    std::normal_distribution<float> normal;
    Examples examples{Matrix(count, features), {}, classes};
    std::generate_n(examples.features.data(), count * features, [&] { return normal(engine); });
    for (int i = 0; i < count; ++i)
        examples.labels.push_back(i % classes);
    return examples;
}

/// The loss as docs/reference/methods.md defines it, in double precision.
double plainLoss(const TaughtHead& head, const Examples& examples, double penalty)
{
    double sum = 0;
    for (const HeadLayer& layer : head.layers)
        for (const double weight : std::vector(layer.weight.data(), layer.weight.data() + layer.weight.size()))
            sum += penalty / 2 * weight * weight;
    for (int row = 0; row < examples.features.rows(); ++row) {
        std::vector<double> x(examples.features.row(row).begin(), examples.features.row(row).end());
        for (const HeadLayer& layer : head.layers) {
            std::vector<double> y(layer.bias.begin(), layer.bias.end());
            for (int output = 0; output < int(y.size()); ++output) {
                for (int input = 0; input < int(x.size()); ++input)
                    y[output] += layer.weight(output, input) * x[input];
                if (&layer != &head.layers.back())
                    y[output] = std::tanh(y[output]);
            }
            x = y;
        }
        double total = 0;
        for (const double logit : x)
            total += std::exp(logit);
        sum += std::log(total) - x[examples.labels[row]];
    }
    return sum / double(examples.features.rows());
}

} // namespace

class LearningTest : public QObject {
    Q_OBJECT

private slots:
    void cleanup() { setThreadCount(m_usualThreads); }

    void matchesScikitLearn()
    {
        const Expected expected(fixture("classes/expected.safetensors").toStdU16String());
        const Examples examples{expected.matrix("features"), wholeNumbers(expected.matrix("labels")), 4};
        Matrix shares = withHead(Readout(), fitHead(examples, {})).classify(examples.features).array().exp();
        for (auto row : shares.rowwise())
            row /= row.sum();
        VERIFY_WITHIN(largestGap(shares, expected.matrix("probabilities")), 1e-3);

        QCOMPARE(stratifiedFolds(examples.labels, 4), wholeNumbers(expected.matrix("folds")));
        const std::vector<int> guesses = guessesOf(judgeHeldOut(examples, {}));
        QCOMPARE(guesses, wholeNumbers(expected.matrix("guesses")));
        QVERIFY(guesses != examples.labels);
        std::vector<float> doubts;
        std::ranges::transform(judgeHeldOut(examples, {}), std::back_inserter(doubts), &HeldOut::doubt);
        VERIFY_WITHIN(
            largestGap(Eigen::Map<const Vector>(doubts.data(), std::ssize(doubts)), expected.matrix("doubts")), 1e-3);
        QCOMPARE(wholeNumbers(confusionMatrix(examples.labels, guesses, 4).cast<float>()),
                 wholeNumbers(expected.matrix("confusion")));
    }

    void gradientsMatchFiniteDifferences()
    {
        const Examples examples = randomExamples(530, 3, 3); // More than one batch.
        for (const int hiddenUnits : {0, 2}) {
            const HeadLoss loss(examples, hiddenUnits, 20);
            const Vector point = randomExamples(1, int(loss.start().size()), 1).features;
            Vector gradient;
            VERIFY_WITHIN(std::abs(loss(point, gradient) - plainLoss(loss.head(point), examples, 20)), 1e-6);
            for (int i = 0; i < point.size(); ++i) {
                Vector above = point, below = point;
                above[i] += 1e-3F;
                below[i] -= 1e-3F;
                const double rise =
                    plainLoss(loss.head(above), examples, 20) - plainLoss(loss.head(below), examples, 20);
                VERIFY_WITHIN(std::abs(gradient[i] - rise / (above[i] - below[i])), 1e-5);
            }
        }
    }

    void onlyTheMlpLearnsExclusiveOr()
    {
        Examples examples = randomExamples(200, 2, 2);
        for (int i = 0; i < 200; ++i) {
            examples.features.row(i) += examples.features.row(i).cwiseSign();
            examples.labels[i] = examples.features.row(i).prod() > 0;
        }
        const auto right = [&](int hiddenUnits) {
            return confusionMatrix(examples.labels, guessesOf(judgeHeldOut(examples, {hiddenUnits})), 2).trace();
        };
        QVERIFY(right(0) < 140);
        QVERIFY(right(8) > 190);
    }

    void theThreadCountChangesNothing()
    {
        const Examples examples = randomExamples(120, 200, 5);
        for (const int hiddenUnits : {0, 70}) {
            setThreadCount(1);
            const TaughtHead alone = fitHead(examples, {hiddenUnits});
            setThreadCount(3);
            const TaughtHead shared = fitHead(examples, {hiddenUnits});
            for (std::size_t i = 0; i < alone.layers.size(); ++i) {
                QCOMPARE(largestGap(alone.layers[i].weight, shared.layers[i].weight), 0.0F);
                QCOMPARE(largestGap(alone.layers[i].bias, shared.layers[i].bias), 0.0F);
            }
        }
    }

    void noFoldTakesAWholeClass()
    {
        std::mt19937 engine(1);
        for (int trial = 0; trial < 200; ++trial) {
            std::vector<int> labels(2 + engine() % 20);
            std::ranges::generate(labels, [&] { return int(engine() % 6); });
            const std::vector<int> folds = stratifiedFolds(labels, 6);
            for (std::size_t i = 0; i < labels.size(); ++i) {
                bool staysInTraining = false;
                for (std::size_t other = 0; other < labels.size(); ++other)
                    staysInTraining |= labels[other] == labels[i] && folds[other] != folds[i];
                QCOMPARE(staysInTraining, folds[i] >= 0);
                QCOMPARE(folds[i] < 0, std::ranges::count(labels, labels[i]) == 1);
            }
        }
    }

    void identicalPhotosGiveAFiniteHead()
    {
        for (const int hiddenUnits : {0, 3})
            for (const HeadLayer& layer : fitHead({Matrix::Constant(3, 4, 0.7F), {0, 1, 1}, 2}, {hiddenUnits}).layers)
                QVERIFY(layer.weight.allFinite() && layer.bias.allFinite());
    }

    void reportsProgressAndStops()
    {
        std::stop_source stop;
        std::vector<double> shares;
        const auto listen = [&](std::int64_t done, std::int64_t total) {
            shares.push_back(double(done) / double(total));
            if (shares.back() > 0.5)
                stop.request_stop();
        };
        bool cancelled = false;
        try {
            judgeHeldOut(randomExamples(40, 6, 3), {4}, {stop.get_token(), listen});
        } catch (const Cancelled&) {
            cancelled = true;
        }
        QVERIFY(cancelled);
        QVERIFY(std::ranges::is_sorted(shares));
        QVERIFY(shares.back() < 0.7);
    }

    void aTaughtModelSharesItsBackbone()
    {
        const Model model = loadModel(modelFixture("timm-hybrid"));
        const Model taught = withHead(model, fitHead(randomExamples(6, model.shape.width, 2), {3}), {"a", "b"});
        QCOMPARE(taught.shape.classes, 2);
        QCOMPARE(taught.embedding.stem.get(), model.embedding.stem.get());
        for (const auto linear : {&Block::qkv, &Block::projection, &Block::widen, &Block::narrow})
            QCOMPARE(&(taught.blocks[1].*linear).bias(), &(model.blocks[1].*linear).bias());
        QCOMPARE(backboneFingerprint(taught), backboneFingerprint(model));
    }

    void theFingerprintFollowsTheWeightsAlone()
    {
        const Model model = loadModel(modelFixture("vit"));
        std::set<std::string> seen{backboneFingerprint(model)};
        for (const auto linear : {&Block::qkv, &Block::projection, &Block::widen, &Block::narrow}) {
            Model changed = model;
            Linear& layer = changed.blocks[2].*linear;
            Matrix weight = layer.weight();
            weight(5, 7) = std::nextafter(weight(5, 7), 9.0F);
            layer = Linear(weight, layer.bias());
            QVERIFY(seen.insert(backboneFingerprint(changed)).second);
        }
        for (const std::string& target : cpuTargets()) {
            const std::string usual = cpuTarget();
            setCpuTarget(target);
            const std::string packedOtherwise = backboneFingerprint(loadModel(modelFixture("vit")));
            setCpuTarget(usual);
            QCOMPARE(packedOtherwise, backboneFingerprint(model));
        }
    }

private:
    int m_usualThreads = threadCount();
};

VITRINE_TEST(LearningTest)
#include "LearningTest.moc"

#include "core/model/Backward.h"
#include "core/checkpoint/Checkpoint.h"
#include "core/kernels/Cpu.h"
#include "core/learning/TaughtHead.h"
#include "tests/core/checkpoint/Expected.h"
#include "tests/core/model/PlainModel.h"

#include <map>

using namespace vitrine;
using namespace vitrine::test;

namespace {

constexpr int explainedClass = 3;

/// The cases of tests/fixtures/gradients/make_gradients.py.
std::map<std::string, Experiments> autogradCases(const QString& model)
{
    const std::vector<Patch> masked{{0, 1}, {2, 4}};
    std::map<std::string, Experiments> cases{{"plain", {}}, {"combined", {masked, 7, 1, true, {0}, {{1, 0}}}}};
    if (model == "vit") {
        cases["mask"].masked = masked;
        cases["shuffle"].shuffleSeed = 4'000'000'000;
        cases["blocks"] = {.shuffleSeed = 1, .shuffleBlock = 2};
        cases["positions"].noPositions = true;
        cases["skip"].skippedLayers = {1, 2};
        cases["skip-last"].skippedLayers = {3};
        cases["mute"].mutedHeads = {{0, 2}, {3, 1}};
    }
    return cases;
}

ModelInput inputOfGrid(const Model& model, Grid grid)
{
    return fixtureInput(model, Size{grid.columns * model.shape.patchSize, grid.rows * model.shape.patchSize});
}

/// Gradients must agree to this share of their largest value, and so exactly where they are all 0.
double gradientTolerance(const plain::Doubles& expected)
{
    return 1e-4 * expected.cwiseAbs().maxCoeff();
}

/// The gradient with respect to a whole [rows, columns] value, by central differences.
plain::Doubles finiteDifferences(const Model& model, const Trace& trace, plain::Nudge nudge, int columns)
{
    constexpr double step = 1e-6;
    const auto logitAt = [&](double amount) {
        nudge.amount = amount;
        return plain::logits(model, plain::exact(trace.hidden(0)), nudge)(0, explainedClass);
    };
    plain::Doubles gradient(trace.geometry().tokenCount(), columns);
    for (nudge.row = 0; nudge.row < gradient.rows(); ++nudge.row)
        for (nudge.column = 0; nudge.column < columns; ++nudge.column)
            gradient(nudge.row, nudge.column) = (logitAt(step) - logitAt(-step)) / (2 * step);
    return gradient;
}

/// features -> 7 -> 5
TaughtHead wavyMlpHead(int features)
{
    const auto wavy = [](int rows, int columns) {
        Matrix values(rows, columns);
        for (int i = 0; i < values.size(); ++i)
            values.data()[i] = 0.4F * std::sin(float(i * i + rows));
        return values;
    };
    return {{{wavy(7, features), wavy(1, 7)}, {wavy(5, 7), wavy(1, 5)}}};
}

bool sameGradients(const Gradients& a, const Gradients& b)
{
    return a.weightedAttention == b.weightedAttention && a.lastNorm == b.lastNorm &&
           a.lastNormGradient == b.lastNormGradient;
}

} // namespace

class BackwardTest : public QObject {
    Q_OBJECT

private slots:
    void cleanup() { setCpuTarget(m_usualTarget); }

    void matchesAutograd_data()
    {
        QTest::addColumn<QString>("name");
        QTest::addColumn<QString>("title");
        for (const char* name : {"vit", "deit", "deit-teacher", "dinov2-swiglu", "dinov2-registers", "timm-deit3",
                                 "timm-avg", "timm-max", "timm-avgmax", "timm-registers", "timm-clip", "timm-hybrid"})
            for (const auto& [title, experiments] : autogradCases(name))
                QTest::newRow((name + (' ' + title)).c_str()) << QString(name) << QString::fromStdString(title);
    }

    void matchesAutograd()
    {
        QFETCH(QString, name);
        QFETCH(QString, title);
        const Expected expected(fixture("gradients/" + name + ".safetensors").toStdU16String());
        const auto autograd = [&](const QString& key, const std::vector<int>& indices = {}) {
            return plain::exact(expected.matrix((title + '.' + key).toStdString(), indices));
        };

        for (const std::string& target : cpuTargets()) {
            setCpuTarget(target);
            const Model model = loadModel(modelFixture(name));
            const Trace trace(model, inputOfGrid(model, {3, 5}),
                              {.experiments = autogradCases(name).at(title.toStdString()), .keepForBackward = true});
            VERIFY_NEAR(trace.output().logits, autograd("logits"), 1e-4);

            const Gradients gradients = backward(model, trace, explainedClass);
            QCOMPARE(int(gradients.weightedAttention.size()), trace.layers());
            for (int layer = 0; layer < trace.layers(); ++layer) {
                const plain::Doubles weighted = autograd("weighted_attention", {layer});
                VERIFY_NEAR(gradients.weightedAttention[layer], weighted, gradientTolerance(weighted));
            }
            VERIFY_NEAR(gradients.lastNorm, autograd("last_norm"), 1e-4);
            const plain::Doubles atNorm = autograd("last_norm_gradient");
            VERIFY_NEAR(gradients.lastNormGradient, atNorm, gradientTolerance(atNorm));
        }
    }

    void matchesFiniteDifferences_data()
    {
        QTest::addColumn<QString>("name");
        QTest::addColumn<int>("activation");
        QTest::addColumn<bool>("hasMlpHead");
        // Between them these have every pooling, LayerScale, a gated MLP, and each norm of the read-out.
        for (const char* name : {"deit", "deit-teacher", "dinov2-swiglu", "timm-avg", "timm-max", "timm-avgmax"})
            for (const Activation activation : plain::allActivations)
                QTest::newRow((std::string(name) + ' ' + std::to_string(int(activation))).c_str())
                    << QString(name) << int(activation) << false;
        for (const char* name : {"dinov2", "dinov2-swiglu", "deit-teacher", "timm-avg"})
            QTest::addRow("%s MLP head", name) << QString(name) << int(Activation::Gelu) << true;
    }

    void matchesFiniteDifferences()
    {
        QFETCH(QString, name);
        QFETCH(int, activation);
        QFETCH(bool, hasMlpHead);
        Model model = loadModel(modelFixture(name));
        model.activation = Activation(activation);
        if (hasMlpHead) {
            model = withHead(model, wavyMlpHead(model.readout.featureCount(model.shape.width)), {});
            const Matrix token = model.embedding.patchPositions.row(0);
            VERIFY_NEAR(model.readout.probe(token), plain::readOut(model.readout, plain::exact(token).replicate(9, 1)),
                        1e-5);
        }
        const Trace trace(model, inputOfGrid(model, {2, 2}));
        VERIFY_NEAR(trace.output().logits, plain::logits(model, plain::exact(trace.hidden(0))), 1e-4);

        const Gradients gradients = backward(model, trace, explainedClass);
        const int tokens = trace.geometry().tokenCount();
        for (int layer = 0; layer < trace.layers(); ++layer) {
            plain::Doubles mean = plain::Doubles::Zero(tokens, tokens);
            for (HeadId head{layer, 0}; head.head < trace.heads(); ++head.head) {
                const auto weights =
                    plain::attention(plain::exact(trace.queries(head)), plain::exact(trace.keys(head)));
                const auto slopes = finiteDifferences(model, trace, {plain::Nudge::At::Attention, head}, tokens);
                mean += slopes.cwiseProduct(weights).cwiseMax(0) / trace.heads();
            }
            VERIFY_NEAR(gradients.weightedAttention[layer], mean, gradientTolerance(mean));
        }
        const auto atNorm = finiteDifferences(model, trace, {plain::Nudge::At::LastNorm}, model.shape.width);
        VERIFY_NEAR(gradients.lastNormGradient, atNorm, gradientTolerance(atNorm));
    }

    void neitherThreadsNorWhatWasKeptChangeTheResult()
    {
        const Model model = loadModel(modelFixture("vit"));
        const ModelInput input = inputOfGrid(model, {17, 17});
        const Experiments experiments{.skippedLayers = {1}, .mutedHeads = {{2, 0}}};
        setThreadCount(1);
        const Trace kept(model, input, {.experiments = experiments, .keepForBackward = true});
        const Gradients expected = backward(model, kept, explainedClass);
        QVERIFY(kept.kept());

        for (const TraceOptions& options : {TraceOptions{.experiments = experiments}, {0, experiments, true}}) {
            setThreadCount(threadCount() + 1);
            const Trace trace(model, input, options);
            QVERIFY(!trace.kept() && trace.bytes() < kept.bytes());
            QVERIFY(sameGradients(backward(model, trace, explainedClass), expected));
        }
    }

    void reportsProgressAndStops()
    {
        const Model model = loadModel(modelFixture("vit"));
        const Trace trace(model, fixtureInput(model));
        std::stop_source source;
        std::vector<std::int64_t> seen;
        const auto listener = [&](std::int64_t done, std::int64_t total) {
            seen.push_back(done);
            if (2 * done == total)
                source.request_stop();
        };
        try {
            backward(model, trace, 0, {source.get_token(), listener});
            QFAIL("It ran to the end.");
        } catch (const Cancelled&) {
            QCOMPARE(seen, (std::vector<std::int64_t>{0, 1, 2}));
        }
    }

    void refusesAClassThatIsNotThere()
    {
        const Model model = loadModel(modelFixture("vit"));
        const Trace trace(model, fixtureInput(model));
        VERIFY_REFUSED(backward(model, trace, 10), "from 0 to 9");
        VERIFY_REFUSED(backward(model, trace, -1), "from 0 to 9");
        const Model backbone = loadModel(modelFixture("dinov2"));
        VERIFY_REFUSED(backward(backbone, Trace(backbone, fixtureInput(backbone)), 0), "no classes");
    }

private:
    std::string m_usualTarget = cpuTarget();
};

VITRINE_TEST(BackwardTest)
#include "BackwardTest.moc"

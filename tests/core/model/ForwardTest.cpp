#include "core/checkpoint/Checkpoint.h"
#include "core/model/Trace.h"
#include "tests/core/checkpoint/Expected.h"
#include "tests/core/model/PlainModel.h"

using namespace vitrine;
using namespace vitrine::test;

namespace {

/// Logs each point with the shape of its value, and negates the value at one of them.
class PointLog : public Hooks {
public:
    QStringList entries;
    QString negated;

    void input(ModelInput& input) override { see("input", input.pixels); }
    void patchEmbeddings(MatrixRef value) override { see("patches", value); }
    void positions(MatrixRef value) override { see("positions", value); }
    void blockInput(int /*layer*/, MatrixRef value) override { see("in", value); }
    void attentionInput(int /*layer*/, MatrixRef value) override { see("norm1", value); }
    void qkv(int /*layer*/, MatrixRef value) override { see("qkv", value); }
    void attention(HeadId /*head*/, MatrixRef value) override { see("attention", value); }
    void headOutput(HeadId /*head*/, MatrixRef value) override { see("head", value); }
    void afterAttention(int /*layer*/, MatrixRef value) override { see("middle", value); }
    void mlpInput(int /*layer*/, MatrixRef value) override { see("norm2", value); }
    void mlpWidened(int /*layer*/, MatrixRef value) override { see("widened", value); }
    void mlpActivated(int /*layer*/, MatrixRef value) override { see("activated", value); }
    void blockOutput(int /*layer*/, MatrixRef value) override { see("out", value); }

private:
    void see(const QString& point, MatrixRef value)
    {
        entries << QString("%1:%2x%3").arg(point).arg(value.rows()).arg(value.cols());
        if (entries.last() == negated)
            value = -value;
    }
};

ModelShape paperShape(int layers, int width, int heads, int patch)
{
    return {
        .layers = layers, .width = width, .mlpSize = 4 * width, .heads = heads, .patchSize = patch, .classes = 1000};
}

} // namespace

class ForwardTest : public QObject {
    Q_OBJECT

private slots:
    void init() { setThreadCount(1); }

    void hooksComeInOrder()
    {
        PointLog log;
        forward(m_model, fixtureInput(m_model), {&log});
        const QString block = " in:17x24 norm1:17x24 qkv:17x72" + QString(" attention:17x17 head:17x8").repeated(3) +
                              " middle:17x24 norm2:17x24 widened:17x40 activated:17x40 out:17x24";
        QCOMPARE(log.entries.join(' '), "input:96x32 patches:16x24 positions:17x24" + block.repeated(4));
    }

    void everyValueShownCanBeChanged()
    {
        PointLog points;
        const Vector usual = forward(m_model, fixtureInput(m_model), {&points}).logits;
        points.entries.removeDuplicates();
        for (const QString& point : std::as_const(points.entries)) {
            PointLog first, second;
            first.negated = second.negated = point;
            QVERIFY2(largestGap(forward(m_model, fixtureInput(m_model), {&first}).logits, usual) > 0.01,
                     qPrintable(point));
            // The second hook sees the first one's change, and undoes it.
            QVERIFY2(forward(m_model, fixtureInput(m_model), {&first, &second}).logits == usual, qPrintable(point));
        }
    }

    void resumesAtAnyLayer()
    {
        const Trace trace(m_model, fixtureInput(m_model));
        QVERIFY(embed(m_model, fixtureInput(m_model)) == trace.hidden(0));
        for (int layer = 0; layer <= 4; ++layer)
            QVERIFY(readOut(m_model, encode(m_model, trace.hidden(layer), {}, layer, 4)).logits ==
                    trace.output().logits);
    }

    void manyTokensMatchPlainOnAnyThreadCount()
    {
        const ModelInput input = fixtureInput(m_model, Size{160, 136});
        const Trace alone(m_model, input);
        VERIFY_NEAR(alone.output().logits, plain::logits(m_model, plain::exact(alone.hidden(0))), 1e-4);
        for (const int threads : {2, 3, 8}) {
            setThreadCount(threads);
            QVERIFY(Trace(m_model, input).hidden(4) == alone.hidden(4));
        }
    }

    void eachSequenceOfABatchGetsWhatItWouldAlone()
    {
        constexpr int count = 3;
        const Matrix one = embed(m_model, fixtureInput(m_model));
        const Eigen::Index tokens = one.rows();
        Matrix batch(count * tokens, one.cols());
        batch << one, -one, one.colwise().reverse();
        for (const int threads : {1, 2, 5}) {
            setThreadCount(threads);
            const Matrix whole = encode(m_model, batch, {.count = count}, 0, 4);
            const Matrix firsts = encode(m_model, batch, {.count = count, .firstTokenOnly = true}, 0, 4);
            for (int i = 0; i < count; ++i) {
                const Matrix alone = encode(m_model, batch.middleRows(i * tokens, tokens), {}, 0, 4);
                QVERIFY(whole.middleRows(i * tokens, tokens) == alone);
                QVERIFY(firsts.row(i * tokens) == alone.row(0));
            }
        }
    }

    void aCausalTokenEndsAsIfItWereTheLast()
    {
        // In one block, the last token of a sequence sees all of it with or without a mask.
        const Matrix tokens = embed(m_model, fixtureInput(m_model));
        const Matrix causal = encode(m_model, tokens, {.causal = true}, 0, 1);
        for (Eigen::Index last = 0; last < tokens.rows(); ++last) {
            const plain::Doubles expected = plain::exact(encode(m_model, tokens.topRows(last + 1), {}, 0, 1).row(last));
            VERIFY_NEAR(causal.row(last), expected, 1e-5);
        }
    }

    void reportsEachLayerAndStopsBetweenThem()
    {
        std::stop_source source;
        std::vector<std::int64_t> seen;
        const auto listener = [&](std::int64_t done, std::int64_t total) {
            seen.push_back(done);
            if (2 * done == total)
                source.request_stop();
        };
        try {
            const Trace trace(m_model, fixtureInput(m_model), {}, {source.get_token(), listener});
            QFAIL("It ran to the end.");
        } catch (const Cancelled&) {
            QCOMPARE(seen, (std::vector<std::int64_t>{0, 1, 2}));
        }
    }

    void recomputedAttentionEqualsStored()
    {
        setThreadCount(2);
        const ModelInput input = fixtureInput(m_model, Size{160, 136});
        const std::size_t needed = attentionBytes(m_model.shape, input.geometry.tokenCount());
        const Trace stored(m_model, input, {needed}), lean(m_model, input, {needed - 1});
        QVERIFY(stored.storesAttention() && !lean.storesAttention());
        QVERIFY(lean.bytes() < stored.bytes() / 4 && stored.bytes() <= traceBytes(m_model.shape, {160, 136}));

        for (const HeadId head : {HeadId{0, 0}, HeadId{1, 2}, HeadId{3, 1}}) {
            Matrix weights;
            stored.withAttention(head, [&](const ConstMatrixRef& shown) { weights = shown; });
            VERIFY_NEAR(weights, plain::attention(plain::exact(lean.queries(head)), plain::exact(lean.keys(head))),
                        1e-5);
            bool same = false;
            lean.withAttention(head, [&](const ConstMatrixRef& shown) { same = shown == weights; });
            QVERIFY(same);
            for (const Trace* trace : {&stored, &lean}) {
                for (const int token : {0, 100, 340}) {
                    QVERIFY(trace->attentionRow(head, token) == weights.row(token));
                    VERIFY_WITHIN(largestGap(trace->attentionColumn(head, token), weights.col(token).transpose()),
                                  1e-6);
                }
            }
        }
    }

    void probeReadsATokenAsIfItWereEveryToken()
    {
        for (const char* name : {"vit", "deit-teacher", "dinov2-swiglu", "timm-avg", "timm-max", "timm-avgmax"}) {
            const Model model = loadModel(modelFixture(name));
            const Matrix tokens = plain::Noise()(3, model.shape.width);
            const Matrix probed = model.readout.probe(tokens);
            for (int row = 0; row < 3; ++row)
                VERIFY_NEAR(probed.row(row),
                            plain::readOut(model.readout, plain::exact(tokens.row(row)).replicate(9, 1)), 1e-5);
        }
    }

    void countsOperationsAsPyTorchDoes()
    {
        // From torch.utils.flop_counter, on transformers' ViT-B/16 and ViT-H/14.
        QCOMPARE(forwardFlops(paperShape(12, 768, 12, 16), {224, 224}), 35'127'656'448.0);
        QCOMPARE(forwardFlops(paperShape(32, 1280, 16, 14), {224, 224}), 334'590'218'240.0);
    }

    void hugeModelAtHighResolutionStaysUnderAGigabyte()
    {
        setThreadCount(64);
        QVERIFY(traceBytes(paperShape(32, 1280, 16, 14), {518, 518}) < 1'000'000'000);
    }

    void refusesBadSizes()
    {
        const ModelShape base = paperShape(12, 768, 12, 16);
        QVERIFY(!errorOf([&] { checkInputSize(base, {448, 16}); }));
        VERIFY_REFUSED(checkInputSize(base, {230, 230}), "Try 224 or 240.");
        VERIFY_REFUSED(checkInputSize(base, {448, 280}), "Try 448x272 or 448x288.");
        VERIFY_REFUSED(checkInputSize(base, {0, -16}), "Try 16.");
        VERIFY_REFUSED(checkInputSize(base, {2064, 2048}), "16513 tokens");
        VERIFY_REFUSED(checkInputSize(base, {2'000'000'000, 2'000'000'000}), "limit is 16400");
        VERIFY_REFUSED(checkInputSize(paperShape(10'000, 65'536, 16, 16), {2048, 2048}), "of memory");
        QCOMPARE(errorOf([&] { checkInputSize(base, {230, 230}); }).value().code(), Error::Code::Usage);
        QCOMPARE(errorOf([&] { checkInputSize(base, {4096, 4096}); }).value().code(), Error::Code::Limit);
    }

private:
    Model m_model = loadModel(modelFixture("vit")); // 4 layers, width 24, 3 heads, MLP 40, 4 x 4 patches of 8 px
};

VITRINE_TEST(ForwardTest)
#include "ForwardTest.moc"

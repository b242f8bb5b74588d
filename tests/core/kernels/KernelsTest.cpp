#include "core/kernels/Buffer.h"
#include "core/kernels/Cpu.h"
#include "core/kernels/KernelSet.h"
#include "core/kernels/Linear.h"
#include "core/kernels/Operations.h"
#include "core/model/LayerNorm.h"
#include "tests/core/kernels/PlainKernels.h"
#include "tests/support/Runner.h"

using namespace vitrine;
using namespace vitrine::plain;

namespace {

constexpr double floatStep = std::numeric_limits<float>::epsilon();

struct ProductSize {
    int rows;
    int inner;
    int columns;
};

/// Every height and width of a tile, and sizes on each side of a panel, an inner block and a part.
std::vector<ProductSize> raggedSizes()
{
    std::vector<ProductSize> sizes{{1, 1, 1},   {197, 64, 197}, {7, 384, 48},  {13, 385, 97},
                                   {265, 9, 5}, {3, 770, 290},  {530, 390, 20}};
    for (int columns = 1; columns <= 50; ++columns)
        sizes.push_back({1 + columns % 9, 1 + columns * 7 % 23, columns});
    return sizes;
}

/// A matrix inside a border, which shows any write outside it.
class Fenced {
public:
    Fenced(int rows, int columns) : m_all(Matrix::Constant(rows + 2, columns + 4, fence)) {}

    MatrixRef inside() { return m_all.block(1, 1, m_all.rows() - 2, m_all.cols() - 4); }
    bool intact() { return (m_all.array() == fence).count() == m_all.size() - inside().size(); }

private:
    static constexpr float fence = 12345;
    Matrix m_all;
};

Linear layerOf(const Matrix& weight, const Vector& bias, Summation summation)
{
    Linear layer(weight, bias);
    layer.setSummation(summation);
    return layer;
}

/// The fewest inputs and outputs on which the current kernels use Strassen's method.
int strassenWidth()
{
    const Product product{.rows = 144, .inner = 384, .columns = 384, .summation = Summation::Strassen};
    return strassenColumns(currentKernels(), product) > 0 ? 384 : 768;
}

} // namespace

/// Each test runs once for every instruction set that this CPU has.
class KernelsTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase_data()
    {
        QTest::addColumn<QString>("target");
        for (const std::string& target : cpuTargets())
            QTest::newRow(target.c_str()) << QString::fromStdString(target);
    }

    void init()
    {
        QFETCH_GLOBAL(QString, target);
        setCpuTarget(target.toStdString());
        QCOMPARE(cpuTarget(), target.toStdString());
        setThreadCount(2);
        m_noise = {};
    }

    void linearMatchesPlain()
    {
        for (const auto [rows, inputs, outputs] : raggedSizes()) {
            const Matrix weight = sixteenths(outputs, inputs), wider = sixteenths(rows, inputs + 3);
            const Vector bias = sixteenths(1, outputs), scale = sixteenths(1, outputs);
            const ConstMatrixRef x = wider.middleCols(1, inputs);
            const Linear layer(weight, bias);
            QVERIFY(layer.weight() == weight && layer.bias() == bias);

            const Doubles expected = linear(exact(x), weight, bias);
            Fenced y(rows, outputs);
            layer.apply(x, y.inside());
            VERIFY_NEAR(y.inside(), expected, 0);
            layer.addTo(x, {}, y.inside());
            VERIFY_NEAR(y.inside(), 2 * expected, 0);
            layer.addTo(x, scale, y.inside());
            VERIFY_NEAR(y.inside(), expected * (scale.cast<double>().array() + 2).matrix().asDiagonal(), 0);

            const Matrix dy = sixteenths(rows, outputs);
            Fenced dx(rows, inputs);
            layer.applyTransposed(dy, dx.inside());
            VERIFY_NEAR(dx.inside(), product(exact(dy), exact(weight)), 0);
            QVERIFY(y.intact() && dx.intact());

            layerOf(weight, bias, Summation::Doubles).apply(x, y.inside());
            VERIFY_NEAR(y.inside(), expected, 0);
            layerOf(weight, bias, Summation::ShortRuns).addTo(x, {}, y.inside());
            VERIFY_NEAR(y.inside(), 2 * expected, 0);
            QVERIFY(y.intact());
        }
    }

    void eachSummationIsMorePreciseThanTheNext()
    {
        const Matrix x = m_noise(20, 768), weight = m_noise(50, 768);
        const Vector bias = m_noise(1, 50);
        const Doubles expected = linear(exact(x), weight, bias);
        const auto error = [&](Summation summation) {
            return (exact(layerOf(weight, bias, summation).apply(x)) - expected).norm();
        };
        QVERIFY(layerOf(weight, bias, Summation::Doubles).apply(x) == expected.cast<float>());
        QVERIFY(error(Summation::ShortRuns) < 0.6 * error(Summation::LongRuns));
    }

    void longSumsAreNoWorseThanAPlainLoop()
    {
        const Matrix x = m_noise(20, 3072), weight = m_noise(50, 3072);
        Matrix looped = Matrix::Zero(20, 50);
        for (int k = 0; k < 3072; ++k)
            looped += x.col(k) * weight.col(k).transpose();
        const Doubles expected = product(exact(x), exact(weight).transpose());
        VERIFY_NEAR(Linear(weight, {}).apply(x), expected, distance(looped, expected));
    }

    void linearReadsEachRowOnce()
    {
        const Matrix weight = m_noise(1501, 700);
        std::vector<std::atomic<int>> reads(weight.rows());
        const auto read = [&](int first, int count, float* rows) {
            std::copy_n(weight.row(first).data(), count * weight.cols(), rows);
            std::for_each_n(reads.begin() + first, count, [](auto& times) { ++times; });
        };
        const Linear layer(1501, 700, read, {});
        QVERIFY(std::all_of(reads.begin(), reads.end(), [](const auto& times) { return times == 1; }));
        QVERIFY(layer.weight() == weight && layer.bias() == Vector::Zero(1501));
    }

    void linearKeepsTheKernelsItWasPackedFor()
    {
        const Matrix x = m_noise(9, 70);
        const Linear layer(m_noise(53, 70), {});
        const Matrix before = layer.apply(x);
        for (const std::string& target : cpuTargets()) {
            setCpuTarget(target);
            QVERIFY(layer.apply(x) == before);
        }
    }

    void productsMatchPlain()
    {
        for (const auto [rows, inner, columns] : raggedSizes()) {
            const Matrix a = sixteenths(rows, inner), b = sixteenths(inner, columns);
            const Doubles expected = product(exact(a), exact(b));
            std::array results{Fenced(rows, columns), Fenced(rows, columns), Fenced(rows, columns)};
            multiply(a, b, results[0].inside());
            multiplyByTransposed(a, Matrix(b.transpose()), results[1].inside());
            multiplyTransposedBy(Matrix(a.transpose()), b, results[2].inside());
            for (Fenced& c : results) {
                VERIFY_NEAR(c.inside(), expected, 0);
                QVERIFY(c.intact());
            }
        }
    }

    void threadCountChangesNothing()
    {
        const Matrix x = m_noise(280, 300), weight = m_noise(211, 300);
        const auto compute = [&](int threads) {
            setThreadCount(threads);
            Matrix dx(280, 300), weights(280, 280);
            const Matrix y = layerOf(weight, {}, Summation::ShortRuns).apply(x);
            Linear(weight, {}).applyTransposed(y + layerOf(weight, {}, Summation::Doubles).apply(x), dx);
            attentionWeights(x.leftCols(20), x.rightCols(20), weights);
            return std::pair(dx, weights);
        };
        const auto alone = compute(1);
        for (const int threads : {2, 5})
            QVERIFY(compute(threads) == alone);
    }

    void strassensMethodIsExactOnExactValues()
    {
        // Odd and even rows, several bands and depths, and columns left over. The plain product would take too long,
        // so both sides are multiplied by a random vector (Freivalds 1977).
        const int least = strassenWidth();
        for (const auto [rows, inputs, outputs] :
             {ProductSize{144, least, least}, {145, 896, least + 11}, {531, least, least}}) {
            const Matrix weight = sixteenths(outputs, inputs), x = sixteenths(rows, inputs);
            const Vector bias = sixteenths(1, outputs), scale = sixteenths(1, outputs);
            const Doubles probe = exact(sixteenths(outputs, 1)).array() + 3;
            const auto expected = [&](const Doubles& r) -> Doubles {
                return product(exact(x), product(exact(weight).transpose(), r)).array() + product(exact(bias), r)(0);
            };
            const Linear layer = layerOf(weight, bias, Summation::Strassen);
            QVERIFY(layer.savedFlops(rows) > 0);
            Fenced y(rows, outputs);
            layer.apply(x, y.inside());
            QVERIFY(product(exact(y.inside()), probe) == expected(probe));
            layer.addTo(x, scale, y.inside());
            QVERIFY(product(exact(y.inside()), probe) ==
                    expected(probe.array() * (exact(scale).transpose().array() + 1)));
            QVERIFY(y.intact());
        }
    }

    void strassensMethodIsPreciseAndIgnoresTheThreadCount()
    {
        const int width = strassenWidth();
        const Matrix x = m_noise(145, width), weight = m_noise(width, width);
        const Linear layer = layerOf(weight, {}, Summation::Strassen);
        setThreadCount(1);
        const Matrix alone = layer.apply(x);
        for (const int row : {0, 71, 144}) {
            Matrix looped = Matrix::Zero(1, width);
            for (int k = 0; k < width; ++k)
                looped += x(row, k) * weight.col(k).transpose();
            const Doubles expected = product(exact(x.row(row)), exact(weight).transpose());
            VERIFY_NEAR(alone.row(row), expected, 3 * distance(looped, expected));
        }
        const Matrix tall = m_noise(197, width), tallAlone = layer.apply(tall);
        for (const int threads : {2, 20}) { // Two have a band each of the tall one, and twenty give the lowest parts.
            setThreadCount(threads);
            QVERIFY(layer.apply(x) == alone);
            QVERIFY(layer.apply(tall) == tallAlone);
        }
    }

    void attentionMatchesPlain()
    {
        for (const int tokens : {1, 3, 16, 37, 96, 290}) {
            const Matrix q = m_noise(tokens, 10, 2), k = m_noise(tokens, 10, 2);
            const Doubles expected = attention(exact(q), exact(k));
            Fenced weights(tokens, tokens);
            Matrix totals(tokens, 2);
            attentionWeights(q, k, weights.inside(), totals);
            VERIFY_NEAR(weights.inside(), expected, 4 * floatStep);
            QVERIFY(weights.intact());
            VERIFY_NEAR(attentionToKey(q, k.bottomRows(1), totals), expected.rightCols(1).transpose(), 4 * floatStep);
        }
    }

    void softmaxIsPreciseForSmallWeightsAndHugeScores()
    {
        // With d = 1 and q = 1 the scores are k, which here are exact in float32.
        Matrix k(1001, 1), weights(1, 1001);
        for (int i = 0; i < 1001; ++i)
            k(i, 0) = 5000 - float(i) / 16;
        k(1000, 0) = -1e30F;
        attentionWeights(Matrix::Ones(1, 1), k, weights);
        const Doubles expected = attention(Doubles::Ones(1, 1), exact(k));
        const Doubles ratio = exact(weights).cwiseQuotient(expected).leftCols(1000);
        VERIFY_NEAR(Matrix::Ones(1, 1000), ratio, 8 * floatStep);
        QCOMPARE(weights(0, 1000), 0.0F);
    }

    void activationsAndSlopesMatchPlain()
    {
        Matrix x(1, 4005);
        x << Vector::LinSpaced(4000, -12, 12), -1e4F, -100, 1e-3F, 100, 1e4F;
        const Doubles size = exact(x).cwiseAbs().cwiseMax(1);
        for (const Activation activation : allActivations) {
            Matrix y(1, x.cols());
            activate(activation, x, y);
            VERIFY_NEAR(Matrix::Zero(1, x.cols()), (exact(y) - activated(activation, exact(x))).cwiseQuotient(size),
                        2 * floatStep);

            const Doubles step = 1e-6 * size;
            const Doubles rise = activated(activation, exact(x) + step) - activated(activation, exact(x) - step);
            Matrix gradient = Matrix::Ones(1, x.cols());
            activateBackward(activation, x, int(x.cols()), gradient);
            VERIFY_NEAR(gradient, rise.cwiseQuotient(2 * step), 2e-6);
        }
    }

    void gatedActivationWorksInPlace()
    {
        Matrix x = m_noise(5, 2 * 19, 3);
        const Doubles expected =
            activated(Activation::Silu, exact(x.leftCols(19))).cwiseProduct(exact(x.rightCols(19)));
        activate(Activation::Silu, x, x.leftCols(19));
        VERIFY_NEAR(x.leftCols(19), expected, 2e-6);
    }

    void layerNormMatchesPlain()
    {
        for (const int width : {2, 7, 32, 771}) {
            const LayerNorm norm{m_noise(1, width), m_noise(1, width), 1e-3F};
            Matrix x = m_noise(40, width, 5);
            x.row(0).setConstant(3);
            const Doubles expected = layerNorm(exact(x), norm.gain, norm.bias, norm.epsilon);
            norm.apply(x, x);
            VERIFY_NEAR(x, expected, 5e-6);
        }
    }

    void stackedMatricesAreAlignedAndApart()
    {
        for (const int rows : {3, 600}) {
            const MatrixStack stack(3, rows, 1024);
            for (int i = 0; i < 3; ++i)
                stack[i].setConstant(float(i));
            for (int i = 0; i < 3; ++i)
                QVERIFY((stack[i].array() == float(i)).all() && std::uintptr_t(stack[i].data()) % 64 == 0);
        }
    }

    void onlyReleasedBuffersAreHandedOutAgain()
    {
        const MatrixStack held(1, 1000, 1000);
        held[0].setConstant(1);
        for (const int rows : {1000, 1000, 2000, 1000}) {
            const MatrixStack first(1, rows, 1000), second(1, rows, 1000);
            first[0].setConstant(2);
            second[0].setConstant(3);
            QVERIFY((held[0].array() == 1).all() && (first[0].array() == 2).all());
        }
    }

    void unknownTargetIsRefused() { VERIFY_REFUSED(setCpuTarget("Z80"), cpuTarget().c_str()); }

private:
    /// Sums of products of these are exact in float32, so a product must equal the plain one whatever its order.
    Matrix sixteenths(int rows, int columns) { return m_noise(rows, columns, 16).array().round() / 16; }

    Noise m_noise;
};

VITRINE_TEST(KernelsTest)
#include "KernelsTest.moc"

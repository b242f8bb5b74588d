#include "core/analysis/Attention.h"
#include "core/analysis/Explanation.h"
#include "core/analysis/Lens.h"
#include "core/analysis/WordMap.h"
#include "core/base/Error.h"
#include "core/checkpoint/Checkpoint.h"
#include "core/learning/TaughtHead.h"
#include "core/model/Backward.h"
#include "core/model/TextEncoder.h"
#include "tests/core/checkpoint/Expected.h"

using namespace vitrine;
using namespace vitrine::test;

class WordsAsClassesTest : public QObject {
    Q_OBJECT

    using Texts = std::vector<std::vector<int>>;

    static Texts textsOf(const Expected& expected)
    {
        const Matrix ids = expected.matrix("token_ids");
        Texts texts;
        for (const auto row : ids.rowwise())
            texts.emplace_back(row.begin(), row.end());
        return texts;
    }

    static Model askedModel(const QString& name)
    {
        const Matrix words = encodeTexts(loadTextEncoder(modelFixture(name)), textsOf(Expected::forModel(name)));
        return withWords(loadModel(modelFixture(name)), words, {"a", "b", "c", "d", "e"});
    }

    static Matrix valuesOf(const PatchMap& map) { return Vector::Map(map.values.data(), std::ssize(map.values)); }

    template <typename Work>
    static std::optional<Error::Code> codeOf(const Work& work)
    {
        try {
            work();
        } catch (const Error& error) {
            return error.code();
        }
        return std::nullopt;
    }

    static void bothFamilies()
    {
        QTest::addColumn<QString>("name");
        QTest::newRow("CLIP") << "clip";
        QTest::newRow("SigLIP") << "siglip";
    }

private slots:
    void encodesTextsAsItsLibrary_data() { bothFamilies(); }
    void encodesTextsAsItsLibrary()
    {
        QFETCH(QString, name);
        const Expected expected = Expected::forModel(name);
        const TextEncoder encoder = loadTextEncoder(modelFixture(name));
        QCOMPARE(describeModel(modelFixture(name)).textLength, 16);
        const Texts texts = textsOf(expected);
        const Matrix embeddings = expected.matrix("text_embeddings");

        // Alone, and in a list that takes several batches.
        Texts many;
        for (int i = 0; i < 150; ++i)
            many.push_back(texts[i % 5]);
        VERIFY_WITHIN(largestGap(encodeTexts(encoder, many), embeddings.replicate(30, 1)), 1e-5);
        for (int i = 0; i < 5; ++i)
            VERIFY_WITHIN(largestGap(encodeTexts(encoder, {texts[i]}), embeddings.row(i)), 1e-5);
        QCOMPARE(encodeTexts(encoder, {}).rows(), 0);

        std::stop_source source;
        const Progress cancelling{source.get_token(), [&](std::int64_t done, std::int64_t total) {
                                      if (done > 0 && total == 150)
                                          source.request_stop();
                                  }};
        QVERIFY_THROWS_EXCEPTION(Cancelled, encodeTexts(encoder, many, cancelling));
    }

    void scoresAndMapsAsItsLibrary_data() { bothFamilies(); }
    void scoresAndMapsAsItsLibrary()
    {
        QFETCH(QString, name);
        const Expected expected = Expected::forModel(name);
        const Model model = askedModel(name);
        // The run is of the model without words, as in the window.
        const Trace trace(loadModel(modelFixture(name)), fixtureInput(model, Size{40, 24}));
        const Matrix logits = expected.matrix("word_logits");
        VERIFY_WITHIN(largestGap(model.readout.classify(trace.output().features), logits), 1e-4);
        VERIFY_WITHIN(largestGap(Vector::Map(logitLens(model, trace).back().data(), 5), logits), 1e-4);

        const Matrix maps = expected.matrix("word_maps");
        const Matrix features = patchFeatures(model, trace, 1);
        for (int word = 0; word < 5; ++word)
            VERIFY_WITHIN(largestGap(valuesOf(wordMap(model, features, {3, 5}, word)), maps.row(word)), 1e-5);
        const std::vector<int> best = patchProbe(model, trace, 1);
        for (int patch = 0; patch < 15; ++patch)
            QCOMPARE(maps(best[patch], patch), maps.col(patch).maxCoeff());

        const Matrix theirs = expected.matrix("relevance").rightCols(15);
        const PatchMap ours =
            relevance(backward(model, trace, 3), trace.geometry(), name == "clip" ? 0 : meanOfPatches);
        QVERIFY(theirs.maxCoeff() > 1e-3F);
        VERIFY_WITHIN(largestGap(valuesOf(ours), theirs) / theirs.maxCoeff(), 1e-4);
    }

    void poolingIsTheLastStepOfRollout()
    {
        const Expected expected = Expected::forModel("siglip");
        const Model model = loadModel(modelFixture("siglip"));
        const Trace trace(model, fixtureInput(model, Size{40, 24}));
        const Matrix pooling = expected.matrix("pooling");
        for (int head = 0; head < 2; ++head)
            VERIFY_WITHIN(largestGap(valuesOf(poolingMap(trace, head)), pooling.row(head)), 1e-5);
        VERIFY_WITHIN(largestGap(valuesOf(poolingMap(trace, Fusion::Max)), pooling.colwise().maxCoeff()), 1e-5);
        VERIFY_WITHIN(largestGap(valuesOf(rollout(trace, meanOfPatches, {.lastLayer = 1})), expected.matrix("rollout")),
                      1e-5);
    }

    void poolingBesideRegistersHasTheRightGradient()
    {
        const Model model = loadModel(modelFixture("timm-map"));
        const Trace trace(model, fixtureInput(model));
        const Matrix tokens = trace.hidden(2);
        const Matrix gradient = model.readout.gradient(tokens, 3);
        QVERIFY(gradient.topRows(4).isZero(0) && trace.poolingAttention().leftCols(4).isZero(0));
        const Matrix step = gradient.normalized() * 0.01F;
        const double slope = (readOut(model, tokens + step).logits[3] - readOut(model, tokens - step).logits[3]) / 0.02;
        VERIFY_WITHIN(std::abs(slope / gradient.norm() - 1), 2e-3);
    }

    void taughtClassesReplaceWords_data() { bothFamilies(); }
    void taughtClassesReplaceWords()
    {
        QFETCH(QString, name);
        const Model taught = withHead(askedModel(name), {{{Matrix::Identity(2, 16), Vector::Zero(2)}}}, {"x", "y"});
        const Output output = forward(taught, fixtureInput(taught));
        VERIFY_WITHIN(largestGap(output.logits, output.features.head(2)), 1e-6);
    }

    void smoothingKeepsTheSum()
    {
        PatchMap map{{9, 9}, std::vector<float>(81)};
        map.values[40] = 1;
        const PatchMap blurred = smoothed(map, 0.8);
        VERIFY_WITHIN(std::abs(valuesOf(blurred).sum() - 1), 1e-6);
        VERIFY_WITHIN(std::abs(blurred.values[41] / blurred.values[40] - std::exp(-0.5 / 0.64)), 1e-6);
    }

    void refusesWhatDoesNotFit()
    {
        constexpr Error::Code usage = Error::Code::Usage;
        for (const char* name : {"vit", "clip-vision", "siglip-classifier"}) {
            QVERIFY(!describeModel(modelFixture(name)).takesWords());
            QCOMPARE(codeOf([&] { loadTextEncoder(modelFixture(name)); }), usage);
            QCOMPARE(codeOf([&] { withWords(loadModel(modelFixture(name)), Matrix::Ones(1, 16), {"a"}); }), usage);
        }
        const Model clip = loadModel(modelFixture("clip"));
        QCOMPARE(codeOf([&] { withWords(clip, Matrix(0, 10), {}); }), usage);
        QCOMPARE(codeOf([&] { withWords(clip, Matrix::Ones(1, 16), {"a"}); }), usage);
        QCOMPARE(codeOf([&] { wordMap(clip, Matrix::Ones(1, 16), {1, 1}, 0); }), usage);

        const TextEncoder encoder = loadTextEncoder(modelFixture("clip"));
        for (const std::vector<int>& ids : Texts{{}, {998, 5}, {1000, 999}, {-1, 999}, std::vector(17, 999)})
            QCOMPARE(codeOf([&] { encodeTexts(encoder, {ids}); }), Error::Code::Model);
        QCOMPARE(codeOf([&] { encodeTexts(loadTextEncoder(modelFixture("siglip")), {{5, 1}}); }), Error::Code::Model);
    }
};

VITRINE_TEST(WordsAsClassesTest)
#include "WordsAsClassesTest.moc"

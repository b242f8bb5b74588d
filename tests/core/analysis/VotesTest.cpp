#include "core/analysis/Votes.h"
#include "core/base/Error.h"
#include "core/model/TextEncoder.h"
#include "tests/core/analysis/WideRun.h"

#include <QDir>

using namespace vitrine;
using namespace vitrine::test;

class VotesTest : public QObject {
    Q_OBJECT

    /// With the words that its library embedded.
    static Model askedFor(const Model& model, const QString& name)
    {
        return withWords(model, Expected::forModel(name).matrix("text_embeddings"), {"a", "b", "c", "d", "e"});
    }

private slots:
    void agreeWithAutograd_data()
    {
        QTest::addColumn<QString>("name");
        for (const char* name : {"vit", "deit", "deit-teacher", "dinov2-swiglu", "dinov2-registers", "timm-deit3",
                                 "timm-avg", "timm-registers", "timm-clip", "timm-hybrid", "timm-dinov3", "clip"})
            QTest::newRow(name) << name;
    }

    void agreeWithAutograd()
    {
        QFETCH(QString, name);
        const Expected expected(fixture("votes/votes.safetensors").toStdU16String());
        const std::string at = name.toStdString();
        for (const std::size_t budget : {defaultAttentionBudget, std::size_t(0)}) {
            WideRun run(name, {.attentionBudget = budget});
            if (name == "clip")
                run.model = askedFor(run.model, name);
            const Votes parts = votes(run.model, run.trace, 3);
            for (int layer = 0; layer < run.trace.layers(); ++layer)
                for (int head = 0; head < run.trace.heads(); ++head) {
                    const Matrix byToken = expected.matrix(at + ".by_token", {layer, head});
                    VERIFY_WITHIN(gapTo(parts.map({layer, head}), byToken), 1e-4);
                    VERIFY_WITHIN(std::abs(parts.ofHead({layer, head}) - byToken.sum()), 1e-4);
                }
            VERIFY_WITHIN(
                gapTo(parts.mapOfLayers(0, parts.layers() - 1), expected.matrix(at + ".by_token").colwise().sum()),
                1e-4);
            VERIFY_WITHIN(gapTo({.values = parts.rest}, expected.matrix(at + ".rest")), 1e-4);
            VERIFY_WITHIN(gapTo({.values = votesOfHead(run.model, run.trace, {run.trace.layers() - 1, 0})},
                                expected.matrix(at + ".by_class")),
                          1e-4);
        }
    }

    void sumToTheLibrarysLogitInEveryFamily()
    {
        int summed = 0;
        for (const QString& name :
             QDir(fixture("models")).entryList({"vit*", "deit*", "dino*", "timm-*"}, QDir::Dirs)) {
            const WideRun run(name);
            if (!run.model.readout.head || name.contains("max") || name.contains("siglip") || name.contains("map")) {
                QVERIFY2(!hasVotes(run.model), qPrintable(name));
                QVERIFY_THROWS_EXCEPTION(Error, votes(run.model, run.trace, 0));
                continue;
            }
            const Matrix logits = Expected::forModel(name).matrix("wide.logits");
            for (int index = 0; index < logits.cols(); ++index)
                VERIFY_WITHIN(std::abs(votes(run.model, run.trace, index).total() - logits(0, index)), 1e-3);
            VERIFY_WITHIN(std::abs(votes(run.model, run.trace, 1, 4).total() - (logits(0, 1) - logits(0, 4))), 1e-3);
            ++summed;
        }
        QVERIFY(summed >= 12);
    }

    void clipHasVotesAndSiglipHasNone()
    {
        for (const QString name : {"clip", "clip-classifier", "siglip-classifier"}) {
            const Model loaded = loadModel(modelFixture(name));
            const Model model = name == "clip" ? askedFor(loaded, name) : loaded;
            const Trace trace(model, fixtureInput(model, name == "clip" ? Size{40, 24} : model.shape.inputSize));
            const Matrix logits = Expected::forModel(name).matrix(name == "clip" ? "word_logits" : "logits");
            for (int index = 0; index < logits.cols(); ++index)
                VERIFY_WITHIN(std::abs(votes(model, trace, index).total() - logits(0, index)), 1e-3);
        }
        QVERIFY(!hasVotes(askedFor(loadModel(modelFixture("siglip")), "siglip")));
    }

    void whatIsSilencedHasNoVote()
    {
        for (const std::string name : {"vit", "dinov2-registers", "timm-avg"}) {
            const WideRun run(name.c_str(), {.experiments = {{{0, 1}, {2, 4}}, 7, 1, true, {0}, {{1, 0}}}});
            const Votes parts = votes(run.model, run.trace, 3);
            const Expected expected(fixture(("gradients/" + name + ".safetensors").c_str()).toStdU16String());
            VERIFY_WITHIN(std::abs(parts.total() - expected.matrix("combined.logits")(0, 3)), 1e-3);
            QCOMPARE(parts.ofHeadsIn(0), 0.0F);
            QCOMPARE(parts.rest[0], 0.0F);
            QCOMPARE(parts.map({1, 0}).values, std::vector<float>(15));
            QVERIFY(parts.ofHead({1, 1}) != 0);
            for (const float vote : votesOfHead(run.model, run.trace, {1, 0}))
                VERIFY_WITHIN(std::abs(vote), 1e-6);
        }
    }

    void aMissingClassIsRefused()
    {
        const WideRun run("vit");
        QVERIFY_THROWS_EXCEPTION(Error, votes(run.model, run.trace, -1));
        QVERIFY_THROWS_EXCEPTION(Error, votes(run.model, run.trace, 0, run.model.shape.classes));
    }
};

VITRINE_TEST(VotesTest)
#include "VotesTest.moc"

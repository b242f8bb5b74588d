#include "core/model/Trace.h"
#include "gui/figures/drawing/Math.h"
#include "gui/figures/layout/RenderedFigure.h"
#include "gui/figures/layout/ResolvedScene.h"
#include "gui/views/tour/Step.h"
#include "tests/gui/views/tour/Arithmetic.h"
#include "tests/support/Scenes.h"

#include <QRawFont>
#include <QRegularExpression>

using namespace vitrine;
using namespace vitrine::test;

class TourStepsTest : public QObject {
    Q_OBJECT

    /// The function that a heading names, by its textbook definition.
    static double applied(const QString& heading, double x, Activation activation)
    {
        if (heading.startsWith("$exp")) {
            const QStringList shift = QRegularExpression(R"( ([−+]) (\d+))").match(heading).capturedTexts();
            return std::exp(x + (shift.value(1) == "−" ? -1 : 1) * shift.value(2).toDouble());
        }
        if (heading.startsWith("$p = σ"))
            return 1 / (1 + std::exp(-x));
        if (heading.startsWith("$GELU") && activation == Activation::QuickGelu)
            return x / (1 + std::exp(-1.702 * x));
        if (heading.startsWith("$GELU") && activation == Activation::GeluTanh)
            return x / 2 * (1 + std::tanh(0.7978845608 * (x + 0.044715 * x * x * x)));
        if (heading.startsWith("$GELU"))
            return x / 2 * (1 + std::erf(x / std::sqrt(2.0)));
        return heading.startsWith("$SiLU")   ? x / (1 + std::exp(-x))
               : heading.startsWith("$ReLU") ? std::max(0.0, x)
                                             : NAN;
    }

    /// The first of a row's results that does not follow from what is shown before it; or nothing.
    static QString wrongSum(const tour::WorkedTable& table, const QStringList& cells, Activation activation)
    {
        QStringList words{cells[0]};
        for (qsizetype i = 1; i < cells.size(); ++i) {
            const tour::WorkedTable::Term& term = table.terms[i];
            if (term.sign != "=" && term.sign != "→") {
                words << term.sign << cells[i];
                continue;
            }
            const Range result = evaluate(words).through(
                [&](double x) { return term.sign == "=" ? x : applied(term.heading, x, activation); });
            if (!result.meets(Range::read(cells[i])))
                return words.join(' ') + ' ' + term.sign + ' ' + cells[i];
            words = QStringList{cells[i]};
        }
        return words.size() == 1 ? QString() : "no result after " + words.join(' ');
    }

    static Vector vectorOf(const tour::Numbers& numbers)
    {
        return Eigen::Map<const Vector>(numbers.data(), Eigen::Index(numbers.size()));
    }

    static float gap(const tour::Numbers& numbers, const Vector& expected)
    {
        return qsizetype(numbers.size()) == expected.size() ? (vectorOf(numbers) - expected).cwiseAbs().maxCoeff()
                                                            : INFINITY;
    }

    static void addCases()
    {
        QTest::addColumn<QString>("model");
        QTest::addColumn<QString>("flags");
        for (const char* model :
             {"vit", "deit-teacher", "dinov2", "dinov2-registers", "dinov2-swiglu", "timm-avg", "timm-avgmax",
              "timm-max", "timm-clip", "timm-deit3", "timm-hybrid", "timm-registers"})
            QTest::newRow(model) << model << "query=2,1 layer=2 head=2 key=1,2";
        for (const char* model : {"folders/multi-label", "folders/one-output", "folders/regression", "folders/grey",
                                  "vit-pytorch/wide-heads.safetensors", "vit-pytorch/narrow-heads.safetensors",
                                  "vit-pytorch/grey.safetensors"})
            QTest::newRow(model) << QString("../checkpoints/") + model
                                 << "query=2,1 layer=2 head=2 key=1,2 temperature=2 attention-heads=2";
        QTest::newRow("taught MLP head") << "vit"
                                         << "query=2,2 classes=" + fixture("classes/mlp.vitrine-classes");
        QTest::newRow("class token, warm") << "vit"
                                           << "query=cls layer=1 head=1 temperature=2.5 input-size=48x32";
        QTest::newRow("experiments, cold") << "vit"
                                           << "query=1,1 layer=3 head=1 mask=1,1:2,2 shuffle=4 no-positions "
                                              "mute-head=3,2 skip-layer=1 temperature=0.1";
    }

private slots:
    void theSumsOnThePageAreRight_data() { addCases(); }

    void theSumsOnThePageAreRight()
    {
        QFETCH(QString, model);
        QFETCH(QString, flags);
        Cache cache;
        CacheAccess access(cache);
        for (const tour::Stop& stop : tour::stops()) {
            if (flags.contains("query=cls") && stop.number < tour::firstTokenStep)
                continue;
            const Scene scene = sceneOf(flags + " view=" + stop.name, model);
            const ViewInput input = ResolvedScene(scene, access, OutOfRange::Refuse).inputs[0];
            const tour::Step step = tour::stepFor(stop, input);
            const QString page = renderFigure(scene, access, {{980, 508}}).figure.words();
            const std::vector<QStringList> cells = step.table.cells();
            QVERIFY(!cells.empty() || (stop.name == "tour-classes" && input.run->shape().classes == 0));

            for (const QStringList& row : cells) {
                const QString wrong = wrongSum(step.table, row, input.run->model->model->activation);
                QVERIFY2(wrong.isEmpty(), qPrintable(stop.name + ": " + wrong));
                for (const QString& cell : row)
                    QVERIFY2(page.contains(cell), qPrintable(stop.name + " hides " + cell));
            }

            // The line under the table accounts for everything else.
            QMap<QString, QString> lasts;
            for (std::size_t row = 0; row < cells.size(); ++row)
                lasts[step.table.rows[row].label] = cells[row].back();
            const QStringList worked = lasts.values().join(" + ").split(' ');
            const QStringList closing = step.table.closing.split(' ', Qt::SkipEmptyParts);
            if (closing.size() == 1) {
                QVERIFY(evaluate(worked + QStringList{"+", closing[0]}).meets({1, 1}));
            } else if (!closing.isEmpty()) {
                QVERIFY(evaluate(worked).meets(Range::read(closing[0])));
                QVERIFY(evaluate(closing.mid(0, 3)).meets(Range::read(closing[4])));
            }
        }
    }

    void eachStepEndsWhereTheTraceDoes_data() { addCases(); }

    void eachStepEndsWhereTheTraceDoes()
    {
        QFETCH(QString, model);
        QFETCH(QString, flags);
        Cache cache;
        CacheAccess access(cache);
        const auto inputOf = [&](const QString& name) {
            return ResolvedScene(sceneOf(flags + " view=tour-" + name, model), access, OutOfRange::Refuse).inputs[0];
        };
        const auto end = [&](const QString& name) {
            const tour::Step step = tour::stepFor(tour::stops()[tour::stopIndex("tour-" + name)], inputOf(name));
            // The numbers that are worked are among those that the step ends with.
            for (const tour::WorkedTable::Row& row : step.table.rows)
                if ((row.label.startsWith("Number ") || row.label.startsWith("Unit ")) &&
                    !(name == "embedding" && model.contains("vit-pytorch"))) // A norm follows.
                    [&] {
                        QVERIFY(std::abs(row.values.back() - step.result[row.label.section(' ', 1).toInt() - 1]) <
                                1e-6);
                    }();
            return step.result;
        };
        const ViewInput input = inputOf("attention");
        const Trace& trace = input.trace();
        const Model& weights = *input.run->model->model;
        const int token = input.at.token;
        const HeadId head = input.at.headId();
        const Block& block = weights.blocks[head.layer];
        const int width = weights.shape.headWidth();
        const auto normed = [](const LayerNorm& norm, Matrix x) {
            norm.apply(x, x);
            return x;
        };
        constexpr float tolerance = 2e-5F;

        QCOMPARE(gap(end("position"), trace.hidden(0).row(token)), 0.0F);
        if (input.at.patch) {
            const Embedding& embedding = weights.embedding;
            Matrix patch = vectorOf(end("patches")).replicate(1, 3 / weights.shape.channels);
            patch = embedding.projection.apply(embedding.patchNorm ? normed(*embedding.patchNorm, patch) : patch);
            QVERIFY(gap(end("embedding"), embedding.projectedNorm ? normed(*embedding.projectedNorm, patch) : patch) <
                    tolerance);
            Matrix first = vectorOf(end("embedding"));
            if (!trace.experiments().noPositions)
                first += weights.embedding.positions(trace.geometry().grid()).row(token);
            QVERIFY(gap(end("position"), weights.embedding.norm ? normed(*weights.embedding.norm, first) : first) <
                    tolerance);
        }

        const Matrix levelled = normed(block.attentionNorm, trace.hidden(head.layer));
        QVERIFY(gap(end("norm"), levelled.row(token)) < tolerance);
        QCOMPARE(gap(end("attention"), trace.attentionRow(head, token)), 0.0F);
        const Matrix values =
            block.qkv.apply(levelled).middleCols(2 * weights.shape.attentionWidth() + head.head * width, width);
        QVERIFY(gap(end("values"), trace.attentionRow(head, token) * values) < tolerance);

        Matrix z = vectorOf(end("join"));
        QVERIFY(gap(end("mlp-norm"), normed(block.mlpNorm, z)) < tolerance);
        block.narrow.addTo(vectorOf(end("mlp")), block.mlpScale, z);
        QVERIFY(gap(end("narrow"), z) < tolerance);
        QCOMPARE(gap(end("narrow"), trace.hidden(head.layer + 1).row(token)), 0.0F);
        QCOMPARE(gap(end("layers"), trace.hidden(head.layer + 1).row(token)), 0.0F);
        QCOMPARE(gap(end("readout"), trace.output().features), 0.0F);
        if (weights.shape.classes > 0) {
            const Eigen::ArrayXd powers =
                (Vector::Map(input.run->logits.data(), std::ssize(input.run->logits)).cast<double>().array() /
                 inputOf("classes").spec.temperature)
                    .exp()
                    .transpose();
            const Eigen::ArrayXd scores = weights.shape.scoring == Scoring::Softmax
                                              ? Eigen::ArrayXd(powers / powers.sum())
                                          : weights.shape.scoring == Scoring::Sigmoid
                                              ? Eigen::ArrayXd(powers / (1 + powers))
                                              : Eigen::ArrayXd(inputOf("classes").spec.temperature * powers.log());
            QVERIFY(gap(end("classes"), scores.cast<float>().matrix().transpose()) < tolerance);
        }
    }

    void theWordsAreWholeForEveryFamily_data() { addCases(); }

    void theWordsAreWholeForEveryFamily()
    {
        QFETCH(QString, model);
        QFETCH(QString, flags);
        Cache cache;
        CacheAccess access(cache);
        const QRegularExpression unresolved(R"(<\w+>|\[!?[a-z]\w+[ \]]|…$)");
        for (const tour::Stop& stop : tour::stops()) {
            if (flags.contains("query=cls") && stop.number < tour::firstTokenStep)
                continue;
            const Scene scene = sceneOf(flags + " view=" + stop.name, model);
            const ViewInput input = ResolvedScene(scene, access, OutOfRange::Refuse).inputs[0];
            const tour::Step step = tour::stepFor(stop, input);
            const tour::Script panel(stop.name, *input.run, input.at);
            QStringList texts{panel["label"], panel["title"], panel["text"], panel["try"]};
            for (int column = 0; column < int(step.columns.size()) && !step.table.rows.empty(); ++column) {
                texts << step.script.ofColumn(column, "equation") << step.script.ofColumn(column, "words");
                QCOMPARE(step.script.ofColumn(column, "equation").count('$'), 2);
                if (!step.columns[column].hasBar)
                    texts << step.script.ofColumn(column, "shape") << step.table.note;
            }
            for (const QString& text : texts)
                QVERIFY2(!text.isEmpty() && !text.contains(unresolved), qPrintable(stop.name + ": " + text));
        }
    }

    void theWordsFollowTheModel()
    {
        Cache cache;
        CacheAccess access(cache);
        const auto words = [&](const QString& stop, const QString& model) {
            return ResolvedScene(sceneOf("view=tour-" + stop, model), access, OutOfRange::Refuse).caption().shows;
        };
        QVERIFY(words("position", "vit").contains("16 patches make 17 tokens"));
        QVERIFY(words("position", "deit-teacher").contains("distillation token"));
        QVERIFY(words("position", "dinov2-registers").contains("registers"));
        QVERIFY(words("position", "timm-avg").contains("no class token"));
        QVERIFY(words("readout", "timm-max").contains("largest value"));
        QVERIFY(words("patches", "timm-hybrid").contains("CNN"));
        QVERIFY(words("mlp", "dinov2-swiglu").contains("gates"));
        QVERIFY(words("classes classes=" + fixture("classes/mlp.vitrine-classes"), "vit").contains("hidden layer"));
        QVERIFY(words("classes", "dinov2").contains("no classification head"));
    }

    void theWorkedFiltersAreThoseThatMatchThePatch()
    {
        Cache cache;
        CacheAccess access(cache);
        for (const char* patch : {"1,1", "2,3", "4,2"}) {
            const ViewInput input =
                ResolvedScene(sceneOf(QString("view=tour-embedding query=") + patch), access, OutOfRange::Refuse)
                    .inputs[0];
            const tour::Step step = tour::stepFor(tour::stops()[1], input);
            const Vector matches = vectorOf(step.result) - input.run->model->model->embedding.projection.bias();
            const auto matchOf = [&](int row) {
                return step.table.rows[row].values[4] - step.table.rows[row].values[3];
            };
            QVERIFY(std::abs(matchOf(1) - matches.tail(matches.size() - 1).maxCoeff()) < 1e-6);
            QVERIFY(std::abs(matchOf(2) - matches.tail(matches.size() - 1).minCoeff()) < 1e-6);
        }
    }

    void whatCannotBeWorkedIsRefused()
    {
        Cache cache;
        CacheAccess access(cache);
        const auto show = [&](const QString& flags) {
            return ResolvedScene(sceneOf(flags), access, OutOfRange::Refuse);
        };
        VERIFY_REFUSED(show("view=tour-narrow layer=2 skip-layer=2"), "skipped");
        VERIFY_REFUSED(show("view=tour-values layer=2 head=1 mute-head=2,1"), "muted");
        VERIFY_REFUSED(show("view=tour-patches query=cls"), "follows a patch");
        VERIFY_REFUSED(show("view=tour-norm query=mean"), "one token");
        VERIFY_REFUSED(show("view=tour-attention key=9,9"), "from 1,1 to 4,4");
        VERIFY_REFUSED(show("view=tour-attention key=cls"), "not one of the patches");
    }

    void everySymbolHasAGlyph()
    {
        const QRawFont math(QString(":/fonts/latinmodern-math.otf"), 10);
        const QRawFont plain = QRawFont::fromFont(typeface(14));
        const QStringList parts = QString::fromUtf8(contents(":/tour/steps.json")).split('$');
        QVERIFY(parts.size() > 100 && parts.size() % 2 == 1);
        for (int i = 0; i < parts.size(); ++i)
            for (const QChar c : parts[i])
                QVERIFY2(c.isSpace() || (i % 2 == 1 ? math : plain).supportsCharacter(c), qPrintable(QString(c)));
    }

    void scriptsStackAndRootsCover()
    {
        const TextStyle style{20};
        const auto width = [&](const char* equation) { return formulaWidth(QString("$%1$").arg(equation), style); };
        QCOMPARE(width("*z_{123}^0"), width("*z_{123}"));
        QVERIFY(width("*z_{123}") < width("*z 123"));
        QVERIFY(width("√{64}") > width("64") && width("a + b") > width("a{+}b"));
    }
};

VITRINE_TEST(TourStepsTest)
#include "TourStepsTest.moc"

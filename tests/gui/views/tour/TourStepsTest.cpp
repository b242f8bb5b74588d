#include "core/model/Trace.h"
#include "gui/draw/Math.h"
#include "gui/views/layout/RenderedFigure.h"
#include "gui/views/layout/ResolvedScene.h"
#include "gui/views/tour/Glossary.h"
#include "gui/views/tour/Step.h"
#include "tests/gui/views/tour/Arithmetic.h"
#include "tests/support/Scenes.h"

#include <QRawFont>
#include <QRegularExpression>

#include <map>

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
        for (const char* model : {"vit", "deit-teacher", "dinov2", "dinov2-registers", "dinov2-swiglu", "timm-avg",
                                  "timm-avgmax", "timm-max", "timm-clip", "timm-deit3", "timm-hybrid", "timm-registers",
                                  "dinov3", "timm-dinov3-gated", "mae"})
            QTest::newRow(model) << model << "query=2,1 layer=2 head=2 key=1,2";
        for (const char* model : {"folders/multi-label", "folders/one-output", "folders/regression", "folders/grey",
                                  "vit-pytorch/wide-heads.safetensors", "vit-pytorch/narrow-heads.safetensors",
                                  "vit-pytorch/grey.safetensors"})
            QTest::newRow(model)
                << QString("../checkpoints/") + model
                << "query=2,1 layer=2 head=2 key=1,2 temperature=2 attention-heads=2 normalize=imagenet";
        for (const char* model : {"clip", "siglip"})
            QTest::newRow(model) << model << "query=2,1 layer=2 head=2 key=1,2 prompt={} word=cat\ndog\nflag\ncup";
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
            if ((flags.contains("query=cls") && stop.number < tour::firstTokenStep) ||
                !stop.suits(*tryGetModel(access, sceneOf(flags, model).run)))
                continue;
            const Scene scene = sceneOf(flags + " view=" + stop.name, model);
            const ViewInput input = ResolvedScene(scene, access, OutOfRange::Refuse).inputs[0];
            const tour::Step step = tour::stepFor(stop, input);
            const QString page = renderFigure(scene, access, {{980, 508}}).figure.words();
            const std::vector<QStringList> cells = step.table.cells();
            QVERIFY(!cells.empty() || stop.name == "tour-text" ||
                    (stop.name == "tour-classes" && input.run->shape().classes == 0));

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
            if ((flags.contains("query=cls") && stop.number < tour::firstTokenStep) ||
                !stop.suits(*tryGetModel(access, sceneOf(flags, model).run)))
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

    void noTermComesBeforeItsDefinition_data() { addCases(); }

    /// The architecture's boxes only name the parts, as the buttons that lead to the steps do.
    void noTermComesBeforeItsDefinition()
    {
        QFETCH(QString, model);
        QFETCH(QString, flags);
        flags.replace("query=cls", "query=1,1");
        Cache cache;
        CacheAccess access(cache);
        QSet<const GlossaryEntry*> known;
        QStringList faults;
        for (const View* view : viewsOn(Page::Tour)) {
            const QString name = view->info().name;
            const Scene scene = sceneOf(flags + " view=" + name, model);
            if (!view->suits(*tryGetModel(access, scene.run)))
                continue;
            const ViewInput input = ResolvedScene(scene, access, OutOfRange::Refuse).inputs[0];
            const tour::Script script(name, *input.run, input.at);
            // The panel sets a term in bold where it first comes, so that sentence must be the one that is marked.
            for (const char* key : {"text", "try"})
                for (const QString& sentence : script.marked(key).split(QRegularExpression(R"((?<=\.)\s)"))) {
                    for (const GlossaryEntry* term : termsDefinedIn(sentence))
                        known << term;
                    for (const TermUse& use : termsIn(sentence))
                        if (!known.contains(use.term))
                            faults << name + " says " + use.term->name + " in: " + sentence;
                }
            if (name == "architecture")
                continue;
            const tour::Step step = tour::stepFor(tour::stops()[tour::stopIndex(name)], input);
            QString shown = script["title"] + '\n' + renderFigure(scene, access, {{980, 508}}).figure.words();
            for (int column = 0; column < int(step.columns.size()); ++column)
                shown += '\n' + step.script.ofColumn(column, "equation");
            for (const TermUse& use : termsIn(shown))
                if (!known.contains(use.term))
                    faults << name + " shows " + use.term->name;
        }
        QVERIFY2(faults.isEmpty(), qPrintable(faults.join('\n')));
        QVERIFY(known.size() >= 25);
    }

    void keysAreNotLetteredLikeTheMatrixAndEachHasARole()
    {
        Cache cache;
        CacheAccess access(cache);
        const auto words = [&](const QString& flags, QSize size) {
            return renderFigure(sceneOf("view=tour-attention " + flags), access, {size}).figure.words();
        };
        QVERIFY(words("query=2,2", {980, 508}).contains("k₂ the query's best neighbour"));
        QVERIFY(words("query=2,2 key=4,4", {980, 508}).contains("k₂ the chosen patch"));
        // On the photo, at the head of its row, and in the note; also where only one picture fits.
        for (const QSize size : {QSize(980, 508), QSize(716, 508), QSize(560, 556)})
            for (const char* key : {"k₁", "k₂", "k₃"})
                QCOMPARE(words("query=2,2 input-size=112", size).count(key), 3);
    }

    void everyPictureAndNumberShowsBesideTheSlideList()
    {
        Cache cache;
        CacheAccess access(cache);
        // The canvas of a window of 1280 x 720 and of 1366 x 768 with the list open, and of 1920 x 1080 without.
        for (const QSize size : {QSize(716, 508), QSize(802, 556), QSize(1620, 868)})
            for (const tour::Stop& stop : tour::stops()) {
                if (stop.unsuitable) // LayoutTest covers these, in their own models.
                    continue;
                const Scene scene = sceneOf("query=2,2 view=" + stop.name);
                const tour::Step step = tour::stepFor(stop, ResolvedScene(scene, access, OutOfRange::Refuse).inputs[0]);
                const Figure figure = renderFigure(scene, access, {size}).figure;
                const QString page = figure.words().simplified();
                QStringList wanted;
                for (int column = 0; column < int(step.columns.size()); ++column)
                    wanted << step.script.ofColumn(column, "words").section('$', 0, 0).trimmed();
                for (const QStringList& row : step.table.cells())
                    wanted << row;
                for (const QString& each : wanted)
                    QVERIFY2(page.contains(each), qPrintable(stop.name + " lacks " + each + ": " + page));
                QVERIFY2(!page.contains(u'…'), qPrintable(stop.name + ": " + page));

                QRectF drawn;
                for (const Item& item : figure.groups[0].items)
                    if (const auto* shape = std::get_if<Shape>(&item))
                        drawn |= shape->path.boundingRect();
                QVERIFY2(drawn.height() > 0.85 * size.height() && drawn.bottom() < size.height(),
                         qPrintable(stop.name));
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

    void theArchitectureFollowsTheModel()
    {
        Cache cache;
        CacheAccess access(cache);
        const auto check = [&](const QString& model, const QStringList& present, const QStringList& absent) {
            const QString page =
                renderFigure(sceneOf("view=architecture", model), access, {{1400, 700}}).figure.words().simplified();
            for (const QString& words : present)
                QVERIFY2(page.contains(words), qPrintable(model + " lacks " + words + ": " + page));
            for (const QString& words : absent)
                QVERIFY2(!page.contains(words), qPrintable(model + " has " + words));
        };
        check(
            "vit",
            {"17 tokens", "4 layers", "3 heads", "Class token", "10 outputs", "Patch embedding", "Classification head"},
            {"reg.", "dist.", "CNN"});
        check("deit-teacher", {"dist.", "Class and dist."}, {});
        check("dinov2-registers", {"reg."}, {});
        check("dinov2-swiglu", {"Gated MLP"}, {});
        check("timm-avg", {"Pooling: mean"}, {"Class token"});
        check("timm-max", {"Pooling: max"}, {});
        check("timm-hybrid", {"CNN"}, {});
        check("vit-backbone", {"No head"}, {"outputs"});
    }

    void theSequenceNeverLinesUpAsThePhotoDoes()
    {
        Cache cache;
        CacheAccess access(cache);
        for (const int columns : {4, 7, 14})
            for (const QSize size : {QSize(716, 508), QSize(980, 508), QSize(1620, 868)}) {
                const Scene scene = sceneOf(QString("view=tour-patches query=1,1 input-size=%1").arg(8 * columns));
                const Figure figure = renderFigure(scene, access, {size}).figure;
                std::map<double, int> lines;
                for (const Item& item : figure.groups[0].items)
                    if (const auto* picture = std::get_if<Picture>(&item))
                        ++lines[picture->rect.top()];
                const int across =
                    std::ranges::max_element(lines, {}, [](const auto& line) { return line.second; })->second;
                QVERIFY2(across > 1 && across % columns != 0, qPrintable(QString::number(across)));
            }
    }

    void everyViewNamesItsPaper()
    {
        for (const View* view : views())
            QVERIFY2(paperOf(view->info().name) || view->name() == FigureSpec::textSlide || view == &ownMapView(),
                     qPrintable(view->info().name));
        QStringList named;
        for (const GlossaryEntry& paper : glossaryPapers())
            for (const QString& name : paper.aliases)
                named << viewNamed(name).info().name;
        QCOMPARE(named.removeDuplicates(), 0);
    }

    void termsAreFoundByTheirLongestSpelling()
    {
        QStringList found;
        for (const TermUse& use :
             termsIn("Class tokens, “head cabbage”, ahead: the classification head and heads' queries"))
            found << use.term->name;
        QCOMPARE(found, (QStringList{"Class token", "Classification head", "Attention head", "Query"}));
        for (const GlossaryEntry& term : glossaryTerms()) {
            QVERIFY2(term.meaning.endsWith('.'), qPrintable(term.name));
            for (const QString& spelling : QStringList{term.name} + term.aliases)
                QVERIFY2(termsIn(spelling).size() == 1 && termsIn(spelling)[0].term == &term, qPrintable(spelling));
        }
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

#include "gui/draw/Math.h"
#include "gui/draw/Painter.h"
#include "gui/draw/SvgWriter.h"
#include "gui/export/SheetLayout.h"
#include "gui/views/text/Latex.h"
#include "gui/views/text/Markup.h"
#include "tests/support/Scenes.h"

#include <QRandomGenerator>
#include <QRegularExpression>

using namespace vitrine;
using namespace vitrine::test;

class TextViewTest : public QObject {
    Q_OBJECT

    static QPainterPath outlineOf(const QString& equation)
    {
        Figure figure;
        drawFormula(figure, {}, '$' + equation + '$', {20, Qt::black});
        return std::get<Shape>(figure.group().items.at(0)).path;
    }

    Figure drawn(const Scene& scene)
    {
        CacheAccess access(m_cache);
        return composeSheet(ResolvedScene(scene, access, OutOfRange::Refuse), scene.sheet);
    }

    Cache m_cache;

private slots:
    void latexIsSetAsTheTourSetsIt()
    {
        for (const auto& [latex, ours] : std::initializer_list<std::pair<QString, QString>>{
                 {R"($QK^\top$)", "Q K^⊤"},
                 {R"(\mathbf{z}_{\ell-1} + \mathrm{MLP}(x'))", "*z_{ℓ−1} + MLP(x′)"},
                 {R"(\frac{q\cdot k}{\sqrt{D_h}})", "⁄{q · k}{√{D_h}}"},
                 {R"(\frac{a+b}{2c})", "⁄{a + b}{2 c}"},
                 {R"(\exp(s_i) \text{ for all } 1,000)", "exp(s_i) ~for~all~ 1,000"}})
            QVERIFY2(outlineOf(equationFromLatex(latex)) == outlineOf(ours), qPrintable(equationFromLatex(latex)));
    }

    void bracketsKeepAnEquationsValue()
    {
        for (const auto& [latex, ours] :
             std::initializer_list<std::pair<QString, QString>>{{R"(\frac{a}{b}^2)", "(⁄{a}{b})^2"},
                                                                {R"({x \frac{a}{b}}^2)", "(x ⁄{a}{b})^2"},
                                                                {R"(\frac{a}{b^2})", "⁄{a}{b^2}"},
                                                                {R"(\frac{x}{\frac{c}{d}})", "⁄{x}{⁄{c}{d}}"},
                                                                {R"(\frac12 x)", "⁄{1}{2} x"},
                                                                {R"(\sqrt[3]{x})", "(x)^{1/3}"}})
            QVERIFY2(outlineOf(equationFromLatex(latex)) == outlineOf(ours), qPrintable(equationFromLatex(latex)));
        QVERIFY_THROWS_EXCEPTION(Error, equationFromLatex("a^2^3"));
    }

    void fractionsAreStackedAndAccentsStandAbove()
    {
        const auto box = [](const QString& latex) { return equationBox(equationFromLatex(latex), {20}); };
        QVERIFY(box("\\frac{xx}{xx}").width() < box("xxx").width() &&
                box("\\frac{x}{x}").height() > 2 * box("x").height());
        QVERIFY(box("(\\frac{x}{x})").height() > box("\\frac{x}{x}").height());
        for (const QString accent : {"hat", "bar", "tilde", "vec", "dot"})
            QVERIFY(box('\\' + accent + " x").top() < box("x").top() - 2 &&
                    box('\\' + accent + " x").width() == box("x").width());
    }

    void onlyWholeMarksChangeALine()
    {
        const MarkedLine line("- A **bold [link](https://example.org/a_(b))** and $x^2$.");
        QVERIFY(line.isBullet);
        QCOMPARE(line.spans, (QList<TextSpan>{{"A "},
                                              {"bold ", true},
                                              {"link", true, false, "https://example.org/a_(b)"},
                                              {" and "},
                                              {"x^{2}", false, true},
                                              {"."}}));
        for (const QString typed : {"$5 or $10", "from $5-$10", "2**8 or 2**16", "a ** b ** c", "[1](2)", "$\\nothing$",
                                    "[a](javascript:alert(1))", "[a](file:///a)", "<b>a</b> *b*"})
            for (const TextSpan& span : MarkedLine(typed).spans)
                QVERIFY2(span == TextSpan{span.text} && typed.contains(span.text), qPrintable(typed));
        QCOMPARE(MarkedLine("\\$x$").spans, (QList<TextSpan>{{"$"}, {"x$"}}));
    }

    void aLinkCanBeFollowed()
    {
        Scene scene = sceneOf("view=text");
        scene.figure.lines = {"See [the paper](https://example.org/?a=1&b=2)."};
        const Figure figure = drawn(scene);
        QVERIFY(toSvg(figure, {}, {}).contains("href=\"https://example.org/?a=1&amp;b=2\""));
        QVERIFY(toPdf(figure, figure.inches, {}).contains("/URI (https://example.org/?a=1&b=2)"));
    }

    void anyEquationIsSetOrRefused()
    {
        for (const QString latex : {"{a", "a}", "a^", R"(\frac{a})", R"(\unknown)", "a$b", "a\\", "🐈"})
            QVERIFY_THROWS_EXCEPTION(Error, equationFromLatex(latex));
        QVERIFY_THROWS_EXCEPTION(Error, equationFromLatex(QString(100'000, '{')));

        const QStringList pieces =
            QString(R"({ } ^ _ ' * ~ a 1 \frac \sqrt \mathbf \text \left \hat ) \pi ( ,)").split(' ');
        QRandomGenerator random(1);
        int set = 0;
        for (int trial = 0; trial < 2000; ++trial) {
            QString latex;
            for (int count = random.bounded(1, 8); count > 0; --count)
                latex += pieces[random.bounded(pieces.size())] + ' ';
            try {
                QVERIFY2(std::isfinite(formulaWidth('$' + equationFromLatex(latex) + '$', {})), qPrintable(latex));
                ++set;
            } catch (const Error& error) {
                QCOMPARE(error.code(), Error::Code::Usage);
            }
        }
        QVERIFY(set > 200);
    }

    void everyWordStaysTextAndOnTheSheet()
    {
        for (const char* paper : {"16:9", "4:3", "column", "photo", "two-column"})
            for (const int count : {1, 12}) {
                Scene scene = sceneOf(QString("view=text picture equation=a^2 size=") + paper);
                scene.figure.lines = QStringList(count, "- $5 or $6, <b>and</b> a few more words, to fill the line up");
                const Figure figure = drawn(scene);
                QCOMPARE(figure.words().count("$5 or $6, <b>and</b> a few more words, to fill the line up"), count);
                QVERIFY(!figure.words().contains('%')); // No prediction stands beside it.
                for (const Group& group : figure.groups)
                    for (const Item& item : group.items)
                        if (const auto* shape = std::get_if<Shape>(&item))
                            QVERIFY2(QRectF({}, figure.size).contains(shape->path.boundingRect()), paper);
            }
    }

    void tooMuchTextIsRefused()
    {
        Scene scene = sceneOf("view=text");
        scene.figure.lines = {QString(901, 'a')};
        QVERIFY_THROWS_EXCEPTION(Error, drawn(scene));
    }
};

VITRINE_TEST(TextViewTest)
#include "TextViewTest.moc"

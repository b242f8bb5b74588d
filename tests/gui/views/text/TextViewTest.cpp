#include "gui/draw/Math.h"
#include "gui/export/SheetLayout.h"
#include "gui/views/text/Latex.h"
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
                 {R"(\frac{q\cdot k}{\sqrt{D_h}})", "q · k~/~√{D_h}"},
                 {R"(\frac{a+b}{2c})", "(a + b)~/~(2 c)"},
                 {R"(\exp(s_i) \text{ for all } 1,000)", "exp(s_i) ~for~all~ 1,000"}})
            QVERIFY2(outlineOf(equationFromLatex(latex)) == outlineOf(ours), qPrintable(equationFromLatex(latex)));
    }

    void bracketsKeepAnEquationsValue()
    {
        for (const auto& [latex, bracketed] :
             std::initializer_list<std::pair<QString, QString>>{{R"(\frac{a}{b}^2)", "(a/b)^2"},
                                                                {R"(\frac{a}{b^2})", "a/b^2"},
                                                                {R"(\frac{x}{\frac{c}{d}})", "x/(c/d)"},
                                                                {R"(\frac{\frac{x}{c}}{d})", "(x/c)/d"},
                                                                {R"(\frac{1}{2} x)", "(1/2)x"},
                                                                {R"(\frac{1}{2} + x)", "1/2+x"},
                                                                {R"(\frac{a}{b}\frac{c}{d})", "(a/b)(c/d)"},
                                                                {R"(x / \frac{a}{b})", "x/(a/b)"},
                                                                {R"(\frac{a \pm b}{c})", "(a±b)/c"},
                                                                {R"(\sqrt[3]{x})", "(x)^1/3"}})
            QCOMPARE(equationFromLatex(latex).remove(QRegularExpression("[{}~ ]")), bracketed);
        QVERIFY_THROWS_EXCEPTION(Error, equationFromLatex("a^2^3"));
    }

    void anyEquationIsSetOrRefused()
    {
        for (const QString latex : {"{a", "a}", "a^", R"(\frac{a})", R"(\unknown)", "a$b", "a\\", "🐈"})
            QVERIFY_THROWS_EXCEPTION(Error, equationFromLatex(latex));
        QVERIFY_THROWS_EXCEPTION(Error, equationFromLatex(QString(100'000, '{')));

        const QStringList pieces = QString(R"({ } ^ _ ' * ~ a 1 \frac \sqrt \mathbf \text \left \pi ( ,)").split(' ');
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

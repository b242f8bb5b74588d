#include "gui/engine/lessons/LessonFile.h"
#include "gui/io/SafeFile.h"
#include "tests/gui/commands/CommandShell.h"
#include "tests/support/Scenes.h"

#include <QDir>
#include <QJsonArray>
#include <QJsonObject>

using namespace vitrine;
using namespace vitrine::test;

class CollectTest : public QObject, CommandShell {
    Q_OBJECT

    void handIn(const QString& file, const QString& student, const QString& answer, const QString& flags = {})
    {
        Lesson lesson{{captureSlide(sceneOf("view=rollout " + flags))}, student};
        lesson.slides[0].question = "Why?";
        lesson.slides[0].answer = answer;
        QVERIFY(QDir().mkpath(QFileInfo(inFolder(file)).path()));
        writeFile(inFolder(file + lessonSuffix), encodeLesson(lesson));
    }

    QString topClass(const QString& flags)
    {
        const Outcome outcome = shell("vitrine classify $P --model $M --top 1 " + flags);
        return QRegularExpression(R"(\d+\.\d%)").match(outcome.out).captured();
    }

private slots:
    void predictionsAreComputedAgain()
    {
        handIn("one/a", "First", "Because", "shuffle=2 mute-head=1,1");
        QCOMPARE(shell("vitrine collect one --model $M -o one.csv").status, 0);
        const QString row = contents(inFolder("one.csv")).split('\n')[1];
        const QString before = topClass({});
        const QString after = topClass("--shuffle 2 --mute-head 1,1");
        QVERIFY(!before.isEmpty() && before != after);
        QVERIFY2(row.contains(QRegularExpression(before + ".*" + after)), qPrintable(row));
    }

    void namesAndAnswersStayText()
    {
        const QStringList texts{"=1+1", "+1", "-1", "@SUM(A1)", "1/2", "007"};
        for (int index = 0; index < texts.size(); ++index)
            handIn(QString("text/%1").arg(index), texts[index], texts[index]);
        handIn("text/markup", "<b>$x$</b>", "**a**, \"b\"");
        QCOMPARE(shell("vitrine collect text --model $M -o text.csv").status, 0);
        const QString table = contents(inFolder("text.csv"));
        for (const QString& text : texts)
            QCOMPARE(table.count("\"'" + text + '"'), 2);
        QVERIFY(table.contains(R"("**a**, ""b""")"));
        const Outcome pdf = shell("vitrine collect text --model $M -o text.pdf && pdftotext text.pdf -");
        QVERIFY2(pdf.out.contains("<b>$x$") && pdf.out.contains("**a**, \"b\""), qPrintable(pdf.out + pdf.err));
        QCOMPARE(pdf.out.count('\f'), texts.size() + 1);
    }

    void aBrokenHandInIsNamedAndTheRestAreDone()
    {
        handIn("mixed/a", "First", "Yes");
        handIn("mixed/b-nameless", "", "Yes");
        handIn("mixed/d-too-deep", "Third", "Yes", "mute-head=99,1");
        handIn("mixed/e/f", "Last", "No");
        writeFile(inFolder("mixed/c-cut.vitrine-lesson"), contents(inFolder("mixed/a.vitrine-lesson")).left(300));
        const Outcome outcome = shell("vitrine collect mixed --model $M -o mixed.csv");
        QCOMPARE(outcome.status, 1);
        for (const char* words : {"b-nameless", "c-cut", "d-too-deep", "Collected 2 of 5"})
            QVERIFY2(outcome.err.contains(words), qPrintable(outcome.err));
        const QByteArray table = contents(inFolder("mixed.csv"));
        QVERIFY(table.count('\n') == 3 && table.contains("First") && table.contains("Last"));
    }

    void anExportedHandInShowsItsAnswer()
    {
        handIn("single", "First", "Because of the ears");
        const Outcome pdf = shell("vitrine export single.vitrine-lesson --model $M -o s.pdf && pdftotext s.pdf -");
        QVERIFY2(pdf.out.contains("First answered") && pdf.out.contains("Because of the ears"), qPrintable(pdf.err));
    }

    void marksAreNotReplaced()
    {
        handIn("marked/a", "First", "Yes");
        const QString collect = "vitrine collect marked --model $M -o marked.";
        for (const char* suffix : {"csv", "pdf"}) {
            QCOMPARE(shell(collect + suffix + " && seq 100 >> marked." + suffix).status, 0);
            QVERIFY(shell(collect + suffix).status != 0);
            QVERIFY(contents(inFolder(QString("marked.") + suffix)).endsWith("100\n"));
        }
    }
};

VITRINE_TEST(CollectTest)
#include "CollectTest.moc"

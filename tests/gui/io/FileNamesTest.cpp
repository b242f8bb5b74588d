#include "gui/io/FileNames.h"
#include "gui/engine/KeptFiles.h"
#include "gui/export/CommandText.h"
#include "gui/io/Zip.h"
#include "tests/gui/commands/CommandShell.h"
#include "tests/gui/io/Helpers.h"

#include <QDirIterator>
#include <QJsonArray>

using namespace vitrine;
using namespace vitrine::test;

class FileNamesTest : public QObject, CommandShell {
    Q_OBJECT

    const QStringList m_forbidden{"CON", "con.png", "NUL.tar.gz", "COM1.png", "lpt²", "aux .png", "a:b.png", "ab:c.png",
                                  "a?b", "a*b",     "a<b",        "a>b",      "a|b",  "a\"b",     "a.",      "a "};

private slots:
    void windowsGetsNamesThatItAllowsAndThatDiffer()
    {
        QSet<QString> names;
        for (const QString& name : m_forbidden) {
            QVERIFY2(windowsName(name) != name, qPrintable(name));
            QCOMPARE(windowsName(windowsName(name)), windowsName(name));
            names << windowsName(name);
        }
        QCOMPARE(names.size(), m_forbidden.size());
        for (const QString name : {"console.png", "COM10", "a.con", "猫 é [1].png", ".hidden"})
            QCOMPARE(windowsName(name), name);
    }

    void anOutputIsWrittenUnderItsNameOrRefused()
    {
        for (const QString& name : m_forbidden) {
            const QTemporaryDir folder;
            const QString path = folder.path() + '/' + name;
            if (isWindows) {
                VERIFY_REFUSED(writeFile(path, "x"), "Windows does not allow this name");
                QVERIFY(QDir(folder.path()).isEmpty());
            } else {
                writeFile(path, "x");
                QCOMPARE(QDir(folder.path()).entryList(QDir::Files), QStringList{name});
            }
        }
    }

    void filesFromAnotherSystemAreAllKept()
    {
        std::vector<ZipEntry> entries;
        for (const QString& name : m_forbidden) {
            QCOMPARE(contentOf(keepFile(inFolder("kept"), "0/" + name, name.toUtf8())), name.toUtf8());
            entries.push_back({"./" + name + '/' + name, name.toUtf8()});
        }
        writeFile(inFolder("all.zip"), packZip(entries));
        const QTemporaryDir folder;
        unpackZip(inFolder("all.zip"), folder.path(), {});
        QSet<QString> found;
        for (QDirIterator file(folder.path(), QDir::Files, QDirIterator::Subdirectories); file.hasNext();)
            found << contentOf(file.next());
        QCOMPARE(found, QSet<QString>(m_forbidden.begin(), m_forbidden.end()));
    }

    void classesThatDifferByCapitalsAreNeverMerged()
    {
        writeFile(inFolder("cats.zip"), packZip({{"Cat/1.png", "1"}, {"cat/2.png", "2"}}));
        const QTemporaryDir folder;
        if (const auto error = errorOf([&] { unpackZip(inFolder("cats.zip"), folder.path(), {}); }))
            QVERIFY2(QString(error->what()).contains("capitals"), error->what());
        else
            QCOMPARE(QDir(folder.path()).entryList(QDir::Dirs | QDir::NoDotAndDotDot).size(), 2);
    }

    void wildcardsStandForFiles()
    {
        for (const QString name : {"w[1]/a/1.JPG", "w[1]/a/2.png", "w[1]/a/._1.jpg", "w[1]/b/10.jpg"})
            keepFile(inFolder(""), name, "x");
        const QString folder = inFolder("w[1]/");
        QCOMPARE(expandWildcards(folder + "*/*.jpg"), QStringList({folder + "a/1.JPG", folder + "b/10.jpg"}));
        QCOMPARE(expandWildcards(folder + "?/?.*"), QStringList({folder + "a/1.JPG", folder + "a/2.png"}));
        QCOMPARE(expandWildcards(folder + "*.gif"), QStringList{folder + "*.gif"});
        QCOMPARE(expandWildcards("sample:chelsea"), QStringList{"sample:chelsea"});
        if (isWindows)
            QCOMPARE(shell("cp $P 1.png; cp $P 2.png; vitrine classify --json --model $M '*.png'")
                         .json()["results"]
                         .toArray()
                         .size(),
                     2);
    }

    void aSwallowedQuoteIsNamedBeforeAnyWork()
    {
        const Outcome outcome = shell("vitrine classify 'my photos\" --model x'");
        QCOMPARE(outcome.err.contains("backslash"), isWindows);
        QCOMPARE(outcome.status, isWindows ? 2 : 1);
    }

    void longPathsInAnyScriptWork()
    {
        const QString folder = QString("模型 и фото " + QString(80, 'x') + '/').repeated(4);
        const Outcome outcome = shell("D='" + folder +
                                      "'; mkdir -p $D && cp -r $M $D/m && cp $P $D/p.png && "
                                      "vitrine export $D/p.png --model $D/m --view rollout -o $D/out.png");
        QVERIFY2(outcome.status == 0, qPrintable(outcome.err));
        QVERIFY(!QImage(inFolder(folder + "out.png")).isNull());
    }

    // PowerShell 7.6 handed a program exactly these words for each line.
    void commandsAreQuotedForPowerShell()
    {
        QCOMPARE(commandLine({"export", "C:/a b/c.jpg", "--query", "@0.2,0.5", "--mask", "1,2", "-o", "x.png"},
                             Shell::PowerShell),
                 "vitrine export 'C:/a b/c.jpg' --query '@0.2,0.5' --mask '1,2' -o x.png");
        QCOMPARE(commandLine({"--title", "it's ‘$(x)’; `y`", "-1.5"}, Shell::PowerShell),
                 "vitrine --title 'it''s ‘‘$(x)’’; `y`' '-1.5'");
        const QString line = commandLine({"a \"b\" \\\"", ""}, Shell::PowerShell);
        QCOMPARE(line, "& { $PSNativeCommandArgumentPassing = 'Legacy'; vitrine 'a \\\"b\\\" \\\\\\\"' '\"\"' }");
    }
};

VITRINE_TEST(FileNamesTest)
#include "FileNamesTest.moc"

#include "gui/io/LabelFile.h"
#include "gui/io/SafeFile.h"
#include "tests/support/Runner.h"

#include <QStringEncoder>
#include <QTemporaryDir>

using namespace vitrine;

namespace {

// The three names, joined by bars.
QString labelsIn(const QByteArray& bytes, const QString& file = "labels.txt")
{
    const QTemporaryDir folder;
    writeFile(folder.filePath(file), bytes);
    QStringList names;
    for (const std::string& name : readLabelFile(folder.filePath(file), 3))
        names += QString::fromStdString(name);
    return names.join('|');
}

void addLabelColumns()
{
    QTest::addColumn<QByteArray>("bytes");
    QTest::addColumn<QString>("expected");
}

void addLabelRow(const char* name, const QByteArray& bytes, const QString& expected = "cat|café|dog, big")
{
    QTest::newRow(name) << bytes << expected;
}

} // namespace

class LabelFileTest : public QObject {
    Q_OBJECT

private slots:
    void reads_data()
    {
        addLabelColumns();
        QStringEncoder utf16(QStringConverter::Utf16LE, QStringConverter::Flag::WriteBom);
        addLabelRow("plain", "cat\ncafé\ndog, big");
        addLabelRow("Notepad", "\uFEFFcat\r\n\r\n café \r\ndog, big\r\n\r\n");
        addLabelRow("UTF-16", utf16(QString("cat\r\ncafé\r\ndog, big\r\n")));
        addLabelRow("combining accent", "cat\ncafe\u0301\ndog, big");
        addLabelRow("heading and comment", "# pets\nLabel\ncat\ncafé\n\"dog, big\"");
        addLabelRow("copied from code", "'cat',\n'café',\n'dog, big',");
        addLabelRow("CSV", "Pets,\nindex,name\n2,\"dog, big\"\n0,cat\n1,café\n,\n");
        addLabelRow("three columns", "id,wnid,name\n0,n1,cat\n2,n3,\"dog, big\"\n1,n2,café");
        addLabelRow("notes", "Pets\nClass;Class name;Notes\n1;cat;\"a;\nb\"\n2;café;\n3;dog, big;c\nTotal;;3");
        addLabelRow("pandas", ",label,count,class_id\n0,café,7,1\n1,cat,9,0\n2,\"dog, big\",8,2");
        addLabelRow("no numbers", "name,photos\ncat,30\ncafé,10\n\"dog, big\",20");
        addLabelRow("no header", "0\tn01440764\tcat\t5\n1\tn01443537\tcafé\t5\n2\tn01484850\tdog, big\t6");
        addLabelRow("commas in every name", "0,a, b\n1,c, d\n2,e, f", "a, b|c, d|e, f");
        addLabelRow("semicolons", "0.0;cat;\n1.0;café;\n2.0;dog, big;");
        addLabelRow("number last", "cat\t0\ndog, big\t2\ncafé\t1");
        addLabelRow("numbered", "1. cat\n2) café\n3: dog, big");
        addLabelRow("number and space", "0 cat\n1 café\n2 dog, big");
        addLabelRow("JSON list", R"(["cat", "café", "dog, big"])");
        addLabelRow("JSON object", R"({"1": "café", "0": "cat", "2": "dog, big"})");
        addLabelRow("config", R"({"model_type": "vit", "id2label": {"0": "cat", "1": "café", "2": "dog, big"}})");
        addLabelRow("name to id", R"({"cat": 0, "café": 1, "dog, big": 2})");
        addLabelRow("WordNet pairs", R"({"0": ["n1", "cat"], "1": ["n2", "café"], "2": ["n3", "dog, big"]})");
        addLabelRow("one line", "cat, café, dog", "cat|café|dog");
        addLabelRow("digits", "0\n1\n2", "0|1|2");
        addLabelRow("ranges", "0-9\n1-19\n2.5 kg", "0-9|1-19|2.5 kg");
        addLabelRow("amounts", "10 km\n20 km\n50 km", "10 km|20 km|50 km");
        addLabelRow("quoted numbers", "\"1 star\"\n\"2 stars\"\n\"3 stars\"", "1 star|2 stars|3 stars");
        addLabelRow("hyphens", "3-star\n2-star\n1-star", "3-star|2-star|1-star");
        addLabelRow("dashes", "1 - cat\n2 - café\n3 - dog, big");
        addLabelRow("signs", "[none]\n#1\nname", "[none]|#1|name");
    }
    void reads()
    {
        QFETCH(QByteArray, bytes);
        QFETCH(QString, expected);
        QCOMPARE(labelsIn(bytes), expected);
    }

    void readsWords_data()
    {
        addLabelColumns();
        const auto row = [](const char* bytes, const char* words = "cat|big dog") { addLabelRow(bytes, bytes, words); };
        row("cat\nbig dog\n");
        row("cat, big dog\n");
        row("Word\ncat\nbig dog");
        row("Pets\n\nwords\ncat\nbig dog");
        row("word,count\ncat,30\nbig dog,12\nTotal,42");
        row("My list\n\nid;name\n1;big dog\n0;cat");
        row("2-door car\n4-door car", "2-door car|4-door car");
        row("cat\nlabel\ntench, Tinca tinca", "cat|label|tench, Tinca tinca");
        row("\"a cat, asleep\"", "a cat, asleep");
    }
    void readsWords()
    {
        QFETCH(QByteArray, bytes);
        QFETCH(QString, expected);
        const QTemporaryDir folder;
        writeFile(folder.filePath("words.txt"), bytes);
        QCOMPARE(readWordFile(folder.filePath("words.txt"), 3).join('|'), expected);
        if (expected.contains('|'))
            VERIFY_REFUSED(readWordFile(folder.filePath("words.txt"), 1), "more words than the limit");
    }

    void refusesColumnsThatHaveNoHeading()
    {
        for (const char* separator : {",", ";", "\t"})
            VERIFY_REFUSED(
                labelsIn(QByteArray("cat|Katze\ndog|Hund\nfox|Fuchs\n").replace("|", separator), "labels.csv"),
                "several columns");
    }

    void goesByAJsonSuffix() { VERIFY_REFUSED(labelsIn(R"("a", "b", "c"])", "labels.json"), "not valid JSON"); }

    void refuses_data()
    {
        addLabelColumns();
        addLabelRow("empty", "", "0 names, and the model has 3 classes");
        addLabelRow("too few", "cat\ndog", "2 names, and the model has 3 classes");
        addLabelRow("header for a name", "index,name\n0,cat\n1,dog", "2 names");
        addLabelRow("heading for a name", "label\ncat\ndog", "2 names");
        addLabelRow("two columns of names", "0,cat,Katze\n1,dog,Hund\n2,cow,Kuh", "in column 2 or in column 3");
        addLabelRow("too many", "a\nb\nc\nd", "4 names");
        addLabelRow("a data set", QByteArray("a.jpg,cat\n").repeated(20'000), "20000 lines, and the model has 3");
        addLabelRow("Latin-1", "cat\ncaf\xe9\ndog", "not UTF-8");
        addLabelRow("gap", "0,a\n1,b\n3,c", "No name has the number 2");
        addLabelRow("repeat", "0,a\n1,b\n1,c", "1 is used twice");
        addLabelRow("number or name", "1 star\n2 stars\n3 stars", "may or may not be part of the name");
        addLabelRow("uneven rows", "id,wnid,name\n0,n1,a\n1,n2,b,c\n2,n3,c", "do not line up");
        addLabelRow("list without quotes", "[a, b, c]", "not valid JSON");
        addLabelRow("list on lines", "[\na,\nb]", "not valid JSON");
        addLabelRow("cut-off JSON", "[\"a\", \"b\", \"c", "not valid JSON");
        addLabelRow("name on two lines", "0,\"a\nb\"\n1,c\n2,d", "no closing quote");
        addLabelRow("Python", "{0: 'a',\n1: 'b',\n2: 'c'}", "line 1 is not valid JSON");
        addLabelRow("null", R"(["a", null, "c"])", "Class 1 has no name");
        addLabelRow("deep JSON", QByteArray(100'000, '['), "too deeply nested");
        addLabelRow("other JSON", R"({"a": "b"})", "not a class number");
    }
    void refuses()
    {
        QFETCH(QByteArray, bytes);
        QFETCH(QString, expected);
        VERIFY_REFUSED(labelsIn(bytes), expected);
    }
};

VITRINE_TEST(LabelFileTest)
#include "LabelFileTest.moc"

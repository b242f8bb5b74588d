#include "gui/engine/teaching/DataSet.h"

#include "gui/io/SafeFile.h"
#include "gui/io/Zip.h"
#include "tests/gui/commands/CommandShell.h"
#include "tests/support/Colours.h"

#include <QDirIterator>
#include <QJsonArray>

using namespace vitrine;
using namespace vitrine::test;

/// Labelled photos, laid out as they are downloaded.
class DataSetTest : public QObject, CommandShell {
    Q_OBJECT

    /// A new folder of those files. Each is a photo, or "name=text" for a table.
    QString layOut(const QStringList& files)
    {
        const QString root = inFolder(QString::number(++m_count));
        for (const QString& file : files) {
            const QString path = root + '/' + file.section('=', 0, 0);
            QDir().mkpath(QFileInfo(path).path());
            writeFile(path, file.contains('=') ? file.section('=', 1).toUtf8() : contents(fixture("models/photo.png")));
        }
        return root;
    }

    /// Such as "train: cat 1 2, dog 3", where the numbers are the photos' names.
    static QString described(const Split& split)
    {
        QStringList classes;
        for (const PhotoClass& each : split.classes) {
            classes << each.name;
            for (const QString& photo : each.photos)
                classes.back() += ' ' + QFileInfo(photo).baseName();
        }
        return (split.name.isEmpty() ? "" : split.name + ": ") + classes.join(", ");
    }

    int m_count = 0;

private slots:
    void everyLayoutGivesItsClasses_data()
    {
        QTest::addColumn<QStringList>("files");
        QTest::addColumn<QString>("learnt");
        QTest::addColumn<QString>("tested");
        const auto row = [](const char* name, const QString& files, const QString& learnt, const QString& tested = {}) {
            QTest::newRow(name) << files.split(' ') << learnt << (tested.isEmpty() ? learnt : tested);
        };
        const QString both = "cat 1, dog 2";
        row("plain", "cat/1.png dog/2.png", both);
        row("wrapped twice", "a/b/cat/1.png a/b/dog/2.png README=text", both);
        row("a class called train", "bus/1.png train/2.png", "bus 1, train 2");
        row("splits", "train/cat/1.png train/dog/2.png val/cat/3.png val/dog/4.png test/cat/5.png test/dog/6.png",
            "train: " + both, "test: cat 5, dog 6");
        row("splits, each wrapped",
            "seg_train/seg_train/cat/1.png seg_train/seg_train/dog/2.png seg_test/x/cat/3.png seg_test/x/dog/4.png",
            "seg_train: " + both, "seg_test: cat 3, dog 4");
        row("a test without labels", "Training/cat/1.png Training/dog/2.png valid/cat/3.png valid/dog/4.png test/5.png",
            "Training: " + both, "valid: cat 3, dog 4");
        row("Kaggle",
            "train/1.png train/2.png test/3.png labels.csv=id,breed\n1,cat\n2,dog "
            "sample_submission.csv=id,breed\n3,cat",
            "train: " + both);
        row("Excel", "images/1.png images/2.png a.csv=\uFEFFLabel;File\r\ncat;images\\1.png\r\ndog;images\\2.png\r\n",
            both);
        row("pandas", "1.png 2.png a.csv=,file,label\n0,1.png,7.0\n1,2.png,3.0", "3 2, 7 1");
        row("no header", "1.png 2.png a.tsv=1.png\tcat\n2.png\tdog", both);
        row("a column of splits",
            "1.png 2.png 3.png 4.png a.csv=file,split,label\n1,train,cat\n2,train,dog\n3,test,cat\n4,test,dog",
            "train: " + both, "test: cat 3, dog 4");
        row("Roboflow",
            "train/1.png train/2.png train/_classes.csv=filename,cat,dog\n1.png,1,0\n2.png,0,1 "
            "valid/3.png valid/4.png valid/_classes.csv=filename,cat,dog\n3.png,0,1\n4.png,1,0",
            "train: " + both, "valid: cat 4, dog 3");
    }

    void everyLayoutGivesItsClasses()
    {
        QFETCH(QStringList, files);
        const QString root = layOut(files);
        QVERIFY(looksLikeDataSet(root));
        QTEST(described(readDataSet(root, DataPurpose::Learning).chosen), "learnt");
        QTEST(described(readDataSet(root, DataPurpose::Testing).chosen), "tested");

        std::vector<ZipEntry> entries;
        for (QDirIterator file(root, QDir::Files, QDirIterator::Subdirectories); file.hasNext();)
            entries.push_back({QDir(root).relativeFilePath(file.nextFileInfo().filePath()), contents(file.filePath())});
        writeFile(root + ".zip", packZip(entries));
        QTEST(described(readDataSet(root + ".zip", DataPurpose::Learning).chosen), "learnt");
    }

    void whatIsAmbiguousIsAskedOrRefused()
    {
        const auto read = [&](const QString& files, const DataSetOptions& options = {}) {
            return described(readDataSet(layOut(files.split(' ')), DataPurpose::Testing, options).chosen);
        };
        const QString columns = "1.png 2.png a.csv=file,colour,kind\n1.png,red,cat\n2.png,blue,dog";
        VERIFY_REFUSED(read(columns), "Give --label-column.");
        QCOMPARE(read(columns, {.labelColumn = "Kind"}), "cat 1, dog 2");
        const QString twice = "x/1.png y/2.png a.csv=file,label\n1.png,cat\n2.png,dog";
        VERIFY_REFUSED(read(twice), "Both the table and the subfolders");
        QCOMPARE(read(twice, {.labelColumn = "folders"}), "x 1, y 2");
        const QString tests = "test1/a/1.png test1/b/2.png test2/a/3.png test2/b/4.png";
        VERIFY_REFUSED(read(tests), "Give --split.");
        QCOMPARE(read(tests, {.split = "test2"}), "test2: a 3, b 4");
        VERIFY_REFUSED(read(tests, {.split = "train"}), "Choose among test1, test2");
        VERIFY_REFUSED(read("train/1.png test/2.png"), "nothing in them labels");
        VERIFY_REFUSED(read("1.png 2.png a.csv=file,cat,dog\n1.png,1,1\n2.png,0,1"), "two labels");
    }

    void foldersThatMirrorEachOtherAreNeverClassesUnasked()
    {
        const QString root = layOut({"a/cat/1.png", "a/dog/2.png", "b/cat/3.png", "b/dog/4.png"});
        const auto read = [&](const QString& split) {
            return described(readDataSet(root, DataPurpose::Learning, {.split = split}, {}).chosen);
        };
        VERIFY_REFUSED(read({}), "--split");
        QCOMPARE(read("b"), "b: cat 3, dog 4");
        QCOMPARE(read("none"), "a 1 2, b 3 4");
    }

    void commandsSayWhichSplitTheyUsed()
    {
        for (const QString split : {"train", "val", "test"})
            for (const QString name : {"red", "blue"})
                writeColours(inFolder("set/" + split + '/' + name), QColor(name).lighter(100 + 9 * int(split.size())),
                             int(split.size()));
        const Outcome taught = shell("vitrine teach set --model $M -o colours --json");
        QCOMPARE(taught.json()["labels"].toArray(), (QJsonArray{"blue", "red"}));
        QVERIFY(taught.json()["images"] == 10 && taught.json()["split"] == "train" && taught.err.contains("“train”"));
        QCOMPARE(taught.json()["validation_accuracy"], 1);
        const QJsonDocument trained = shell("vitrine train set --model $M --steps 1 -o tuned --json").json();
        QVERIFY(trained["images"] == 10 && trained["held_out"] == 6 && trained["validation_split"] == "val");
        const QJsonDocument tested = shell("vitrine evaluate set --model tuned --json").json();
        QVERIFY(tested["images"] == 8 && tested["split"] == "test");
        QCOMPARE(shell("vitrine evaluate set --split val --model tuned --json").json()["images"], 6);
    }

    void noClassVanishesForItsNamesEncoding()
    {
        SKIP_ON_WINDOWS("Every name is Unicode there.");
        const Outcome outcome =
            shell(R"(name=$(printf 'K\344fer'); mkdir -p old/$name old/a old/b || exit 77; )"
                  "for n in $name a b; do cp $P old/$n; done; vitrine teach old --model $M -o names");
        if (outcome.status == 77)
            QSKIP("This file system has only UTF-8 names.");
        QVERIFY2(outcome.status == 1 && outcome.err.contains("UTF-8"), qPrintable(outcome.err));
    }
};

VITRINE_TEST(DataSetTest)
#include "DataSetTest.moc"

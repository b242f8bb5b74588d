#include "tests/gui/io/Helpers.h"
#include "tests/support/Programs.h"
#include "tests/support/Runner.h"

#include <QTemporaryDir>

using namespace vitrine;
using namespace vitrine::test;

class SafeFileTest : public QObject {
    Q_OBJECT

private slots:
    void savesWholeOrNotAtAll_data()
    {
        QTest::addColumn<int>("size");
        QTest::addColumn<int>("piece");
        QTest::newRow("within Qt's buffer") << 3000 << 3000;
        QTest::newRow("one large write") << 100'000 << 100'000;
        QTest::newRow("many small writes") << 100'000 << 1000;
    }
    void savesWholeOrNotAtAll()
    {
        SKIP_ON_WINDOWS(FileSizeLimit::absent);
        QFETCH(int, size);
        QFETCH(int, piece);
        const QTemporaryDir folder;
        const QString path = folder.filePath("figure.png");
        const auto produce = [&](const ByteSink& sink) {
            for (int done = 0; done < size; done += piece)
                sink(QByteArray(piece, 'n'));
        };
        const auto saveUnder = [&](int bytes) {
            const FileSizeLimit limit(bytes);
            writeFile(path, produce);
        };
        writeFile(path, QByteArray("old"));
        for (int step = 0; step <= 40; ++step) {
            VERIFY_REFUSED(saveUnder((size - 1) * step / 40), "file-size limit");
            QCOMPARE(contentOf(path), "old");
            QCOMPARE(QDir(folder.path()).entryList(QDir::Files | QDir::Hidden), QStringList("figure.png"));
        }
        saveUnder(size);
        QCOMPARE(contentOf(path), QByteArray(size, 'n'));
    }

    void writesNothingIfTheProducerThrows()
    {
        const QTemporaryDir folder;
        const auto produce = [](const ByteSink& sink) {
            sink("half");
            throw Cancelled();
        };
        QVERIFY(isCancelled([&] { writeFile(folder.filePath("a"), produce); }));
        QVERIFY(QDir(folder.path()).isEmpty());
    }

    void savesThroughALink()
    {
        SKIP_ON_WINDOWS(noLinks);
        const QTemporaryDir folder;
        writeFile(folder.filePath("target"), QByteArray("old"));
        QVERIFY(QFile::link(folder.filePath("target"), folder.filePath("link")));
        writeFile(folder.filePath("link"), QByteArray("new"));
        QCOMPARE(contentOf(folder.filePath("target")), "new");
    }

    void namesABadDestination()
    {
        const QTemporaryDir folder;
        VERIFY_REFUSED(writeFile(folder.filePath("gone/a.png"), "x"), "gone does not exist");
        VERIFY_REFUSED(writeFile(folder.path(), "x"), "is a folder");
        SKIP_ON_WINDOWS("A folder holds no pipes there.");
        outputOf("mkfifo", {folder.filePath("pipe")});
        VERIFY_REFUSED(writeFile(folder.filePath("pipe"), "x"), "not an ordinary file");
    }

    void aFileThatIsOpenIsReplacedOrNamed()
    {
        const QTemporaryDir folder;
        QFile shown(folder.filePath("talk.pptx"));
        writeFile(shown.fileName(), QByteArray("old"));
        QVERIFY(shown.open(QIODevice::ReadOnly));
        if (isWindows) {
            VERIFY_REFUSED(writeFile(shown.fileName(), "new"), "open in another program");
            QCOMPARE(QDir(folder.path()).entryList(QDir::Files | QDir::Hidden), QStringList("talk.pptx"));
            QCOMPARE(shown.readAll(), "old");
            shown.close();
        }
        writeFile(shown.fileName(), QByteArray("new"));
        QCOMPARE(contentOf(shown.fileName()), "new");
    }

    void namesAReadOnlyFolder()
    {
        const QTemporaryDir folder;
        QVERIFY(QFile::setPermissions(folder.path(), QFile::ReadOwner | QFile::ExeOwner));
        if (QFileInfo(folder.path()).isWritable())
            QSKIP("This user may write anywhere.");
        VERIFY_REFUSED(writeFile(folder.filePath("a.png"), "x"), "read-only");
    }

    void namesAFullDisk()
    {
        QFile full("/dev/full");
        if (!full.open(QIODevice::WriteOnly | QIODevice::ExistingOnly))
            QSKIP("This system has no device that is always full.");
        VERIFY_REFUSED(writeAll(full, "x"), "The disk is full. Free some space");
    }

    void readsUpToALimit()
    {
        const QTemporaryDir folder;
        writeFile(folder.filePath("a"), QByteArray("12345"));
        QCOMPARE(readFile(folder.filePath("a"), 5), "12345");
        VERIFY_REFUSED(readFile(folder.filePath("a"), 4), "the limit is 4 bytes");
        VERIFY_REFUSED(readFile(folder.filePath("b"), 4), "no such file");
        VERIFY_REFUSED(readFile(folder.path(), 4), "is a folder");
    }
};

VITRINE_TEST(SafeFileTest)
#include "SafeFileTest.moc"

#include "gui/io/photos/PhotoReader.h"
#include "tests/gui/io/Helpers.h"
#include "tests/support/Runner.h"

#include <QRegularExpression>
#include <QTemporaryDir>

using namespace vitrine;
using namespace vitrine::test;

class ScanTest : public QObject {
    Q_OBJECT

    static void addScans(const QString& pattern, int count)
    {
        QTest::addColumn<QString>("name");
        const QStringList names = QDir(fixture("scans")).entryList({pattern}, QDir::Files);
        QCOMPARE(names.size(), count);
        for (const QString& name : names)
            QTest::newRow(qPrintable(name)) << name;
    }

    // A phrase of each warning that the file must get, in order.
    static QStringList expectedWarnings(const QString& name)
    {
        static const QList<std::pair<QString, QString>> rules{
            {R"(colour\.(channels|hyperstack))", "3 channels were combined, in red, green, blue."},
            {"luts", "the colours that the file gives them"},
            {"^two", "2 channels were combined"},
            {"bands", "6 bands, and the first three"},
            {"^grey10", "10 of its 16 bits"},
            {R"(^(grey12\.deep|colour12|negative|two))", "12 of its 16 bits"},
            {"^grey14", "14 of its 16 bits"},
            {"^(range|holes|floats)", "stretched to its own range"},
            {"^holes", "have no value"},
            {"^(xray|modality|map)", "gives no window"},
            {"burnedin", "identifies the patient"},
            {"hyperstack", "2 slices or time points"},
            {"pages", "3 pages"},
            {R"(grey\.frames)", "3 frames"},
            {R"(ct\.frames)", "2 frames"},
        };
        QStringList phrases;
        for (const auto& [files, phrase] : rules) {
            if (name.contains(QRegularExpression(files)))
                phrases += phrase;
        }
        return phrases;
    }

private slots:
    void matchesItsOwnLibrary_data() { addScans("*.*.*", 70); }
    void matchesItsOwnLibrary()
    {
        QFETCH(QString, name);
        Warnings warnings;
        const QImage photo = readPhoto(fixture("scans/" + name), &warnings);
        const QImage expected(fixture("scans/expected/" + name.section('.', 0, 0) + ".png"));
        QCOMPARE(photo.format(), QImage::Format_RGB888);
        QCOMPARE(photo.size(), expected.size());
        // A value halfway between two levels may round either way, and JPEG decoders differ.
        const PixelError error = pixelError(photo, expected);
        QVERIFY2(error.worst <= (name.startsWith("lossy") ? 3 : 1), qPrintable(QString::number(error.worst)));
        QVERIFY2(error.mean < (name.startsWith("lossy") ? 1 : 0.05), qPrintable(QString::number(error.mean)));

        const QStringList phrases = expectedWarnings(name);
        QCOMPARE(std::ssize(warnings), phrases.size());
        for (int i = 0; i < phrases.size(); ++i) {
            QVERIFY2(QString::fromStdString(warnings[i].cause).contains(phrases[i]), warnings[i].cause.c_str());
            QCOMPARE(QString::fromStdString(warnings[i].subject), fixture("scans/" + name));
        }
    }

    void aCutOffFileIsRefusedOrHasItsWholeFirstPicture_data() { addScans("*.*.*", 70); }
    void aCutOffFileIsRefusedOrHasItsWholeFirstPicture()
    {
        QFETCH(QString, name);
        const QByteArray bytes = contentOf(fixture("scans/" + name));
        for (const int percent : {40, 60, 80, 95}) {
            QImage photo;
            if (const auto error = errorOf([&] { photo = decodePhoto(bytes.left(bytes.size() * percent / 100), {}); }))
                QVERIFY2(QString(error->what()).contains("cut off"), error->what());
            else
                QCOMPARE(photo, decodePhoto(bytes, {}));
        }
    }

    void sharesNoPatientField_data() { addScans("*.*.dcm", 23); }
    void sharesNoPatientField()
    {
        QFETCH(QString, name);
        const QByteArray bytes = contentOf(fixture("scans/" + name));
        QVERIFY(bytes.contains("Secret") || name.contains("deflated"));
        const QByteArray shared = photoBytesToShare(bytes, name);
        QVERIFY(shared.startsWith("\x89PNG"));
        for (const char* text : {"Secret", "tEXt", "zTXt", "iTXt"})
            QVERIFY(!shared.contains(text));
        QCOMPARE(decodePhoto(shared, name), decodePhoto(bytes, name));
    }

    void sharesOtherFilesUnchanged()
    {
        for (const QByteArray& bytes : {contentOf(fixture("scans/range.int16.tif")), QByteArray("cat\ndog\n")})
            QCOMPARE(photoBytesToShare(bytes, "a"), bytes);
        VERIFY_REFUSED(photoBytesToShare(contentOf(fixture("scans/report.dcm")), "a"), "holds no picture");
    }

    void namesWhatItCannotRead()
    {
        VERIFY_REFUSED(readPhoto(fixture("scans/htj2k.dcm")), "High-Throughput JPEG 2000");
        VERIFY_REFUSED(readPhoto(fixture("scans/mpeg.dcm")), "MPEG2");
        VERIFY_REFUSED(readPhoto(fixture("scans/report.dcm")), "holds no picture");
        VERIFY_REFUSED(readPhoto(fixture("scans/complex.tif")), "complex numbers");
    }

    void checksADicomFilesSize()
    {
        QByteArray bytes = contentOf(fixture("scans/ct.explicit.dcm"));
        const qsizetype rows = bytes.indexOf(QByteArrayView("\x28\0\x10\0US", 6)) + 8;
        bytes[rows] = 18;
        VERIFY_REFUSED(decodePhoto(bytes, "a"), "cut off");
        bytes[rows + 1] = bytes[rows + 11] = 0x7f;
        VERIFY_REFUSED(decodePhoto(bytes, "a"), "the limit is 250 megapixels");
    }

    void findsDicomInFolders()
    {
        const QTemporaryDir folder;
        for (const char* name : {"1.2.840.5", "IM0001", "a.dcm", "b.IMA", "DICOMDIR"})
            QVERIFY(QFile::copy(fixture("scans/ct.explicit.dcm"), folder.filePath(name)));
        writeFile(folder.filePath("log.1"), QByteArray("text"));
        QCOMPARE(expandFolders({folder.path()}).replaceInStrings(folder.path() + '/', ""),
                 QStringList({"1.2.840.5", "IM0001", "a.dcm", "b.IMA"}));
    }
};

VITRINE_TEST(ScanTest)
#include "ScanTest.moc"

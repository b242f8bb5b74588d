#include "gui/draw/SvgWriter.h"
#include "gui/io/photos/PhotoReader.h"
#include "gui/io/photos/SharedPhoto.h"
#include "gui/scene/Setting.h"
#include "tests/gui/io/Helpers.h"
#include "tests/support/Runner.h"

#include <QBuffer>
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
            {"^holes", "have no value"},
            {"burnedin", "identifies the patient"},
            {"hyperstack|omestack", "2 slices or time points"},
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

    /// The flag that must be asked for, or nothing.
    static QString expectedQuestion(const QString& name)
    {
        static const QRegularExpression undeclared(R"(^(range|holes|floats|negative|two|colour12|grey1[024]\.deep))");
        return name.contains("bands") ? "bands" : name.contains(undeclared) ? "levels" : "";
    }

    /// With the likeliest answer to what it asks, whose flag is put in `asked`.
    static QImage readAnswering(const QString& name, QString& asked, Warnings& warnings)
    {
        Scene answers;
        if (const std::optional<Error> error = errorOf([&] { readPhoto(fixture("scans/" + name)); })) {
            const Question question = error->questions().at(0);
            asked = QString::fromStdString(question.flag);
            settingForFlag(asked).set(answers, QString::fromStdString(question.likeliest));
        }
        return readPhoto(fixture("scans/" + name), &warnings, answers.run.photoOptions());
    }

    static QImage expectedOf(const QString& name)
    {
        return QImage(fixture("scans/expected/" + name.section('.', 0, 0) + ".png"));
    }

private slots:
    void matchesItsOwnLibrary_data() { addScans("*.*.*", 81); }
    void matchesItsOwnLibrary()
    {
        QFETCH(QString, name);
        Warnings warnings;
        QString asked;
        const QImage photo = readAnswering(name, asked, warnings);
        QCOMPARE(asked, expectedQuestion(name));
        const QImage expected = expectedOf(name);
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

    void aFewHotPixelsDoNotDecideTheDepth()
    {
        QImage deep(100, 100, QImage::Format_Grayscale16);
        deep.fill(QColor::fromRgba64(4000, 4000, 4000));
        const auto withHotPixels = [&](int count) {
            std::fill_n(reinterpret_cast<quint16*>(deep.scanLine(0)), count, 65535);
            QBuffer png;
            deep.save(&png, "png");
            return decodePhoto(png.data(), "deep.png");
        };
        VERIFY_REFUSED(withHotPixels(9), "--levels");
        QCOMPARE(qGray(withHotPixels(10).pixel(0, 0)), 255);
    }

    void givenLevelsHoldForEveryPicture()
    {
        const PhotoOptions options{.levels = LevelChoice{.white = 16383}};
        const QPoint at(9, 8);
        const int deepest = qGray(readPhoto(fixture("scans/grey14.deep.png"), nullptr, options).pixel(at));
        QCOMPARE(deepest, qGray(expectedOf("grey14").pixel(at)));
        for (const char* name : {"grey12.deep.png", "grey12.deep.tif", "grey12.sbit.png"})
            QVERIFY(std::abs(4 * qGray(readPhoto(fixture("scans/") + name, nullptr, options).pixel(at)) - deepest) <=
                    4);
    }

    void aDicomFileWithoutAWindowIsNotStretchedAmongOthers()
    {
        VERIFY_REFUSED(readPhoto(fixture("scans/padded.disc.dcm"), nullptr, {.isOneOfMany = true}), "Give --levels.");
    }

    void whatWasStoredEarlierKeepsItsLevels()
    {
        const PhotoOptions options{.levels = LevelChoice{LevelChoice::Kind::AsBefore}};
        for (const QString name : {"grey10.deep.png", "grey12.deep.tif", "range.int16.tif", "floats.rgb.tif",
                                   "colour.bands.tif", "two.channels.tif", "ct.explicit.dcm"})
            QVERIFY2(pixelError(readPhoto(fixture("scans/" + name), nullptr, options), expectedOf(name)).worst <= 1,
                     qPrintable(name));
        const QImage stretched(fixture("scans/expected/stretched-xray.png"));
        QVERIFY(pixelError(readPhoto(fixture("scans/xray.negative.dcm"), nullptr, options), stretched).worst <= 1);
    }

    void aFrameAndBandsCanBeChosen()
    {
        const QImage colour = expectedOf("colour");
        QImage negative = colour;
        negative.invertPixels();
        QCOMPARE(
            pixelError(readPhoto(fixture("scans/colour.bands.tif"), nullptr, {.bands = {4, 5, 6}}), negative).worst, 0);
        QCOMPARE(pixelError(readPhoto(fixture("scans/colour.hyperstack.tif"), nullptr, {.frame = 2}), negative).worst,
                 0);
        QCOMPARE(
            pixelError(readPhoto(fixture("scans/colour.omestack.tif"), nullptr, {.frame = 2}), negative.rgbSwapped())
                .worst,
            0);
        QCOMPARE(qGray(readPhoto(fixture("scans/grey.pages.tif"), nullptr, {.frame = 3}).pixel(4, 5)),
                 qBlue(colour.pixel(4, 5)));
        QVERIFY(pixelError(readPhoto(fixture("scans/ct.frames.dcm"), nullptr, {.frame = 2}), expectedOf("ct-frame-2"))
                    .worst <= 1);
        VERIFY_REFUSED(readPhoto(fixture("scans/ct.frames.dcm"), nullptr, {.frame = 3}), "from 1 to 2");
    }

    void aWhiteDrawingOnTransparencyShows()
    {
        for (const QColor ink : {Qt::white, Qt::black}) {
            QImage drawing(20, 20, QImage::Format_ARGB32);
            drawing.fill(Qt::transparent);
            drawing.setPixelColor(5, 5, ink);
            const QImage shown = decodePhoto(encodeImage(drawing, "png"), {});
            QCOMPARE(shown.pixelColor(5, 5), ink);
            QCOMPARE(shown.pixelColor(0, 0).red(), 255 - ink.red());
        }
    }

    void aCutOffFileIsRefusedOrHasItsWholeFirstPicture_data() { addScans("*.*.*", 81); }
    void aCutOffFileIsRefusedOrHasItsWholeFirstPicture()
    {
        QFETCH(QString, name);
        const QByteArray bytes = contentOf(fixture("scans/" + name));
        const PhotoOptions answers{LevelChoice{LevelChoice::Kind::Own},
                                   name.contains("bands") ? std::vector{1} : std::vector<int>()};
        for (const int percent : {40, 60, 80, 95}) {
            QImage photo;
            if (const auto error = errorOf(
                    [&] { photo = decodePhoto(bytes.left(bytes.size() * percent / 100), {}, nullptr, answers); }))
                QVERIFY2(QString(error->what()).contains("cut off"), error->what());
            else
                QCOMPARE(photo, decodePhoto(bytes, {}, nullptr, answers));
        }
    }

    void sharesNoPatientField_data() { addScans("*.*.dcm", 27); }
    void sharesNoPatientField()
    {
        QFETCH(QString, name);
        const QByteArray bytes = contentOf(fixture("scans/" + name));
        QVERIFY(bytes.contains("Secret") || name.contains("deflated"));
        const QByteArray shared = photoToShare(bytes, name).bytes;
        QVERIFY(shared.startsWith("\x89PNG"));
        for (const char* text : {"Secret", "zTXt", "iTXt"})
            QVERIFY(!shared.contains(text));
        QCOMPARE(decodePhoto(shared, name), decodePhoto(bytes, name));
        QCOMPARE(declaresBurnedInText(shared, name), name.contains("burnedin"));
        QCOMPARE(shared.contains("tEXt"), name.contains("burnedin"));
    }

    void everySharedPhotoKeepsItsPixels()
    {
        int shared = 0;
        for (const char* folder : {"photos", "scans"}) {
            for (const QFileInfo& file : QDir(fixture(folder)).entryInfoList(QDir::Files)) {
                const QByteArray bytes = contentOf(file.filePath());
                const PhotoOptions options = forPreview({});
                QImage pixels;
                if (errorOf([&] { pixels = decodePhoto(bytes, {}, nullptr, options); }))
                    continue;
                const QByteArray copy = photoToShare(bytes, {}, options).bytes;
                QVERIFY2(decodePhoto(copy, {}, nullptr, options) == pixels, qPrintable(file.fileName()));
                QVERIFY2(photoToShare(copy, {}, options).bytes == copy, qPrintable(file.fileName()));
                ++shared;
            }
        }
        QVERIFY(shared > 120);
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

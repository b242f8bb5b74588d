#include "gui/io/photos/PhotoReader.h"
#include "gui/io/FileNames.h"
#include "tests/gui/io/Helpers.h"
#include "tests/support/Runner.h"

#include <QBuffer>
#include <QColorSpace>
#include <QScopeGuard>
#include <QTemporaryDir>

#include <QtEndian>
#include <filesystem>

using namespace vitrine;
using namespace vitrine::test;

class PhotoReaderTest : public QObject {
    Q_OBJECT

    static QByteArray encoded(const QImage& image, const char* format)
    {
        QBuffer buffer;
        image.save(&buffer, format);
        return buffer.data();
    }

    static void addEveryFixture()
    {
        QTest::addColumn<QString>("name");
        const QStringList names = QDir(fixture("photos")).entryList({"*.*.*"}, QDir::Files);
        QCOMPARE(names.size(), 77);
        for (const QString& name : names)
            QTest::newRow(qPrintable(name)) << name;
    }

private slots:
    void aNameThatIsNotUtf8IsSaidToBe()
    {
        SKIP_ON_WINDOWS("Every name is Unicode there.");
        const QTemporaryDir folder;
        std::filesystem::copy_file(fixture("models/photo.png").toStdString(),
                                   folder.path().toStdString() + "/caf\xe9.png");
        const QStringList photos = expandFolders({folder.path()});
        QCOMPARE(photos.size(), 1);
        VERIFY_REFUSED(readPhoto(photos[0]), "not in UTF-8");
        std::filesystem::remove_all(folder.path().toStdString());
    }
    void matchesPillow_data() { addEveryFixture(); }
    void matchesPillow()
    {
        QFETCH(QString, name);
        Warnings warnings;
        const QImage photo = readPhoto(fixture("photos/" + name), &warnings);
        QVERIFY(warnings.empty());
        const QImage expected(fixture("photos/expected/" + name.section('.', 0, 0) + ".png"));
        QCOMPARE(photo.format(), QImage::Format_RGB888);
        QCOMPARE(photo.size(), expected.size());
        const PixelError error = pixelError(photo, expected);
        // Pillow cannot read HEIF, so these are compared with the source of a lossy encoding.
        if (name.startsWith("phone"))
            QVERIFY2(error.mean < 1.5, qPrintable(QString::number(error.mean)));
        else
            QCOMPARE(error.worst, 0);
    }

    void refusesCutOffFiles_data() { addEveryFixture(); }
    void refusesCutOffFiles()
    {
        QFETCH(QString, name);
        const QByteArray bytes = contentOf(fixture("photos/" + name));
        // The second half of the photo with a gain map is that map.
        for (const int percent : name.contains("gainmap") ? QList{25, 50} : QList{25, 50, 75, 90})
            VERIFY_REFUSED(decodePhoto(bytes.left(bytes.size() * percent / 100), name), "cut off");
    }

    void refusesProgressiveJpegCutBetweenScans()
    {
        const QByteArray bytes = contentOf(fixture("photos/progressive.rgb.jpg"));
        VERIFY_REFUSED(decodePhoto(bytes.left(bytes.lastIndexOf("\xff\xda")), "a"), "cut off");
    }

    void acceptsJpegWithAllItsPixels()
    {
        const QByteArray bytes = contentOf(fixture("photos/jpeg1.turned.jpg"));
        QCOMPARE(decodePhoto(bytes.chopped(2), "no end marker"), decodePhoto(bytes, "whole"));
        QCOMPARE(decodePhoto(bytes + "a phone's trailing film", "motion photo"), decodePhoto(bytes, "whole"));
    }

    void acceptsPngWithAllItsPixels()
    {
        for (const char* name : {"photos/alpha.rgba.png", "photos/plain.16bit-interlaced.png"}) {
            const QByteArray bytes = contentOf(fixture(name));
            // IEND takes 12 bytes, the last chunk's checksum 4, and zlib's 4.
            for (int lost = 1; lost <= 20; ++lost)
                QCOMPARE(decodePhoto(bytes.chopped(lost), "a"), decodePhoto(bytes, "whole"));
            QCOMPARE(decodePhoto(bytes.chopped(12) + QByteArray(40, 0), "a"), decodePhoto(bytes, "whole"));
            VERIFY_REFUSED(decodePhoto(bytes.chopped(24), "a"), "cut off");
        }
    }

    void acceptsBmpWithAllItsPixels()
    {
        QByteArray bytes = contentOf(fixture("photos/plain.windows.bmp"));
        const QImage whole = decodePhoto(bytes, "whole");
        for (const qsizetype size : {qsizetype(0), bytes.size() - 14, bytes.size() + 2, bytes.size() + 54}) {
            qToLittleEndian<quint32>(size, bytes.data() + 2);
            QCOMPARE(decodePhoto(bytes, "a"), whole);
            QCOMPARE(decodePhoto(bytes.chopped(1), "no padding"), whole);
            VERIFY_REFUSED(decodePhoto(bytes.chopped(2), "a"), "cut off");
        }
    }

    void acceptsGifWithAllItsPixels()
    {
        const QByteArray bytes = contentOf(fixture("photos/palette.keyed.gif"));
        QCOMPARE(decodePhoto(bytes.chopped(1), "no trailer"), decodePhoto(bytes, "whole"));
        QCOMPARE(decodePhoto(bytes + QByteArray(999, 'x'), "padded"), decodePhoto(bytes, "whole"));
    }

    void aNameMayStartWithAColon()
    {
        SKIP_ON_WINDOWS("No name has a colon there.");
        const QTemporaryDir folder;
        const auto restore = qScopeGuard([previous = QDir::currentPath()] { QDir::setCurrent(previous); });
        QVERIFY(QDir::setCurrent(folder.path()) && QDir().mkdir("./:all"));
        const QString original = fixture("photos/grey.8bit.png");
        for (const char* name : {":photo.png", ":all/a.png"}) {
            writeFile(name, contentOf(original));
            QCOMPARE(contentOf(folder.filePath("./") + name), contentOf(name));
            QCOMPARE(readPhoto(name), readPhoto(original));
        }
        QCOMPARE(expandFolders({":photo.png", ":all"}), QStringList({":photo.png", "./:all/a.png"}));
        QCOMPARE(readPhoto(":/samples/coffee.png"), readPhoto(VITRINE_SAMPLES "/coffee.png"));
    }

    void srgbProfileChangesNothing()
    {
        const QString cat = VITRINE_SAMPLES "/chelsea.png";
        QCOMPARE(pixelError(readPhoto(cat), QImage(cat)).worst, 0);
    }

    void normalisesDecodedPixels()
    {
        QCOMPARE(normalisePhoto(QImage(fixture("photos/alpha.rgba.png"))), readPhoto(fixture("photos/alpha.rgba.png")));
        QImage wide(1, 1, QImage::Format_RGB32);
        wide.fill(qRgb(200, 100, 50));
        wide.setColorSpace(QColorSpace::DisplayP3);
        const QImage byQt = wide.convertedToColorSpace(QColorSpace::SRgb);
        QVERIFY(pixelError(byQt, wide).worst > 10);
        QVERIFY(pixelError(normalisePhoto(wide), byQt).worst <= 1);
    }

    void ignoresTheFileName()
    {
        const QTemporaryDir folder;
        const QString original = fixture("photos/jpeg6.turned.jpg");
        for (const char* name : {"wrong.png", "none", "UPPER.JPG", "-dash 'a' \"b\" 100%20 %1.jpg", "猫 é.jpg"}) {
            const QString path = folder.filePath(storablePath(name));
            QVERIFY(QFile::copy(original, path));
            QCOMPARE(readPhoto(path), readPhoto(original));
        }
    }

    void readsExtremeSizes()
    {
        for (const QSize size : {QSize(1, 1), QSize(5000, 20), QSize(12'500, 8000)}) {
            QImage image(size, QImage::Format_Mono);
            image.setColorTable({qRgb(0, 0, 0), qRgb(10, 20, 30)});
            image.fill(1);
            const QImage photo = decodePhoto(encoded(image, "png"), "a");
            QCOMPARE(photo.size(), size);
            QCOMPARE(photo.pixel(photo.rect().bottomRight()), qRgb(10, 20, 30));
        }
    }

    void refusesTooManyPixelsFromTheHeader()
    {
        QByteArray jpeg = contentOf(fixture("photos/jpeg1.turned.jpg"));
        qToBigEndian<quint32>(20'000 << 16 | 30'000, jpeg.data() + jpeg.indexOf("\xff\xc0") + 5);
        for (const QByteArray& bytes : {jpeg, QByteArray("P6 30000 20000 255\n")}) {
            VERIFY_REFUSED(decodePhoto(bytes, "a"), "30000 x 20000 pixels, and the limit is 250 megapixels");
            QCOMPARE(errorOf([&] { decodePhoto(bytes, "a"); })->code(), Error::Code::Limit);
        }
    }

    void checksALargeFileByItsHeader()
    {
        const QTemporaryDir folder;
        const QString path = folder.filePath("scan.ppm");
        writeFile(path, QByteArray("P6 20000 15000 255\n"));
        QVERIFY(QFile::resize(path, 900'000'000));
        VERIFY_REFUSED(readPhoto(path), "the limit is 250 megapixels");
        QVERIFY(QFile::resize(path, maxPhotoBytes + 1));
        VERIFY_REFUSED(readPhoto(path), "the limit is 2.0 GB");

        writeFile(path, QByteArray("P6 3000 3000 255\n") + QByteArray(27'000'000, 7));
        QCOMPARE(readPhoto(path).pixel(2999, 2999), qRgb(7, 7, 7));
    }

    void namesWhatIsNoPhoto_data()
    {
        QTest::addColumn<QByteArray>("bytes");
        QTest::addColumn<QString>("words");
        const auto row = [](const char* words, const QByteArray& bytes) { QTest::newRow(words) << bytes << words; };
        row("empty", "");
        row("web page", "<!DOCTYPE html>\n<html><body>Not found</body></html>");
        row("PDF", "%PDF-1.4\n");
        row("Git LFS pointer", "version https://git-lfs.github.com/spec/v1\n");
        row("kind of picture", "<svg xmlns='http://www.w3.org/2000/svg'/>");
        row("not a photo", "BMW and other makes of car\n");
    }
    void namesWhatIsNoPhoto()
    {
        QFETCH(QByteArray, bytes);
        QFETCH(QString, words);
        const QTemporaryDir folder;
        const QString path = folder.filePath("cat.jpg");
        writeFile(path, bytes);
        VERIFY_REFUSED(readPhoto(path), words);
        VERIFY_REFUSED(readPhoto(path), path);
        QCOMPARE(errorOf([&] { readPhoto(path); })->code(), Error::Code::Photo);
    }

    void namesMissingFilesAndFolders()
    {
        const QTemporaryDir folder;
        VERIFY_REFUSED(readPhoto(folder.filePath("gone.jpg")), "no such file");
        VERIFY_REFUSED(readPhoto(folder.path()), "holds no photos");
        VERIFY_REFUSED(readPhoto(fixture("photos")), "is a folder");
    }

    void expandsFolders()
    {
        const QTemporaryDir temporary;
        const QDir root(temporary.path());
        QVERIFY(root.mkpath("all/b") && root.mkpath("all/.hidden") && root.mkpath("empty"));
        for (const char* name : {"c.JPG", "a.png", "b/z.heic", "notes.txt", "README", "._a.png", ".hidden/x.png"})
            writeFile(root.filePath("all/") + name, "text");
        QVERIFY(QFile::copy(fixture("photos/grey.8bit.png"), root.filePath("all/d")));
        QVERIFY(isWindows || QFile::link(root.filePath("all"), root.filePath("all/b/loop")));

        const QString prefix = root.path() + '/';
        QStringList found = expandFolders({prefix + "gone", prefix + "all", prefix + "empty"});
        QCOMPARE(found.replaceInStrings(prefix, ""),
                 QStringList({"gone", "all/a.png", "all/b/z.heic", "all/c.JPG", "all/d", "empty"}));
    }
};

VITRINE_TEST(PhotoReaderTest)
#include "PhotoReaderTest.moc"

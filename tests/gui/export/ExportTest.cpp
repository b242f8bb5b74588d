#include "gui/export/Export.h"
#include "gui/export/StoredScene.h"
#include "gui/io/SafeFile.h"
#include "gui/views/View.h"
#include "tests/support/Programs.h"
#include "tests/support/Scenes.h"
#include "tests/support/Views.h"

#include <QImageReader>
#include <QTemporaryDir>
#include <QXmlStreamReader>
#include <QtEndian>

using namespace vitrine;
using namespace vitrine::test;

class ExportTest : public QObject {
    Q_OBJECT

    QString write(const Scene& scene, const QString& name)
    {
        CacheAccess access(m_cache);
        exportScene(scene, {scene.run.photo.name, m_folder.filePath(name)}, access);
        return m_folder.filePath(name);
    }

    /// In levels, between the means of squares of 12 pixels, where renderers' smoothing no longer differs.
    static std::pair<double, int> meanAndWorstGap(const QImage& a, const QImage& b)
    {
        const auto reduce = [&](const QImage& image) {
            return image.convertToFormat(QImage::Format_RGB32)
                .scaled(a.size() / 12, Qt::IgnoreAspectRatio, Qt::SmoothTransformation);
        };
        const QImage first = reduce(a);
        const QImage second = reduce(b);
        double sum = 0;
        int worst = 0;
        for (qsizetype i = 0; i < first.sizeInBytes(); ++i) {
            const int gap = std::abs(first.constBits()[i] - second.constBits()[i]);
            sum += gap;
            worst = std::max(worst, gap);
        }
        return {sum / (0.75 * double(first.sizeInBytes())), worst};
    }

    QTemporaryDir m_folder;
    Cache m_cache;

private slots:
    void vectorFilesMatchThePng_data()
    {
        QTest::addColumn<QString>("flags");
        for (const View* view : viewsFor())
            QTest::newRow(qPrintable(view->info().name)) << "view=" + view->info().name;
        QTest::newRow("dark, with marks") << "view=rollout background=dark grid outline=0.6 query=2,2 size=4:3";
        QTest::newRow("grid") << "column=input\nrelevance row=sample:coffee size=two-column";
        QTest::newRow("reconstruction") << "view=reconstruction hide-share=0.5";
        QTest::newRow("spotlight") << "view=rollout look=spotlight size=column";
    }

    void vectorFilesMatchThePng()
    {
        QFETCH(QString, flags);
        const Scene scene = sceneOf(flags + " title=Findable input-size=64x48");
        const QImage png(write(scene, "figure.png"));
        const QString pdf = write(scene, "figure.pdf");
        const QImage fromSvg =
            QImage::fromData(outputOf("rsvg-convert", {"-w", QString::number(png.width()), "-h",
                                                       QString::number(png.height()), write(scene, "figure.svg")}));
        const QImage fromPdf =
            QImage::fromData(outputOf("pdftoppm", {"-scale-to-x", QString::number(png.width()), "-scale-to-y",
                                                   QString::number(png.height()), pdf}));
        for (const QImage& drawn : {fromSvg, fromPdf}) {
            QCOMPARE(drawn.size(), png.size());
            const auto [mean, worst] = meanAndWorstGap(png, drawn);
            QVERIFY2(mean < 2 && worst < 64,
                     qPrintable(
                         QString("%1: mean %2, worst %3").arg(drawn == fromSvg ? "SVG" : "PDF").arg(mean).arg(worst)));
        }
        QVERIFY(outputOf("pdftotext", {pdf, "-"}).contains("Findable"));
    }

    void vectorFilesArriveAtTheirPrintedWidth()
    {
        for (const auto& [paper, inches] :
             {std::pair("column", 3.5), {"two-column", 7}, {"4:3", 10}, {"16:9", 40.0 / 3}}) {
            const Scene scene = sceneOf(QString("view=rollout size=") + paper);
            const QImage svg =
                QImage::fromData(outputOf("rsvg-convert", {"-d", "30", "-p", "30", write(scene, "sized.svg")}));
            const QImage pdf = QImage::fromData(outputOf("pdftoppm", {"-r", "30", write(scene, "sized.pdf")}));
            QVERIFY(std::abs(svg.width() - 30 * inches) <= 1.1);
            QVERIFY((QPoint(svg.width(), svg.height()) - QPoint(pdf.width(), pdf.height())).manhattanLength() <= 2.1);
        }
    }

    void anSvgHoldsThePhotoOnce()
    {
        QCOMPARE(contents(write(sceneOf("view=atlas"), "atlas.svg")).count("data:image/jpeg"), 1);
    }

    void usersTextStaysText()
    {
        const QString awkward = "<b>&\"x =1+1 ]]> %1";
        Scene scene = sceneOf("view=rollout");
        scene.sheet.title = awkward + '\x01';
        scene.sheet.caption = awkward;
        scene.run.labels = m_folder.filePath("labels.txt");
        writeFile(scene.run.labels, QString("<i>&\n").repeated(10).toUtf8());

        QXmlStreamReader xml(contents(write(scene, "text.svg")));
        QStringList texts;
        while (!xml.atEnd())
            if (xml.readNext() == QXmlStreamReader::StartElement && xml.name() == u"text")
                texts << xml.readElementText().trimmed();
        QVERIFY2(!xml.hasError(), qPrintable(xml.errorString()));
        QCOMPARE(texts.count(awkward), 2);
        QCOMPARE(texts.count("<i>&"), 5);
        QVERIFY(outputOf("pdftotext", {write(scene, "text.pdf"), "-"}).contains("<b>&\"x"));
    }

    void figuresCarryTheirSceneWithoutFolders()
    {
        Scene scene = sceneOf("view=heads layer=2 head=3 query=2,3 background=transparent");
        scene.sheet.title = "Two  spaces, é and 猫";
        for (const char* name : {"stored.png", "stored.svg"}) {
            const QString path = write(scene, name);
            const StoredScene stored = readStoredScene(path).value_or(StoredScene());
            QVERIFY(stored.scene.figure == scene.figure && stored.scene.sheet == scene.sheet);
            QCOMPARE(stored.scene.run.photo.name, "file-1.png");
            QCOMPARE(stored.localModels, QStringList{"vit"});
            QVERIFY(stored.files["photo"].matches(scene.run.photo.name, {}) &&
                    !stored.files["photo"].matches("sample:camera", {}));
            QVERIFY(!(contents(path) + QImageReader(path).text(sceneChunk).toUtf8()).contains("fixtures"));
        }
        QCOMPARE(qAlpha(QImage(m_folder.filePath("stored.png")).pixel(0, 0)), 0);
        QVERIFY(!readStoredScene(scene.run.photo.name));
    }

    void rawValuesAgreeAcrossFormats()
    {
        const Scene scene = sceneOf("view=attention layer=2 head=1 query=cls input-size=40x24");
        const QByteArray npy = contents(write(scene, "map.npy"));
        QVERIFY(npy.contains("'shape': (3, 5, )"));
        QCOMPARE(npy.size(), 128 + 15 * 4);
        const QByteArrayList rows = contents(write(scene, "map.csv")).trimmed().split('\n');
        QCOMPARE(rows.size(), 3);
        for (int i = 0; i < 15; ++i)
            QVERIFY(rows[i / 5].split(',')[i % 5].toFloat() == qFromLittleEndian<float>(npy.data() + 128 + 4 * i));

        const QByteArrayList atlas =
            contents(write(sceneOf("view=atlas query=cls input-size=40x24"), "atlas.csv")).split('\n');
        QCOMPARE(atlas[0], "layer,head,row,column,value");
        QVERIFY(atlas.contains("1,0,2,3," + rows[2].split(',')[3]));
    }

    void anAnimationHasAFrameForEachLayer()
    {
        QCOMPARE(QImageReader(write(sceneOf("view=heads width=320"), "layers.gif")).imageCount(), 4);
        QCOMPARE(QImageReader(write(sceneOf("view=rollout layer=2-3 width=320"), "layers.gif")).imageCount(), 2);
        const QString video = write(sceneOf("view=rollout width=321"), "layers.mp4");
        QVERIFY(outputOf("ffprobe", {"-show_streams", video}).contains("codec_name=h264"));
        VERIFY_REFUSED(write(sceneOf("view=atlas"), "atlas.gif"), "no layers");
    }

    void aFailedOrCancelledExportChangesNothing()
    {
        const QString path = m_folder.filePath("kept.png");
        writeFile(path, "precious");
        VERIFY_REFUSED(write(sceneOf("view=heads layer=5"), "kept.png"), "from 1 to 4");
        VERIFY_REFUSED(write(sceneOf("view=heads head=0"), "kept.png"), "from 1 to 3");
        VERIFY_REFUSED(write(sceneOf("view=heads query=5,1"), "kept.png"), "from 1,1 to 4,4");
        VERIFY_REFUSED(write(sceneOf("view=rollout layer=3-2"), "kept.png"), "backwards");
        VERIFY_REFUSED(write(sceneOf("view=matrix size=column width=16000"), "kept.png"), "too large");
        std::stop_source stop;
        stop.request_stop();
        CacheAccess cancelled(m_cache, {stop.get_token()});
        QVERIFY_THROWS_EXCEPTION(Cancelled,
                                 exportScene(sceneOf("view=patches"), {sceneOf().run.photo.name, path}, cancelled));
        QCOMPARE(contents(path), "precious");
    }

    void outputsNeverCollideOrOverwriteInputs()
    {
        const QString photo = write(sceneOf("view=patches width=64"), "cat.png");
        VERIFY_REFUSED(planOutputs({photo}, m_folder.filePath("./{name}.png")), "overwrite");
        QStringList outputs;
        for (const ExportTask& task :
             planOutputs({"d/a/cat.jpg", "d/b/Cat.png", "d/b/Cat.jpg", "d/a/dog.png"}, "{name}.svg"))
            outputs << task.output;
        QCOMPARE(outputs.join(' '), "a_cat.svg b_Cat_png.svg b_Cat_jpg.svg dog.svg");
        VERIFY_REFUSED(planOutputs({"a/cat.jpg", "b/cat.png", "a_cat.png"}, "{name}.svg"), "Both");
        VERIFY_REFUSED(planOutputs({"a.jpg", "b.jpg"}, "one.svg"), "{name}");
        QCOMPARE(planOutputs({"x/a.b.jpg", "sample:chelsea"}, "out/{name}.svg")[0].output, "out/a.b.svg");
        if (isWindows)
            VERIFY_REFUSED(planOutputs({photo}, m_folder.filePath("CAT.PNG")), "overwrite");
        SKIP_ON_WINDOWS(noLinks);
        QFile::link(photo, m_folder.filePath("link.png"));
        VERIFY_REFUSED(planOutputs({photo}, m_folder.filePath("link.png")), "overwrite");
    }
};

VITRINE_TEST(ExportTest)
#include "ExportTest.moc"

#include "gui/export/Deck.h"
#include "gui/export/Export.h"
#include "gui/io/Zip.h"
#include "gui/views/View.h"
#include "tests/support/Scenes.h"

#include <QBuffer>
#include <QImageReader>
#include <QTemporaryDir>
#include <QXmlStreamReader>

#include <zip.h>

using namespace vitrine;
using namespace vitrine::test;

class PowerPointTest : public QObject {
    Q_OBJECT

    using Parts = QMap<QString, QByteArray>;

    static Parts partsOf(const QByteArray& bytes)
    {
        Parts parts;
        const Zip zip = openZip(bytes);
        for (zip_int64_t i = 0; zip && i < zip_get_num_entries(zip.get(), 0); ++i) {
            zip_stat_t status;
            zip_stat_index(zip.get(), i, 0, &status);
            QByteArray& part = parts[status.name] = QByteArray(qsizetype(status.size), 0);
            zip_file_t* file = zip_fopen_index(zip.get(), i, 0);
            zip_fread(file, part.data(), status.size);
            zip_fclose(file);
        }
        return parts;
    }

    /// That attribute of each such element, or else its text.
    static QStringList valuesIn(const QByteArray& xml, const QString& element, const QString& attribute = {})
    {
        QStringList values;
        for (QXmlStreamReader reader(xml); !reader.atEnd();)
            if (reader.readNext() == QXmlStreamReader::StartElement && reader.name() == element)
                values << (attribute.isEmpty() ? reader.readElementText()
                                               : reader.attributes().value(attribute).toString());
        return values;
    }

    static void checkPackage(const Parts& parts)
    {
        const QStringList typed = valuesIn(parts["[Content_Types].xml"], "Override", "PartName");
        QStringList linked;
        for (const QString& name : parts.keys()) {
            if (name.endsWith(".png") || name.endsWith(".gif"))
                continue;
            QXmlStreamReader reader(parts[name]);
            while (!reader.atEnd())
                reader.readNext();
            QVERIFY2(!reader.hasError(), qPrintable(name + ": " + reader.errorString()));
            QVERIFY2(!name.endsWith(".xml") || name.startsWith('[') || typed.contains('/' + name), qPrintable(name));
            linked += valuesIn(parts[name], "Relationship", "Target");
        }
        for (const QString& target : linked)
            QVERIFY2(target.startsWith("https:") || parts.contains(target.mid(1)), qPrintable(target));
        for (const QString& name : parts.keys())
            QVERIFY2(name.startsWith('[') || name.endsWith(".rels") || linked.contains('/' + name), qPrintable(name));
    }

    static int slidesIn(const Parts& parts)
    {
        return int(valuesIn(parts["ppt/presentation.xml"], "sldId", "id").size());
    }

    Parts exported(const QString& flags)
    {
        CacheAccess access(m_cache);
        return partsOf(encodeScene(sceneOf(flags), Format::Pptx, access));
    }

    Parts exported(const Deck& deck)
    {
        exportDeck(deck, m_folder.filePath("deck.pptx"), m_cache, {});
        return partsOf(contents(m_folder.filePath("deck.pptx")));
    }

    Deck deckOf(const QStringList& slides) const
    {
        Deck deck{.title = "A <deck>", .surroundings = {m_folder.path(), {fixture("models/vit")}}};
        deck.sheet.width = 320;
        for (const QString& flags : slides)
            deck.lesson.slides.push_back(captureSlide(sceneOf(flags)));
        return deck;
    }

    int layers()
    {
        CacheAccess access(m_cache);
        return tryGetRun(access, sceneOf().run)->shape().layers;
    }

    Cache m_cache;
    QTemporaryDir m_folder;

private slots:
    void aTextSlidesLinesStayText()
    {
        Scene scene = sceneOf("view=text");
        scene.figure.lines = {"- One **<two>** %1", R"($\frac{a+b}{c}^2 x_{i_j}$)",
                              "- [three](https://example.org/?a&b)"};
        CacheAccess access(m_cache);
        const Parts parts = partsOf(encodeScene(scene, Format::Pptx, access));
        checkPackage(parts);
        const QByteArray slide = parts["ppt/slides/slide1.xml"];
        QCOMPARE(valuesIn(slide, "t").join(""), "Text slideOne <two> %1(((a + b)/c))2xi_jthree");
        QCOMPARE(valuesIn(slide, "buChar", "char").size(), 2);
        QVERIFY(valuesIn(parts["ppt/slides/_rels/slide1.xml.rels"], "Relationship", "Target")
                    .contains("https://example.org/?a&b"));
        QVERIFY(!slide.contains("<p:pic>"));
    }

    void theTitleIsTextAndTheFigureAnSvgWithAPng()
    {
        const Parts parts = exported("view=attention layer=2 title=Mine width=640");
        checkPackage(parts);
        const QByteArray slide = parts["ppt/slides/slide1.xml"];
        QCOMPARE(valuesIn(slide, "ph", "type"), (QStringList{"title", "body"}));
        QCOMPARE(valuesIn(slide, "t")[0], "Mine");
        QVERIFY(valuesIn(slide, "t")[1].contains("layer 2"));
        QVERIFY(valuesIn(slide, "cNvPr", "descr").back().contains("layer 2"));
        const QStringList targets = valuesIn(parts["ppt/slides/_rels/slide1.xml.rels"], "Relationship", "Target");
        QCOMPARE(valuesIn(slide, "blip", "r:embed") + valuesIn(slide, "svgBlip", "r:embed"),
                 (QStringList{"rId2", "rId3"}));
        QCOMPARE(QImage::fromData(parts[targets[1].mid(1)], "png").width(), 640);
        const QStringList words = valuesIn(parts[targets[2].mid(1)], "text");
        QVERIFY(!words.isEmpty() && !words.contains("Mine"));
    }

    void theFigureFitsTheSlideOnEveryPaper()
    {
        for (const char* flags : {"size=16:9", "size=4:3", "size=column", "size=photo", "no-title", "bare"}) {
            const Parts parts = exported(QString("view=rollout width=320 ") + flags);
            const QByteArray xml = parts["ppt/slides/slide1.xml"];
            const auto size = [](const QByteArray& part, const QString& element) {
                return QSizeF(valuesIn(part, element, "cx").back().toDouble(),
                              valuesIn(part, element, "cy").back().toDouble());
            };
            const QRectF picture(
                {valuesIn(xml, "off", "x").back().toDouble(), valuesIn(xml, "off", "y").back().toDouble()},
                size(xml, "ext"));
            QVERIFY2(QRectF({-1, -1}, size(parts["ppt/presentation.xml"], "sldSz") + QSizeF(2, 2)).contains(picture),
                     flags);
            const QImage png = QImage::fromData(parts["ppt/media/image1.png"]);
            QVERIFY2(std::abs(png.height() - 320 * picture.height() / picture.width()) <= 1, flags);
        }
    }

    void usersTextStaysText()
    {
        Deck deck = deckOf({"view=rollout", "view=heads"});
        const QString odd = "</a:t> & \"%1\" %2 ]]> שלום 🐈";
        deck.lesson.slides[1].title = odd;
        deck.lesson.slides[1].notes = odd + "\n\nA bell\a.";
        deck.hasNotes = true;
        const Parts parts = exported(deck);
        checkPackage(parts);
        QCOMPARE(valuesIn(parts["ppt/slides/slide2.xml"], "t")[0], odd);
        QCOMPARE(valuesIn(parts["ppt/notesSlides/notesSlide2.xml"], "t"), (QStringList{odd, "A bell ."}));
        QCOMPARE(valuesIn(parts["docProps/core.xml"], "title"), QStringList{"A <deck>"});
        for (const QByteArray& part : parts)
            QVERIFY(!part.contains(VITRINE_FIXTURES) && !part.contains(m_folder.path().toUtf8()));
    }

    void layerByLayerIsASlideEachOrAnAnimation()
    {
        const Parts slides = exported("view=attention width=320 layer-by-layer=slides");
        QCOMPARE(slidesIn(slides), layers());
        for (int layer = 1; layer <= layers(); ++layer)
            QCOMPARE(slides[QString("ppt/media/image%1.png").arg(layer)],
                     exported(QString("view=attention width=320 layer=%1").arg(layer))["ppt/media/image1.png"]);

        Parts animated = exported("view=attention width=320 layer-by-layer=animation");
        checkPackage(animated);
        QCOMPARE(slidesIn(animated), 1);
        QBuffer gif(&animated["ppt/media/image1.gif"]);
        QCOMPARE(QImageReader(&gif).imageCount(), layers());
        QVERIFY_THROWS_EXCEPTION(Error, exported("view=patches layer-by-layer=slides"));
    }

    void aLessonStepsOnlyTheChosenSlides()
    {
        Deck deck = deckOf({"view=heads", "view=patches", "view=attention"});
        QCOMPARE(slidesWithLayers(deck.lesson), (std::vector{0, 2}));
        deck.sheet.steps = LayerSteps::Slides;
        QCOMPARE(slidesIn(exported(deck)), 1 + 2 * layers());
        deck.steppedSlides = {2};
        QCOMPARE(slidesIn(exported(deck)), 2 + layers());
    }
};

VITRINE_TEST(PowerPointTest)
#include "PowerPointTest.moc"

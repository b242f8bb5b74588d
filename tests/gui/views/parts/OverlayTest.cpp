#include "gui/draw/Painter.h"
#include "gui/export/Export.h"
#include "gui/views/Analyses.h"
#include "gui/views/layout/ResolvedScene.h"
#include "gui/views/parts/MapPicture.h"
#include "tests/support/Scenes.h"

#include <QTemporaryDir>

#include <random>

using namespace vitrine;
using namespace vitrine::test;

class OverlayTest : public QObject {
    Q_OBJECT

    /// A map that is 1 in one patch, over a black photo of 600 x 400, at that size.
    QImage hotPatch(const QString& model, const QString& flags, Patch hot)
    {
        QImage black(600, 400, QImage::Format_RGB32);
        black.fill(Qt::black);
        Scene scene = sceneOf(flags + " opacity=1 colormap=grey", model);
        scene.run.photo.name = m_folder.filePath("black.png");
        black.save(scene.run.photo.name);
        CacheAccess access(m_cache);
        const ResolvedScene resolved(scene, access, OutOfRange::Refuse);
        const ViewInput& input = resolved.inputs[0];
        PatchMap map{input.geometry().grid(), std::vector<float>(input.geometry().grid().count())};
        map.values[map.grid.index(hot)] = 1;
        Figure figure{black.size(), black.size(), Qt::black};
        drawMap(Pane{{figure, Theme::of(true)}, input}, {black.rect(), input.geometry()}, map,
                colourScale(map, scene.figure.look, ColourMap::Grey), 0);
        return toImage(figure);
    }

    QTemporaryDir m_folder;
    Cache m_cache;

private slots:
    void oneHotPatchLandsOnItsPixels_data()
    {
        QTest::addColumn<QString>("model");
        QTest::addColumn<QString>("flags");
        QTest::addColumn<QPointF>("centre");
        // Row 4, column 5: clear of the edges, where the weights are lopsided. The ViT squashes the photo. DINOv2
        // scales it to 96 x 64 and keeps 56 x 56 of that.
        for (const QString look : {" look=raw", " look=heat"}) {
            QTest::newRow(qPrintable("squashed," + look)) << "vit"
                                                          << "input-size=64" + look << QPointF(337.5, 175);
            QTest::newRow(qPrintable("wide," + look)) << "vit"
                                                      << "input-size=96x64" + look << QPointF(225, 175);
            QTest::newRow(qPrintable("cropped," + look))
                << "dinov2"
                << "input-size=56" + look << 6.25 * QPointF(20 + 31.5, 4 + 24.5);
        }
    }

    void oneHotPatchLandsOnItsPixels()
    {
        QFETCH(QString, model);
        QFETCH(QString, flags);
        QFETCH(QPointF, centre);
        const QImage image = hotPatch(model, flags, {3, 4});
        QPointF sum;
        int count = 0;
        for (int y = 0; y < image.height(); ++y)
            for (int x = 0; x < image.width(); ++x)
                if (qRed(image.pixel(x, y)) > 200) {
                    sum += QPointF(x + 0.5, y + 0.5);
                    ++count;
                }
        QVERIFY(count > 300);
        const QPointF found = sum / count;
        QVERIFY2((found - centre).manhattanLength() < 1.5, qPrintable(QString("%1, %2").arg(found.x()).arg(found.y())));
    }

    void heatIsGreyPhotoAndInferno()
    {
        const QImage image = hotPatch("vit", "look=raw", {0, 0});
        QCOMPARE(image.pixel(10, 10), qRgb(255, 255, 255));

        QImage orange(64, 64, QImage::Format_RGB32);
        orange.fill(qRgb(200, 100, 0)); // 118.5 in Rec. 601
        Scene scene = sceneOf("view=rollout look=raw bare");
        scene.run.photo.name = m_folder.filePath("orange.png");
        orange.save(scene.run.photo.name);
        CacheAccess access(m_cache);
        const QImage painted = renderScene(scene, access);
        QRgb brightest = 0;
        for (int i = 0; i < 16; ++i)
            brightest = std::max(brightest, painted.pixel(8 + i % 4 * 16, 8 + i / 4 * 16),
                                 [](QRgb a, QRgb b) { return qGreen(a) < qGreen(b); });
        QVERIFY(std::abs(qRed(brightest) - (0.4 * 118.5 + 0.6 * 252)) < 2);
        QVERIFY(std::abs(qBlue(brightest) - (0.4 * 118.5 + 0.6 * 164)) < 2);
    }

    void opacityZeroGivesBackThePhoto()
    {
        for (const char* model : {"vit", "dinov2"})
            for (const QString look : {"heat", "spotlight", "raw"}) {
                const Scene scene = sceneOf("view=rollout bare opacity=0 look=" + look, model);
                CacheAccess access(m_cache);
                QCOMPARE(renderScene(scene, access),
                         QImage(scene.run.photo.name).convertToFormat(QImage::Format_RGB32));
            }
    }

    void thePictureUnderAMapIsWhatTheModelSaw()
    {
        QImage tiles(4, 4, QImage::Format_RGB32);
        for (int i = 0; i < 16; ++i)
            tiles.setPixel(i % 4, i / 4, qRgb(16 * i, 255 - 16 * i, 0));
        Scene scene = sceneOf("view=rollout bare opacity=0 mask=1,2:2,2 shuffle=5");
        scene.run.photo.name = m_folder.filePath("tiles.png");
        tiles.scaled(400, 400).save(scene.run.photo.name);
        CacheAccess access(m_cache);
        const QImage shown = renderScene(scene, access);
        const QImage seen = analyses::inputImage(ResolvedScene(scene, access, OutOfRange::Refuse).inputs[0]);
        for (int i = 0; i < 16; ++i)
            QCOMPARE(shown.pixel(50 + i % 4 * 100, 50 + i / 4 * 100), seen.pixel(4 + i % 4 * 8, 4 + i / 4 * 8));
    }

    void blocksLeaveNoSeams()
    {
        std::mt19937 random(1);
        for (int round = 0; round < 200; ++round) {
            QImage white(int(2 + random() % 13), int(2 + random() % 13), QImage::Format_RGB32);
            white.fill(Qt::white);
            const QSize size(int(300 + random() % 200), int(100 + random() % 200));
            Figure figure{size, size, Qt::red};
            figure.add(Picture{{QPointF(), size}, 0, {{white, {QPointF(), size}, Picture::Kind::Blocks, 0.5}}});
            const QImage image = toImage(figure);
            const auto* pixels = reinterpret_cast<const QRgb*>(image.constBits());
            QCOMPARE(std::count(pixels, pixels + size.width() * size.height(), pixels[0]),
                     size.width() * size.height());
        }
    }

    void scalesFollowTheLook()
    {
        PatchMap map{{1, 101}};
        for (int i = 0; i <= 100; ++i)
            map.values.push_back(float(10 + i));
        const auto range = [&](Look look) {
            const ColourScale scale = colourScale(map, look, ColourMap::Inferno);
            return QString("%1%2 %3%4")
                .arg(scale.clipsLow ? "≤" : "")
                .arg(scale.low)
                .arg(scale.clipsHigh ? "≥" : "")
                .arg(scale.high);
        };
        QCOMPARE(range(Look::Heat), "≤60 ≥109");
        QCOMPARE(range(Look::Spotlight), "10 ≥109");
        QCOMPARE(range(Look::Raw), "10 110");
        QCOMPARE(range(Look::Auto), "0 110");
    }
};

VITRINE_TEST(OverlayTest)
#include "OverlayTest.moc"

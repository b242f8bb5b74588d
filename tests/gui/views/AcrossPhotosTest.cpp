#include "gui/export/Export.h"
#include "gui/export/SheetLayout.h"
#include "gui/views/PhotoSet.h"
#include "tests/gui/views/layout/Inspection.h"
#include "tests/gui/window/Driver.h"
#include "tests/support/Views.h"

#include <QTemporaryDir>

using namespace vitrine;
using namespace vitrine::test;

/// Matches, shared colours, and one head on many photos.
class AcrossPhotosTest : public QObject {
    Q_OBJECT

    RawValues valuesOf(const Scene& scene) { return rawValuesOf(scene, m_cache); }

    Cache m_cache;

private slots:
    void eachTileIsThatPhotosOwnMap()
    {
        const QString flags = " layer=2 head=3 query=2,3";
        Scene other = sceneOf("view=attention" + flags);
        other.run.photo.name = "sample:coffee";
        std::vector<float> both = valuesOf(sceneOf("view=attention mask=1,1" + flags)).values;
        std::ranges::copy(valuesOf(other).values, std::back_inserter(both));
        const RawValues raw = valuesOf(sceneOf("view=head-photos mask=1,1 with-photo=sample:coffee" + flags));
        QCOMPARE(raw.shape, (std::vector{2, 4, 4}));
        QCOMPARE(raw.values, both);
    }

    void rawValuesNeedOneGridAndASecondPhoto()
    {
        for (const QString view : {"head-photos", "shared-colours"})
            VERIFY_REFUSED(
                valuesOf(sceneOf("input-size=photo:64 with-photo=sample:camera\nsample:chelsea view=" + view)),
                "different grids");
        VERIFY_REFUSED(valuesOf(sceneOf("view=matches")), "second photo");
    }

    void aPhotoMatchesItself()
    {
        const QString flags = "view=matches compare-photo=" + fixture("models/photo.png");
        QCOMPARE(ranking(valuesOf(sceneOf(flags + " query=2,3")).values)[0], 6);
        const RawValues pairs = valuesOf(sceneOf(flags + " mutual"));
        QCOMPARE(pairs.shape, (std::vector{16, 5}));
        for (auto pair = pairs.values.begin(); pair != pairs.values.end(); pair += 5)
            QVERIFY(pair[0] == pair[2] && pair[1] == pair[3] && pair[4] > 0.9999F);

        CacheAccess access(m_cache);
        QVERIFY(!encodeScene(sceneOf(flags), Format::Csv, access).isEmpty());
        VERIFY_REFUSED(encodeScene(sceneOf(flags + " compare-model=" + fixture("models/deit")), Format::Csv, access),
                       "one side");
    }

    void manyPhotosStayInsideAndApart()
    {
        const QTemporaryDir folder;
        QStringList paths;
        for (int i = 0; i < maximumPhotosAtOnce + 3; ++i) {
            QImage photo(20 + 23 * (i % 4), 20 + 31 * (i % 3), QImage::Format_RGB32);
            photo.fill(QColor::fromHsv(9 * i, 200, 200));
            paths << folder.filePath(QString("a rather long name %1.png").arg(i));
            QVERIFY(photo.save(paths.back()));
        }
        for (const char* view : {"head-photos", "shared-colours"})
            for (const int count : {2, 7, int(paths.size())})
                for (const Paper paper : {Paper::Slide, Paper::Column}) {
                    Scene scene = sceneOf(QString("view=") + view);
                    scene.figure.otherPhotos = sourcesOf(paths.mid(0, count));
                    scene.run.photo = scene.figure.otherPhotos.back();
                    CacheAccess access(m_cache);
                    const ResolvedScene resolved(scene, access, OutOfRange::Refuse);
                    QCOMPARE(photoSetOf(resolved.inputs[0]).back().photo, scene.run.photo);
                    const Figure figure = composeSheet(resolved, {.paper = paper});
                    QCOMPARE(misplacedText(figure), "");
                    QCOMPARE(figure.words().contains("36 of 39 photos"), count > maximumPhotosAtOnce);
                    const std::vector<QRectF> rects = photoRects(figure);
                    for (const QRectF& rect : rects)
                        QVERIFY(QRectF({}, figure.size).contains(rect) &&
                                std::ranges::count_if(rects,
                                                      [&](const QRectF& each) { return each.intersects(rect); }) == 1);
                }
    }

    void theWindowSuppliesTheOpenPhotos()
    {
        std::unique_ptr<Driver> driver;
        startAfresh(driver);
        Driver& user = *driver;
        const Scene& scene = user.session().scene();
        const QString first = scene.run.photo.name;
        user.click("Model");
        user.click("Similarity");
        user.click("Match two");
        QVERIFY(user.rendered().figure.words().contains("Open a second photo"));
        user.drop({QString(VITRINE_SAMPLES) + "/coffee.png"});
        QVERIFY(scene.run.photo.name != first && scene.comparePhoto.name == first);

        user.point(user.centreOf({3, 1}));
        QVERIFY(user.rendered().caption.subtitle.text().contains("row 4, column 2") && !scene.figure.query.isPinned());
        user.click(user.centreOf({0, 0}, 1));
        QVERIFY(scene.figure.query.isPinned());

        user.click("Heads");
        QVERIFY(!scene.compares());
        user.click("All photos");
        QCOMPARE(photoRects(user.rendered().figure).size(), 2U);
        user.drop({QString(VITRINE_SAMPLES) + "/camera.png"});
        QCOMPARE(photoRects(user.rendered().figure).size(), 3U);
        user.session().closePhoto(0);
        user.settle();
        QCOMPARE(photoRects(user.rendered().figure).size(), 2U);
    }
};

VITRINE_TEST(AcrossPhotosTest)
#include "AcrossPhotosTest.moc"

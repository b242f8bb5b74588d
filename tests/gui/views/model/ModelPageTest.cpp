#include "gui/draw/Chart.h"
#include "gui/views/layout/RenderedFigure.h"
#include "gui/views/layout/ResolvedScene.h"
#include "tests/support/Views.h"

#include <cmath>
#include <numeric>

using namespace vitrine;
using namespace vitrine::test;

class ModelPageTest : public QObject {
    Q_OBJECT

    RawValues valuesFor(const Scene& scene) { return rawValuesOf(scene, m_cache); }

    RenderedFigure renderedFor(const Scene& scene)
    {
        CacheAccess access(m_cache);
        return renderFigure(scene, access, {{980, 604}});
    }

    static std::vector<Hotspot> hotspotsOf(const RenderedFigure& rendered)
    {
        std::vector<Hotspot> all;
        for (const Group& group : rendered.figure.groups)
            all.insert(all.end(), group.hotspots.begin(), group.hotspots.end());
        return all;
    }

    static QString wordsOf(const RenderedFigure& rendered)
    {
        QStringList words;
        for (const Group& group : rendered.figure.groups)
            for (const Item& item : group.items)
                if (const auto* text = std::get_if<Text>(&item))
                    words << text->text;
        return words.join(' ');
    }

    Cache m_cache;

private slots:
    void everyViewHasValuesAndReadOuts_data()
    {
        QTest::addColumn<QString>("model");
        QTest::addColumn<QString>("flags");
        QTest::newRow("plain") << "vit"
                               << "";
        QTest::newRow("one patch") << "vit"
                                   << "input-size=8";
        QTest::newRow("registers") << "dinov2-registers"
                                   << "query=reg1";
        QTest::newRow("no class token") << "timm-avg"
                                        << "query=mean";
        QTest::newRow("stem") << "timm-hybrid"
                              << "";
        QTest::newRow("all tokens equal") << "vit"
                                          << "mask=1,1:4,4 no-positions";
    }

    void everyViewHasValuesAndReadOuts()
    {
        QFETCH(QString, model);
        QFETCH(QString, flags);
        for (const QString name : {"card", "filters", "positions", "distance", "features", "similarity", "norms"}) {
            const Scene scene = sceneOf(flags + " view=" + name, model);
            const RawValues raw = valuesFor(scene);
            QCOMPARE(int(raw.values.size()), std::accumulate(raw.shape.begin(), raw.shape.end(), 1, std::multiplies()));
            QVERIFY2(name == "card" ||
                         std::ranges::all_of(raw.values, [](float value) { return std::isfinite(value); }),
                     qPrintable(name));
            const RenderedFigure rendered = renderedFor(scene);
            QString said;
            for (const Hotspot& hotspot : hotspotsOf(rendered)) {
                const Hover hover = hotspot.hover(hotspot.rect.center());
                Figure overlay;
                if (hover.marks)
                    hover.marks(overlay);
                said += hover.value + hover.note;
            }
            QVERIFY2(!said.isEmpty() && !(said + wordsOf(rendered)).contains("nan"), qPrintable(name + ": " + said));
        }
    }

    void theCardCountsTheModelAndThePapers()
    {
        const std::vector<float> facts = valuesFor(sceneOf("view=card input-size=40x24")).values;
        QCOMPARE(std::vector({facts[0], facts[1], facts[3], facts[4], facts[5]}),
                 std::vector<float>({4, 24, 3, 8, 16}));
        QCOMPARE(std::accumulate(facts.begin() + 8, facts.begin() + 13, 0.0F), facts[7]);
        // timm lists 17.6, 61.6 and 167.4 billion multiply-adds.
        for (const auto& [row, multiplyAdds] : {std::pair(1, 17.6e9), {2, 61.6e9}, {3, 167.4e9}})
            QVERIFY(std::abs(facts[13 * row + 6] / 2 / multiplyAdds - 1) < 0.005);
    }

    void aStemsFiltersAreNotPassedOffAsPictures()
    {
        const Scene scene = sceneOf("view=filters", "timm-hybrid");
        QVERIFY(wordsOf(renderedFor(scene)).contains("cannot be drawn"));
        QCOMPARE(valuesFor(scene).shape, std::vector({15, 256}));
    }

    void positionsFollowThePointer()
    {
        Scene scene = sceneOf("view=positions");
        const Hotspot photo = hotspotsOf(renderedFor(scene))[0];
        const QPointF corner = photo.rect.topRight() + QPointF(-2, 2);
        QVERIFY(photo.hover(corner).previews);
        photo.click(scene, corner);
        QVERIFY(std::abs(valuesFor(scene).values[3] - 1) < 1e-6);
    }

    void aDotOpensItsHead()
    {
        Scene scene = sceneOf("view=distance");
        const std::vector<float> distances = valuesFor(scene).values;
        const Hotspot third = hotspotsOf(renderedFor(scene))[2];
        const QPointF above(third.rect.center().x(), -1e5);
        const auto farthest = std::max_element(distances.begin() + 6, distances.begin() + 9);
        QCOMPARE(third.hover(above).value, QString("%1 px").arg(*farthest, 0, 'f', 1));
        third.click(scene, above);
        QCOMPARE(scene.figure.view, "heads");
        QCOMPARE(scene.figure.layer, 3);
        QCOMPARE(scene.figure.head, int(farthest - distances.begin()) - 5);
    }

    void silencedHeadsHaveNoDistance()
    {
        const std::vector<float> distances = valuesFor(sceneOf("view=distance skip-layer=1 mute-head=2,2")).values;
        for (int i = 0; i < 12; ++i)
            QCOMPARE(std::isnan(distances[i]), i < 3 || i == 4);
    }

    void distanceIsTheMeanOverDistinctPhotos()
    {
        Scene scene = sceneOf("view=distance");
        const QStringList photos{scene.run.photo.name, "sample:camera", "sample:coffee"};
        std::vector<float> mean(12);
        for (const QString& photo : photos) {
            scene.run.photo.name = photo;
            std::ranges::transform(mean, valuesFor(scene).values, mean.begin(),
                                   [](float sum, float one) { return sum + one / 3; });
        }
        scene.figure.otherPhotos = sourcesOf(photos + photos);
        const std::vector<float> together = valuesFor(scene).values;
        for (int i = 0; i < 12; ++i)
            QVERIFY(std::abs(together[i] - mean[i]) < 1e-4);
        scene.figure.otherPhotos << Source{"missing.png"};
        VERIFY_REFUSED(valuesFor(scene), "missing.png");
    }

    void otherPhotosArriveOneByOneAndLeaveNoRun()
    {
        Cache cache;
        Scene scene = sceneOf("view=distance");
        CacheAccess waiting(cache);
        renderFigure(scene, waiting, {{980, 604}});
        scene.figure.otherPhotos = {{"sample:camera"}, {"sample:coffee"}};
        for (int done = 1; done <= 3; ++done) {
            CacheAccess deferring(cache, {}, CacheAccess::Mode::Defer);
            const QString words = wordsOf(renderFigure(scene, deferring, {{980, 604}}));
            QCOMPARE(words.contains(QString("%1 of 3 photos so far").arg(done)), done < 3);
            QCOMPARE(int(deferring.pendingJobs().size()), 3 - done);
            if (done < 3)
                deferring.pendingJobs()[0].run(waiting);
        }
        CacheAccess deferring(cache, {}, CacheAccess::Mode::Defer);
        QVERIFY(!tryGetPhoto(deferring, {"sample:camera"}));
    }

    void aSmallTileChoosesItsLayer()
    {
        for (const QString name : {"features", "similarity"}) {
            Scene scene = sceneOf("view=" + name);
            const std::vector<Hotspot> hotspots = hotspotsOf(renderedFor(scene));
            hotspots[hotspots.size() - 3].click(scene, {});
            QCOMPARE(scene.figure.layer, 2);
        }
    }

    void axesMapBothWaysAndTickRoundly()
    {
        const Axis ranks{.from = 1000, .to = 1, .scale = Axis::Scale::Log};
        QCOMPARE(ranks.shareOf(10), 2.0 / 3);
        QCOMPARE(ranks.valueAt(1.0 / 3), 100.0);
        QCOMPARE(ranks.ticksFor(400, 40), std::vector<double>({1, 10, 100, 1000}));
        QCOMPARE(Axis::covering(0, 127).to, 140.0);
        QCOMPARE(Axis::counting(1, 6).ticksFor(63, 21), std::vector<double>({1, 3, 5}));
    }
};

VITRINE_TEST(ModelPageTest)
#include "ModelPageTest.moc"

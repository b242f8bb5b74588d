#include "core/model/Trace.h"
#include "gui/engine/lessons/LessonFile.h"
#include "gui/engine/models/Explanations.h"
#include "gui/export/RawFiles.h"
#include "gui/views/MapView.h"
#include "tests/gui/window/Driver.h"
#include "tests/support/Views.h"

#include <QTemporaryDir>

using namespace vitrine;
using namespace vitrine::test;

class StagedViewsTest : public QObject {
    Q_OBJECT

    static Scene swinScene(const QString& flags) { return sceneOf(flags, "../stages/swin"); }
    static Scene resNetScene(const QString& flags) { return sceneOf(flags, "../stages/resnet"); }

    float scoreOf(const Scene& scene, int classIndex)
    {
        CacheAccess access(m_cache);
        return tryGetRun(access, scene.run)->scores[classIndex];
    }

    QString saveMap(const QString& name, const std::vector<int>& shape, const std::vector<float>& values)
    {
        QFile file(m_folder.filePath(name));
        if (file.open(QIODevice::WriteOnly))
            file.write(toNpy({.shape = shape, .values = values}));
        return file.fileName();
    }

    Cache m_cache;
    QTemporaryDir m_folder;

private slots:
    void eachMapIsOnItsOwnGrid()
    {
        const auto sideOf = [&](const Scene& scene) { return rawValuesOf(scene, m_cache).shape.back(); };
        QCOMPARE(sideOf(swinScene("view=attention layer=2 query=12,12")), 12);
        QCOMPARE(sideOf(swinScene("view=heads layer=3 query=6,6")), 6);
        QCOMPARE(sideOf(swinScene("view=rollout")), 12);
        QCOMPARE(sideOf(swinScene("view=gradcam")), 3);
        QCOMPARE(sideOf(resNetScene("view=vote-map")), 5);
        QCOMPARE(sideOf(resNetScene("view=reach")), 40);
        VERIFY_REFUSED(sideOf(swinScene("view=attention layer=3 query=7,1")), "to 6,6");
        VERIFY_REFUSED(sideOf(swinScene("view=attention layer=1 head=2")), "from 1 to 1");
    }

    void everyViewWorksOrSaysWhy()
    {
        for (const QString model : {"../stages/swin", "../stages/resnet"}) {
            const std::vector<const View*> suited = viewsFor(model);
            for (const View* view : views()) {
                const auto error = errorOf([&] { rawValuesOf(sceneOf("view=" + view->name(), model), m_cache); });
                if (view->name() != "text")
                    QVERIFY2(error.has_value() == (std::ranges::count(suited, view) == 0),
                             qPrintable(model + ' ' + view->name() + (error ? error->what() : "")));
            }
        }
        VERIFY_REFUSED(rawValuesOf(resNetScene("view=heads"), m_cache), "A ResNet has no attention");
        VERIFY_REFUSED(rawValuesOf(resNetScene("view=deletion method=rollout"), m_cache), "A ResNet has no attention");
        VERIFY_REFUSED(rawValuesOf(swinScene("view=atlas"), m_cache), "Swin merges its tokens");
    }

    void anExperimentFollowsAMapThatTheModelHas()
    {
        CacheAccess access(m_cache);
        for (const auto& [name, method] :
             {std::pair("vit", Method::Rollout), std::pair("../stages/swin", Method::Votes),
              std::pair("../stages/resnet", Method::GradCam)}) {
            const auto model = tryGetModel(access, sceneOf("", name).run);
            QVERIFY(experimentMethod(*model) == method && !lacksMethod(*model, method));
        }
    }

    void theChartAgreesWithSingleRuns()
    {
        for (const QString model : {"vit", "../stages/swin", "../stages/resnet"}) {
            for (const Distortion kind : allDistortions) {
                const QString others = " mask=1,1 class-index=2";
                const RawValues curve =
                    rawValuesOf(sceneOf("view=strength vary=" + infoOf(kind).flag + others, model), m_cache);
                Scene single = sceneOf(others, model);
                single.run.distortions[kind] = 0.3 * infoOf(kind).strongest;
                QCOMPARE(curve.values[6], float(single.run.distortions[kind]));
                QVERIFY(std::abs(curve.values[7] - scoreOf(single, 2)) < 1e-5 && curve.values[7] != curve.values[1]);
            }
        }
    }

    void anAdversarialStepLowersTheAnswerOnAPhotoAndOnAFolder()
    {
        for (const QString model : {"vit", "../stages/swin", "../stages/resnet"}) {
            const RawValues photo = rawValuesOf(sceneOf("view=strength vary=adversarial", model), m_cache);
            QVERIFY(photo.values[3] < photo.values[1]);
            const RawValues folder = rawValuesOf(sceneOf("view=folder-strength vary=adversarial", model), m_cache);
            QCOMPARE(folder.values[1], 1.0F);
            QVERIFY(folder.values[9] < folder.values[4]);
        }
    }

    void anOwnMapIsTestedAsItsMethodIs()
    {
        for (const QString model : {"vit", "../stages/swin", "../stages/resnet"}) {
            RawValues map = rawValuesOf(sceneOf("view=vote-map", model), m_cache);
            map.shape.insert(map.shape.begin(), {1, 1});
            saveMap("photo.npy", map.shape, map.values);
            Scene scene = sceneOf("view=deletion method=votes", model);
            scene.figure.mapFile = m_folder.filePath("{name}.npy");
            Cache cache;
            const std::vector<float> curves = rawValuesOf(scene, cache).values;
            QVERIFY(std::equal(curves.begin(), curves.begin() + 11, curves.begin() + 11));
        }
    }

    void aMapThatPrefersNoPatchIsTestedAsTheRandomOrderIs()
    {
        for (const QString model : {"vit", "../stages/swin", "../stages/resnet"}) {
            saveMap("flat.npy", {4, 4}, std::vector<float>(16));
            Scene scene = sceneOf("view=deletion", model);
            scene.figure.mapFile = m_folder.filePath("flat.npy");
            const std::vector<float> curves = rawValuesOf(scene, m_cache).values;
            QCOMPARE(curves.size(), 33U);
            QVERIFY(std::equal(curves.begin() + 11, curves.begin() + 22, curves.begin() + 22));
        }
    }

    void anOwnMapOfThePhotosSizeIsCroppedAsThePhotoIs()
    {
        std::vector<float> columns(std::size_t(61) * 107);
        for (std::size_t i = 0; i < columns.size(); ++i)
            columns[i] = float(i % 107) + 0.5F;
        Scene scene = resNetScene("view=own-map");
        scene.figure.mapFile = saveMap("whole.npy", {61, 107}, columns);
        CacheAccess access(m_cache);
        const Region seen = tryPlanRun(access, scene.run)->geometry.seen;
        const RawValues shown = rawValuesOf(scene, m_cache);
        for (int x = 0; x < 40; ++x)
            QVERIFY(std::abs(shown.values[x] - (seen.x + (x + 0.5) * seen.width / 40)) < 1);

        const auto refusalOf = [&](const QString& file) {
            scene.figure.mapFile = file;
            return QString(errorOf([&] { rawValuesOf(scene, m_cache); }).value_or(Error({}, {}, {})).what());
        };
        QVERIFY(refusalOf(saveMap("wide.npy", {2, 6}, std::vector<float>(12))).contains("neither the shape"));
        QVERIFY(refusalOf(saveMap("colours.npy", {3, 2, 2}, std::vector<float>(12))).contains("not one map"));
        QVERIFY(refusalOf(saveMap("nan.npy", {1, 1}, {NAN})).contains("not finite"));
        QVERIFY(refusalOf(saveMap("short.npy", {4, 4}, {1})).contains("the size that its shape needs"));
        QVERIFY(refusalOf(fixture("models/photo.png")).contains("not a NumPy array"));
    }

    void theWindowFollowsTheModelsDesign()
    {
        Driver user(fixture("stages/swin"));
        user.drop({fixture("models/photo.png")});
        QCOMPARE(user.rendered().view, &attentionView());
        user.click(user.centreOf({5, 0}));
        QVERIFY(user.rendered().at.patch == Patch({5, 0}));
        user.press(Qt::Key_Right);
        user.press(Qt::Key_Right);
        QVERIFY(user.rendered().at.layer == 4 && user.rendered().at.patch == Patch({2, 0}));

        user.session().setPage(Page::Explain);
        user.settle();
        QCOMPARE(user.rendered().view, &voteMapView());

        // The brush paints squares of 16 px, whatever grid the map beside it has.
        user.session().setPage(Page::Experiment);
        user.settle();
        user.click(user.centreOf({2, 1}));
        QVERIFY(user.session().scene().run.experiments.masked == (std::vector<Patch>{{2, 1}}));

        user.session().setModel(fixture("stages/resnet"));
        user.settle();
        for (const PageInfo& page : pages()) {
            user.session().setPage(page.page);
            user.settle();
            for (const Qt::Key key : {Qt::Key_Left, Qt::Key_Down, Qt::Key_N})
                user.press(key);
            QCOMPARE(user.rendered().whyUnavailable.contains("has no attention"),
                     page.page == Page::Heads || page.page == Page::Tour);
            QCOMPARE(user.banner(), "");
        }

        user.drop({saveMap("dropped.npy", {2, 2}, {1, 2, 3, 4})});
        QCOMPARE(user.rendered().view, &ownMapView());
        user.press(Qt::Key_L, Qt::ControlModifier);
        const Slide slide = parseLesson(encodeLesson(user.editor().lesson()), {}).slides.at(0);
        QCOMPARE(slide.files.value(slide.scene.figure.mapFile), contents(m_folder.filePath("dropped.npy")));
        user.editor().load({}, {});
    }
};

VITRINE_TEST(StagedViewsTest)
#include "StagedViewsTest.moc"

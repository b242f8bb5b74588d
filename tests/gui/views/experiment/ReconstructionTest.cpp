#include "gui/views/layout/ResolvedScene.h"
#include "tests/core/checkpoint/Expected.h"
#include "tests/gui/window/Driver.h"
#include "tests/support/Views.h"

#include <QSlider>

using namespace vitrine;
using namespace vitrine::test;

class ReconstructionTest : public QObject {
    Q_OBJECT

    /// The patches that the fixtures hide.
    static constexpr const char* fixtureMask = "mask=1,2:1,3\n2,2:2,4\n3,4\n4,1";

    static Matrix valuesOf(const Scene& scene)
    {
        Cache cache;
        const RawValues raw = rawValuesOf(scene, cache);
        return Matrix::Map(raw.values.data(), raw.shape.at(0) * raw.shape.at(1), raw.shape.at(2));
    }

private slots:
    void givesItsLibrarysPixels()
    {
        for (const char* name : {"mae", "mae-standardised"}) {
            const Scene scene = sceneOf(QString("view=reconstruction ") + fixtureMask, name);
            VERIFY_WITHIN(largestGap(valuesOf(scene), Expected::forModel(name).matrix("predicted")), 1e-4);
        }
    }

    void theShareAndTheSeedChooseThePatches()
    {
        const auto values = [](const QString& flags) { return valuesOf(sceneOf("view=reconstruction " + flags)); };
        QVERIFY(values("") == values("hide-share=0.75 hide-seed=1"));
        QVERIFY(values("") != values("hide-seed=2"));
        QVERIFY(values("mask=1,1") == values("mask=1,1 hide-share=0"));
        QVERIFY(values("mask=1,1") != values("mask=1,1 hide-share=0.5"));
        QVERIFY(values("hide-share=1") == values("mask=1,1:4,4"));
        QVERIFY(values("hide-share=0") != values("hide-share=0 skip-layer=1"));
        QCOMPARE(values("input-size=40x24").rows(), 3 * 24);
    }

    void refusesWhatItCannotDraw()
    {
        VERIFY_REFUSED(valuesOf(sceneOf("view=reconstruction", "msn")), "no decoder");
        VERIFY_REFUSED(valuesOf(sceneOf("view=reconstruction mask=5,1")), "no row 5");
    }

    void followsTheBrushAndTheSlider()
    {
        QSettings().clear();
        Driver user(fixture("models/mae"));
        user.drop({fixture("models/photo.png")});
        user.click("Experiment");
        user.click("Reconstruction");
        const auto says = [&](const QString& words) { return user.rendered().figure.words().contains(words); };
        QVERIFY(says("4 of 16 patches"));

        int frame = 0;
        for (const Patch patch : {Patch{0, 1}, {0, 2}, {1, 1}, {1, 2}, {1, 3}, {2, 3}, {3, 0}})
            user.click(user.centreOf(patch, frame++ % 3));
        QVERIFY(says("9 of 16 patches"));
        const Expected expected = Expected::forModel("mae");
        QVERIFY(says(QString("error %1").arg(expected.matrix("loss")(0, 0), 0, 'f', 3)));

        auto* slider = user.named<QSlider>("Hide");
        QVERIFY(slider && slider->value() == 0);
        slider->setValue(100);
        user.settle();
        QVERIFY(says("0 of 16 patches"));
        user.click("Other patches");
        QCOMPARE(user.session().scene().figure.hiddenSeed, 2);
        QCOMPARE(user.window.size(), QSize(1280, 720));
    }
};

VITRINE_TEST(ReconstructionTest)
#include "ReconstructionTest.moc"

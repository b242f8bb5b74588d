#include "gui/export/SheetLayout.h"
#include "gui/views/layout/RenderedFigure.h"
#include "tests/gui/views/layout/Inspection.h"
#include "tests/support/Views.h"

using namespace vitrine;
using namespace vitrine::test;

class LayoutTest : public QObject {
    Q_OBJECT
private slots:
    void textStaysInsideAndApart_data()
    {
        QTest::addColumn<QString>("model");
        QTest::addColumn<QString>("flags");
        QTest::newRow("3 heads") << "vit"
                                 << "grid";
        QTest::newRow("wide grid") << "vit"
                                   << "input-size=320x64 grid";
        QTest::newRow("37 x 37") << "vit"
                                 << "input-size=296";
        QTest::newRow("one patch") << "vit"
                                   << "input-size=8";
        QTest::newRow("distillation") << "deit-teacher"
                                      << "query=dist";
        QTest::newRow("registers") << "dinov2-registers"
                                   << "query=reg1";
        QTest::newRow("no class token") << "timm-avg"
                                        << "";
        QTest::newRow("experiments") << "vit"
                                     << "mask=1,1:2,2 shuffle=3 mute-head=4,3 join=sample:coffee class-index=1\n7";
        QTest::newRow("no classes") << "dinov2"
                                    << "";
        QTest::newRow("words") << "siglip"
                               << "class-index=1\n3";
        QTest::newRow("a decoder") << "mae"
                                   << "mask=1,1 hide-share=0.5 compare-photo=sample:camera";
        QTest::newRow("rotary positions") << "dinov3"
                                          << "";
        QTest::newRow("Swin") << "../stages/swin"
                              << "input-size=52x36 blur=1 adversarial=1 grid";
        QTest::newRow("ResNet") << "../stages/resnet"
                                << "shuffle=1 noise=9";
        QTest::newRow("a ViT and Swin") << "vit"
                                        << "compare-model=" + fixture("stages/swin");
        QTest::newRow("Swin and a ResNet") << "../stages/swin"
                                           << "compare-model=" + fixture("stages/resnet");
        QTest::newRow("simple") << "vit"
                                << "simple mute-head=4,3";
        QTest::newRow("two photos") << "vit"
                                    << "compare-photo=sample:camera";
        QTest::newRow("two models") << "vit"
                                    << "compare-model=" + fixture("models/timm-registers");
    }

    void textStaysInsideAndApart()
    {
        QFETCH(QString, model);
        QFETCH(QString, flags);
        Cache cache;
        QStringList faults;
        for (const View* view : viewsFor(model)) {
            CacheAccess access(cache);
            Scene scene = sceneOf(flags + " view=" + view->info().name, model);
            const auto check = [&](const Figure& figure, const QString& where) {
                if (const QString fault = misplacedText(figure); !fault.isEmpty())
                    faults << view->info().name + " on " + where + ": " + fault;
            };
            for (const QString& paper : setting::paper.valueName.split('|')) {
                setting::paper.set(scene, paper);
                check(composeSheet(ResolvedScene(scene, access, OutOfRange::Clamp), scene.sheet), paper);
            }
            for (const QSize stage : {QSize(980, 604), QSize(1380, 964)})
                check(renderFigure(scene, access, {stage}).figure, QString("a stage of %1").arg(stage.width()));
        }
        QVERIFY2(faults.isEmpty(), qPrintable(faults.join('\n')));
    }

    void aComparisonLinksDepthAndPlace()
    {
        Cache cache;
        CacheAccess access(cache);
        // 4 layers and the whole photo, beside 2 layers and a crop: the second patch of the first is the crop's first.
        const ResolvedScene resolved(
            sceneOf("view=attention layer=2 query=3,2 compare-model=" + fixture("models/dinov2")), access,
            OutOfRange::Refuse);
        QCOMPARE(resolved.inputs[1].at.layer, 0);
        const Region first = resolved.inputs[0].geometry().region({2, 1});
        const Region second = resolved.inputs[1].geometry().region(resolved.inputs[1].at.patch.value_or(Patch()));
        QVERIFY(QRectF(second.x, second.y, second.width, second.height)
                    .contains(first.x + first.width / 2, first.y + first.height / 2));
    }

    void eachFamilyOpensOnItsOwnView()
    {
        Cache cache;
        CacheAccess access(cache);
        const auto opening = [&](const QString& model) {
            const Caption caption = ResolvedScene(sceneOf({}, model), access, OutOfRange::Refuse).caption();
            return caption.title + ": " + caption.subtitle.text();
        };
        QCOMPARE(opening("vit"), "Attention rollout: from the class token, through layers 1 to 4");
        QCOMPARE(opening("dinov2"), "Attention: layer 2, mean of heads, from the class token");
        QCOMPARE(opening("timm-avg"), "Attention rollout: from the mean of all patches, through layers 1 to 2");
    }
};

VITRINE_TEST(LayoutTest)
#include "LayoutTest.moc"

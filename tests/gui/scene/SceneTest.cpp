#include "gui/scene/SceneJson.h"
#include "tests/support/Scenes.h"

#include <QJsonDocument>

using namespace vitrine;
using namespace vitrine::test;

class SceneTest : public QObject {
    Q_OBJECT
private slots:
    void everyFieldSurvivesBeingStored()
    {
        const QMap<QString, QStringList> examples{
            {"input-size", {"448", "448x280", "photo", "photo:384"}},
            {"mask", {"1,2", "1,1:1,3\n2,5"}},
            {"normalize", {"imagenet", "half", "clip", "none", "0.1,0.2,0.3/0.4,0.5,0.1234567"}},
            {"levels", {"0,4095", "-0.5,1200000", "own", "as-before"}},
            {"crop", {"0.875", "1"}},
            {"bands", {"2", "4,3,2"}},
            {"compare-setting", {"attention-heads=6\nnormalize=half"}},
            {"shuffle", {"0", "4294967295"}},
            {"skip-layer", {"2\n5"}},
            {"mute-head", {"1,2\n3,4"}},
            {"mute-unit", {"1,2\n3,3063"}},
            {"paste-region", {"0.1,0.25,0.3333,1"}},
            {"shift", {"-12", "0.5"}},
            {"rotate", {"-90", "22.5"}},
            {"blur", {"1.5"}},
            {"noise", {"25"}},
            {"adversarial", {"0.5"}},
            {"share", {"0", "0.7", "1"}},
            {"key", {"6,7", "@0.25,0.5"}},
            {"temperature", {"0.1", "2.5"}},
            {"with-photo", {"a.png\nb c.jpg"}},
            {"column", {"input\nattention,layer=4,query=6,7,heading=a, \"b\" <é>"}},
            {"layer", {"3", "last", "2-4", "2-last", "pool"}},
            {"snapshot", {"0", "120", "last"}},
            {"word", {"a \"b\", <é>\n猫"}},
            {"prompt", {"{}", "a {}\nthe {}", "a \"{}\" <é>"}},
            {"query", {"cls", "dist", "reg2", "mean", "6,7", "@0.25,0.5", "@0.00007,0.5"}},
        };
        for (const Setting& each : settings()) {
            QStringList values = examples.value(each.flag);
            if (values.isEmpty())
                values = each.isSwitch()                ? QStringList{"true"}
                         : each.valueName.contains('|') ? each.valueName.split('|')
                         : each.valueName == "SHARE"    ? QStringList{"0.35", "0.0000001"}
                         : each.valueName == "N"        ? QStringList{each.flag == "width" ? "640" : "3"}
                                                        : QStringList{"a \"b\" <é>"};
            for (const QString& value : values) {
                Scene scene;
                each.set(scene, value);
                QCOMPARE(each.get(scene), value);
                QVERIFY2(sceneFromJson(toJson(scene), {}) == scene, qPrintable(each.flag));
            }
        }
    }

    void aMaskCannotTakeEndlessWork()
    {
        Scene scene;
        settingForFlag("mask").set(scene, QString("1,1:100,100\n").repeated(3));
        VERIFY_REFUSED(settingForFlag("mask").set(scene, QString("1,1:100,100\n").repeated(50'000)),
                       "patches of the grid");
    }

    void versionOneOpens()
    {
        const Scene scene = sceneFromJson(QJsonDocument::fromJson(R"({"version": 1, "photo": "cat.png", "settings":
            {"view": "heads", "layer": "4", "head": "8", "query": "6,7", "size": "4:3", "no-caption": "true"}})")
                                              .object(),
                                          {});
        QCOMPARE(scene.run.photo.name, "cat.png");
        QVERIFY(scene.figure ==
                (FigureSpec{
                    .view = "heads", .layer = 4, .head = 8, .query = {.kind = Query::Kind::Patch, .patch = {5, 6}}}));
        QVERIFY(scene.sheet == (Sheet{.paper = Paper::Classic, .hasCaption = false}));
    }

    void versionTwoOpens()
    {
        const QJsonObject stored = QJsonDocument::fromJson(contents(fixture("scenes/version-2.json"))).object();
        const Scene scene = sceneFromJson(stored, {});
        QVERIFY(scene.run.attentionHeads == 6 && scene.run.crop == 0.875 && !scene.run.guessesAsBefore);
        QVERIFY(scene.run.levels == (LevelChoice{.white = 4095}) && scene.run.bands == (std::vector{4, 3, 2}));
        QCOMPARE(toJson(scene), stored);
    }

    void otherVersionsAndDamageAreNamed()
    {
        VERIFY_REFUSED(sceneFromJson({{"version", 3}}, "a.png"), "a.png: It was made by a newer Vitrine");
        VERIFY_REFUSED(sceneFromJson({}, "a.png"), "damaged");
        VERIFY_REFUSED(sceneFromJson({{"version", 1}, {"settings", QJsonObject{{"opacity", "7"}}}}, "a.png"),
                       "opacity");
    }

    void badValuesSayWhatIsValid()
    {
        VERIFY_REFUSED(sceneOf("opacity=nan"), "from 0 to 1");
        VERIFY_REFUSED(sceneOf("discard=90"), "from 0 to 1");
        VERIFY_REFUSED(sceneOf("width=5"), "from 64 to 16000");
        VERIFY_REFUSED(sceneOf("fusion=sum"), "mean, max, min");
        VERIFY_REFUSED(sceneOf("layer=-1"), "counted from 1");
        VERIFY_REFUSED(sceneOf("mask=1,1:99999,99999"), "at most");
        VERIFY_REFUSED(sceneOf("share=0.25"), "0.1");
        VERIFY_REFUSED(sceneOf("shuffle=-1"), "seed");
        VERIFY_REFUSED(sceneOf("query=6"), "ROW,COL");
        VERIFY_REFUSED(sceneOf("input-size=0"), "WIDTHxHEIGHT");
    }
};

VITRINE_TEST(SceneTest)
#include "SceneTest.moc"

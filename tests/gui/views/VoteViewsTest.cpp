#include "gui/export/SheetLayout.h"
#include "gui/views/MapView.h"
#include "tests/core/checkpoint/Expected.h"
#include "tests/gui/views/layout/Inspection.h"
#include "tests/gui/window/Driver.h"
#include "tests/support/Views.h"

using namespace vitrine;
using namespace vitrine::test;

/// The chart of votes, the vote map, and the votes on the Heads page.
class VoteViewsTest : public QObject {
    Q_OBJECT

    std::vector<float> valuesOf(const Scene& scene) { return rawValuesOf(scene, m_cache).values; }

    QString wordsOf(const Scene& scene)
    {
        CacheAccess access(m_cache);
        return composeSheet(ResolvedScene(scene, access, OutOfRange::Refuse), scene.sheet).words();
    }

    static void clickWords(Driver& user, const QString& words)
    {
        const auto placed = textRects(user.rendered().figure);
        const auto found = std::ranges::find(placed, words, &std::pair<QRectF, QString>::second);
        QVERIFY2(found != placed.end(), qPrintable(words));
        user.click(found->first.center());
    }

    Cache m_cache;

private slots:
    void aSubtitlesScoreIsTheListsWhileAPictureMoves()
    {
        for (const QString view : {"relevance", "gradcam", "votes", "vote-map"}) {
            CacheAccess access(m_cache);
            ResolvedScene resolved(sceneOf("class-index=3 view=" + view), access, OutOfRange::Refuse);
            Run moving = *resolved.inputs[0].run;
            moving.smoothed = {{5, "five", 0.5F}, {3, "three", 0.25F}};
            resolved.inputs[0].run = std::make_shared<Run>(moving);
            QVERIFY2(resolved.caption().subtitle.text().contains("25.0%"),
                     qPrintable(resolved.caption().subtitle.text()));
        }
    }

    void rawValuesAreAutograds()
    {
        const Expected expected(fixture("votes/votes.safetensors").toStdU16String());
        const auto gap = [&](const QString& flags, const Matrix& right) {
            const std::vector<float> ours = valuesOf(sceneOf("input-size=40x24 class-index=3 " + flags));
            return largestGap(Vector::Map(ours.data(), std::ssize(ours)),
                              right.reshaped<Eigen::RowMajor>(1, right.size()));
        };
        const Matrix byToken = expected.matrix("vit.by_token"); // [4 layers * 3 heads, T]
        Matrix table(4, 4);
        table << Matrix(byToken.rowwise().sum()).reshaped<Eigen::RowMajor>(4, 3),
            expected.matrix("vit.rest").transpose();
        VERIFY_WITHIN(gap("view=votes", table), 1e-4);
        const Matrix patches = byToken.rightCols(15);
        VERIFY_WITHIN(gap("view=vote-map", patches.colwise().sum()), 1e-4);
        VERIFY_WITHIN(gap("view=vote-map layer=2", patches.middleRows(3, 3).colwise().sum()), 1e-4);
        VERIFY_WITHIN(gap("view=vote-map layer=2 head=3", patches.row(5)), 1e-4);
        VERIFY_WITHIN(gap("view=vote-map head=1", patches.row(9)), 1e-4);
    }

    void theRunningTotalEndsAtTheLogit()
    {
        const Matrix logits = Expected::forModel("vit").matrix("logits");
        const auto timesWritten = [&](const QString& classes, float logit) {
            return wordsOf(sceneOf("view=votes class-index=" + classes))
                .split(' ')
                .count(QString::number(logit, 'f', 2).replace('-', u'−'));
        };
        QVERIFY(timesWritten("3", logits(0, 3)) >= 2); // Above the chart, and at the end of its last row.
        QVERIFY(timesWritten("3\n6", logits(0, 3) - logits(0, 6)) >= 2);
    }

    void taughtClassesHaveVotesIfTheirHeadIsLinear()
    {
        Scene scene = sceneOf("view=votes class-index=1");
        scene.run.classes = fixture("classes/linear.vitrine-classes");
        CacheAccess access(m_cache);
        const float logit = tryGetRun(access, scene.run)->logits[1];
        QVERIFY(wordsOf(scene).split(' ').count(QString::number(logit, 'f', 2).replace('-', u'−')) >= 2);
        scene.run.classes = fixture("classes/mlp.vitrine-classes");
        VERIFY_REFUSED(wordsOf(scene), "is an MLP");
    }

    void aModelWithoutVotesSaysWhy()
    {
        for (const char* flags : {"view=votes", "view=vote-map", "view=deletion method=votes",
                                  "view=experiment method=votes", "column=vote-map"}) {
            VERIFY_REFUSED(wordsOf(sceneOf(flags, "timm-max")), "maximum");
            VERIFY_REFUSED(wordsOf(sceneOf(flags, "timm-map")), "attention and an MLP");
        }
        QVERIFY(!wordsOf(sceneOf("view=heads sort-by-vote", "timm-max")).contains("vote", Qt::CaseInsensitive));
    }

    void aSignedMapHasZeroInTheMiddle()
    {
        for (const std::vector<float>& values : {std::vector{1.F, 2.F, 3.F, 9.F}, {-4, -3, 0, 1}, {0, 0, 0, 0}})
            for (const Look look : {Look::Auto, Look::Heat, Look::Spotlight, Look::Raw}) {
                const PatchMap map{{2, 2}, values, {true, false, false, false}, 0, PatchMap::Kind::Signed};
                const ColourScale scale = colourScale(map, look, ColourMap::Inferno);
                QVERIFY(scale.colours == ColourMap::Diverging && !scale.isSpotlight);
                QCOMPARE(scale.position(map.shown()[0]), 0.5F);
            }
    }

    void headsAreSortedByTheirVotes()
    {
        for (int layer = 0; layer < 4; ++layer) {
            const std::vector<float> table = valuesOf(sceneOf("view=votes class-index=3"));
            const QString words =
                wordsOf(sceneOf(QString("view=heads sort-by-vote class-index=3 layer=%1").arg(layer + 1)));
            qsizetype last = 0;
            for (const int head : ranking({table.begin() + 4 * layer, table.begin() + 4 * layer + 3})) {
                const qsizetype place = words.lastIndexOf(QString("Head %1 ").arg(head + 1));
                QVERIFY2(place > std::exchange(last, place), qPrintable(words));
            }
        }
    }

    void aHeadIsChosenMutedAndOpened()
    {
        std::unique_ptr<Driver> driver;
        startAfresh(driver);
        Driver& user = *driver;
        user.click("Explain");
        user.click("Votes");
        const std::vector<Hotspot>& cells = user.rendered().figure.groups[1].hotspots;
        user.click(cells[4 + 2].rect.center()); // Each layer has three heads and its MLP.
        QVERIFY(user.rendered().figure.words().contains("Layer 2, head 3"));

        clickWords(user, "Mute it");
        QVERIFY((user.session().scene().run.experiments.mutedHeads == std::vector{HeadId{1, 2}}));
        QVERIFY(user.rendered().figure.words().contains("It has no output"));
        clickWords(user, "Unmute it");
        QVERIFY(!user.session().scene().run.isExperiment());

        clickWords(user, "Open in Heads");
        QVERIFY((user.session().page() == Page::Heads && user.rendered().at.headId() == HeadId{1, 2}));
        QCOMPARE(user.rendered().at.token, 0);
        clickWords(user, "Vote");
        QVERIFY(user.rendered().caption.subtitle.text().contains("largest vote first"));
    }
};

VITRINE_TEST(VoteViewsTest)
#include "VoteViewsTest.moc"

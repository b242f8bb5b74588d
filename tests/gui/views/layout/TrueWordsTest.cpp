#include "gui/export/SheetLayout.h"
#include "tests/support/Views.h"

#include <QRegularExpression>

using namespace vitrine;
using namespace vitrine::test;

/// The words on an exported figure say what it shows, and no more.
class TrueWordsTest : public QObject {
    Q_OBJECT

    QString wordsOf(const Scene& scene)
    {
        CacheAccess access(m_cache);
        return composeSheet(ResolvedScene(scene, access, OutOfRange::Clamp), scene.sheet).words();
    }

    Cache m_cache;

private slots:
    void aStillGivesNoOrders()
    {
        const QRegularExpression order(
            R"((^|[.:] |so )(Try|Click|Drag|Paint|Choose|Press|Compare|Notice|Now|Point|See|Open|test) )");
        QStringList flags;
        for (const View* view : viewsFor())
            flags << "view=" + view->name();
        for (const char* change :
             {"shuffle=1", "no-positions", "no-positions shuffle=1", "skip-layer=1", "mute-head=1,1", "mask=1,1"})
            flags << QString("view=experiment ") + change;
        for (const QString& each : flags)
            QVERIFY2(!wordsOf(sceneOf(each)).contains(order), qPrintable(each));
    }

    void anExperimentHeadsOnlyWhatItChanges()
    {
        for (const View* view : viewsOn(Page::Model)) {
            if (view == &trainingView() || view->info().pairsPhotos)
                continue;
            const Scene plain = sceneOf("view=" + view->name());
            const Scene shuffled = sceneOf("shuffle=1 view=" + view->name());
            const std::vector<float> before = rawValuesOf(plain, m_cache).values;
            const std::vector<float> after = rawValuesOf(shuffled, m_cache).values;
            const bool isSame =
                std::ranges::equal(before, after, [](float a, float b) { return a == b || std::isnan(a); });
            QVERIFY2(wordsOf(shuffled).contains("shuffled", Qt::CaseInsensitive) != isSame, qPrintable(view->name()));
        }
    }

    void aSubtitleKeepsItsSubjectUnderAnotherTitle()
    {
        QVERIFY(
            wordsOf(sceneOf("view=all-positions title=Mine")).startsWith("Mine Position similarity, of every patch"));
        QVERIFY(wordsOf(sceneOf("view=all-positions")).startsWith("Position similarity of every patch"));
    }

    void sumsSayThatTheyAreRounded()
    {
        for (const View* view : viewsFor())
            if (const QString words = wordsOf(sceneOf("view=" + view->name())); words.count(" = ") > 1)
                QVERIFY2(words.contains("rounded"), qPrintable(view->name()));
        QVERIFY(wordsOf(sceneOf("view=votes")).contains("≈"));
    }

    void aGridShowsItsScoresOrSaysWhyNot()
    {
        for (int count = 1; count <= maximumColumns; ++count) {
            Scene scene = sceneOf("no-caption");
            scene.figure.columns.assign(count, {GridColumn::input});
            const QString words = wordsOf(scene);
            QVERIFY2(words.contains('%') != words.contains("too narrow for their scores"), qPrintable(words));
        }
    }
};

VITRINE_TEST(TrueWordsTest)
#include "TrueWordsTest.moc"

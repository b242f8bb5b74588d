#include "core/analysis/WordMap.h"
#include "core/model/Trace.h"
#include "gui/engine/models/WordMaps.h"
#include "gui/engine/models/Words.h"
#include "gui/scene/SceneJson.h"
#include "gui/views/layout/ResolvedScene.h"
#include "gui/window/panels/WordRow.h"
#include "tests/gui/window/Driver.h"
#include "tests/gui/window/Menus.h"

#include <QLabel>
#include <QLineEdit>

#include <cmath>
#include <stop_token>

using namespace vitrine;
using namespace vitrine::test;

/// Typing words for SigLIP.
class WordsPanelTest : public QObject {
    Q_OBJECT

    void type(const QString& text, const QString& fieldName = "Add words")
    {
        if (fieldName == "Prompt")
            choose(m_user->window, "wordOptions", "Write a prompt");
        auto* field = m_user->named<QLineEdit>(fieldName);
        QVERIFY(field);
        field->setFocus();
        field->selectAll();
        for (const QChar key : text) // Through the window, whose single-key shortcuts must not take them.
            QTest::keyClick(m_user->window.windowHandle(), key.toLatin1());
        m_user->press(Qt::Key_Return);
    }

    void pressOn(const QString& word, Qt::Key key)
    {
        auto* row = m_user->named<WordRow>(word);
        QVERIFY(row);
        row->setFocus();
        m_user->press(key);
    }

    const Run& run() { return *m_user->rendered().run; }
    QString note() const { return m_user->window.findChild<QLabel*>("wordsNote")->text(); }

    std::unique_ptr<Driver> m_user;

private slots:
    void init()
    {
        startAfresh(m_user);
        m_user->drop({fixture("models/siglip")});
    }

    void wordsChangeWithNoNewRunAndAreEncodedOnce()
    {
        const QStringList everyday = run().labels->full;
        QVERIFY(everyday.contains("a person") && note().contains("these words only"));
        const auto trace = run().trace;
        const auto tower = run().model->words->tower;
        const float first = run().logits[0];

        m_user->click("Explain");
        type("a flag, cup");
        QCOMPARE(run().labels->full, (everyday + QStringList{"a flag", "cup"}));
        QCOMPARE(m_user->rendered().view->info().name, "word-map");
        QVERIFY(m_user->rendered().caption.subtitle.text().contains("a flag"));
        QVERIFY(std::abs(run().logits[0] - first) < 1e-5);

        pressOn("food", Qt::Key_Delete);
        QVERIFY(!run().labels->full.contains("food") && m_user->rendered().caption.subtitle.text().contains("a flag"));
        pressOn("cup", Qt::Key_F2);
        type("cup, large");
        QCOMPARE(run().labels->full.back(), "cup, large");
        QCOMPARE(tower->encodedCount(), everyday.size() + 3);

        type("{}", "Prompt");
        QVERIFY(run().spec.prompt == "{}" && run().logits[0] != first);
        QVERIFY(run().trace == trace && run().model->words->tower == tower);
    }

    void anEditedWordKeepsItsPlaceInAComparison()
    {
        m_user->click("Explain");
        m_user->session().edit([](Scene& scene) { scene.figure.classIndices = {1, 0}; });
        m_user->settle();
        for (const int index : {0, 1}) {
            pressOn(run().labels->full[index], Qt::Key_F2);
            type(QString("word %1").arg(index));
            QCOMPARE(m_user->session().scene().figure.classIndices, (std::vector{1, 0}));
        }
    }

    void badWordsAreExplainedAndLoseNothing()
    {
        const Scene before = m_user->session().scene();
        type(" , ");
        QVERIFY2(note().contains("empty"), qPrintable(note()));
        type("cat, Food");
        QVERIFY2(note().contains("already"), qPrintable(note()));
        QCOMPARE(m_user->named<QLineEdit>("Add words")->text(), "cat, Food");
        type("a photo", "Prompt");
        QVERIFY2(note().contains("{}"), qPrintable(note()));
        QVERIFY(m_user->session().scene() == before);

        for (const QString& word : QStringList(run().labels->full))
            pressOn(word, Qt::Key_Delete);
        QVERIFY(run().shape().classes == 1 && note().contains("at least one"));
    }

    void aWordModelOpensOnTheWordMapAndATypedWordLeadsThere()
    {
        QCOMPARE(m_user->rendered().view, &wordMapView());
        for (const QString page : {"Overview", "Heads"}) {
            m_user->click(page);
            type("a " + page);
            QCOMPARE(m_user->rendered().view, &wordMapView());
            QCOMPARE(run().labels->full[m_user->rendered().at.classes[0]], "a " + page);
        }
        m_user->drop({fixture("models/dinov2")});
        QCOMPARE(m_user->session().page(), Page::Overview);
    }

    void aStoredSceneKeepsItsWordsAndNoUnusedOnes()
    {
        const Scene stored = sceneFromJson(toJson(m_user->session().exportableScene()), {});
        QCOMPARE(stored.run.words, run().labels->full);

        m_user->click("Explain");
        type("cat");
        m_user->drop({fixture("models/vit")});
        QCOMPARE(m_user->rendered().view->info().name, "relevance");
        QVERIFY(m_user->banner().isEmpty() && m_user->session().exportableScene().run.words.isEmpty());
        m_user->drop({fixture("models/clip")});
        QCOMPARE(run().labels->full.back(), "cat");
    }

    void thePoolingHeadFollowsTheLastLayer()
    {
        m_user->click("Heads");
        for (int layer = 0; layer <= run().shape().layers; ++layer)
            m_user->press(Qt::Key_Right);
        QVERIFY(m_user->rendered().caption.subtitle.text().startsWith("pooling head"));

        CacheAccess access(m_user->session().cache());
        const ResolvedScene resolved(m_user->session().exportableScene(), access, OutOfRange::Refuse);
        const Matrix attention = run().trace->poolingAttention();
        QCOMPARE(resolved.view->values(resolved.inputs[0]).values,
                 std::vector<float>(attention.data(), attention.data() + attention.size()));
    }

    void theProbeDrawsTheBestOfTheSmoothedWordMaps()
    {
        CacheAccess access(m_user->session().cache());
        const auto shown = m_user->rendered().run;
        const std::vector<int> best = bestWords(*shown, shown->shape().layers - 1, {});
        std::vector<PatchMap> maps;
        maps.reserve(shown->shape().classes);
        for (int word = 0; word < shown->shape().classes; ++word)
            maps.push_back(smoothed(wordMapOf(access, shown, word), wordMapSmoothing));
        QCOMPARE(int(best.size()), shown->geometry.grid().count());
        for (std::size_t patch = 0; patch < best.size(); ++patch)
            for (const PatchMap& map : maps)
                QVERIFY(map.values[patch] < maps[best[patch]].values[patch] + 1e-5F);
    }

    void aLongListReportsProgressAndResumesAfterACancel()
    {
        RunSpec spec = run().spec;
        for (int i = 0; i < 400; ++i)
            spec.words << QString::number(i);
        const auto tower = run().model->words->tower;
        const qint64 before = tower->encodedCount();

        std::stop_source stop;
        CacheAccess cancelling(m_user->session().cache(), {stop.get_token(), [&](qint64 done, qint64 total) {
                                                               if (total == 400 && done >= 100)
                                                                   stop.request_stop();
                                                           }});
        QVERIFY_THROWS_EXCEPTION(Cancelled, tryGetModel(cancelling, spec));
        QVERIFY(tower->encodedCount() - before >= 100 && tower->encodedCount() - before < 200);

        m_user->session().edit([&](Scene& scene) { scene.run = spec; });
        QVERIFY2(note().contains("Esc stops"), qPrintable(note()));
        m_user->settle();
        QCOMPARE(tower->encodedCount() - before, 400);
        QVERIFY(note().contains("400 words"));
        QCOMPARE(m_user->window.size(), QSize(1280, 720));
    }
};

VITRINE_TEST(WordsPanelTest)
#include "WordsPanelTest.moc"

#include "gui/draw/Type.h"
#include "gui/engine/models/Explanations.h"
#include "gui/window/panels/Controls.h"
#include "tests/gui/window/Driver.h"
#include "tests/support/Views.h"

#include <QLineEdit>

using namespace vitrine;
using namespace vitrine::test;

/// The Explain and Experiment pages.
class ExplainTest : public QObject {
    Q_OBJECT

    static QStringList wordsOf(const RenderedFigure& rendered)
    {
        QStringList words;
        for (const Group& group : rendered.figure.groups)
            for (const Item& item : group.items)
                if (const auto* text = std::get_if<Text>(&item))
                    words << text->text;
        return words;
    }

    /// Across the changed photo, without waiting for anything.
    void stroke(Patch from, Patch to, Qt::KeyboardModifiers modifiers = {})
    {
        Driver& user = *m_user;
        const QPointF start = user.centreOf(from, 2);
        const QPointF end = user.centreOf(to, 2);
        QTest::mousePress(&user.canvas(), Qt::LeftButton, modifiers, start.toPoint());
        QMouseEvent move(QEvent::MouseMove, end, end, Qt::NoButton, Qt::LeftButton, modifiers);
        QApplication::sendEvent(&user.canvas(), &move);
        QTest::mouseRelease(&user.canvas(), Qt::LeftButton, modifiers, end.toPoint());
    }

    QString mask() { return settingForFlag("mask").get(m_user->session().scene()); }

    std::unique_ptr<Driver> m_user;

private slots:
    void init() { startAfresh(m_user); }

    void aPredictionOrASearchChoosesTheClass()
    {
        Driver& user = *m_user;
        const std::vector<int> order = user.rendered().run->classOrder();
        QTest::mouseClick(user.window.findChild<QWidget*>("predictions"), Qt::LeftButton, {}, {20, 90});
        user.settle();
        QCOMPARE(user.rendered().view->info().name, "relevance");
        user.click("Test");
        QVERIFY(wordsOf(user.rendered()).filter("Relevance").size() == 2 &&
                wordsOf(user.rendered()).filter("By map").isEmpty());
        QCOMPARE(user.rendered().at.classes, (std::vector{order[2], order[0]}));
        QVERIFY(!wordsOf(user.rendered()).contains("…"));

        const int other = order[2] == 9 ? 4 : 9;
        user.click(QPointF(420, 74));
        auto* search = user.window.findChild<QLineEdit*>();
        QTest::keyClicks(search, other == 9 ? "DAIZY" : "expresso");
        QTest::keyClick(search, Qt::Key_Return);
        user.activate();
        QCOMPARE(user.rendered().at.classes, (std::vector{order[2], other}));
        user.press(Qt::Key_Right);
        QVERIFY(wordsOf(user.rendered()).contains("Top 30% of map A"));
    }

    void theMapControlNamesTheMapThatIsDrawn()
    {
        m_user->click("Experiment");
        for (const QString model : {"vit", "dinov2", "siglip"})
            for (const std::vector<Method>& methods : {std::vector<Method>(), {Method::GradCam}, {Method::Rollout}}) {
                m_user->drop({fixture("models/" + model)});
                m_user->session().edit([&](Scene& scene) { scene.figure.methods = methods; });
                m_user->settle();
                const ControlSet controls = controlsFor(m_user->session());
                const Control& map = *std::ranges::find(controls.more, "Map", &Control::label);
                QVERIFY2(wordsOf(m_user->rendered()).contains(map.options[map.get()], Qt::CaseInsensitive),
                         qPrintable(model));
            }
    }

    void theMethodControlNamesAPairInEitherOrder()
    {
        for (int first = 0; first < 4; ++first)
            for (int second = 0; second < first; ++second) {
                m_user->session().edit([&](Scene& scene) {
                    scene.figure = {.view = "deletion", .methods = {Method(first), Method(second)}};
                });
                m_user->settle();
                const ControlSet controls = controlsFor(m_user->session());
                const Control& method = *std::ranges::find(controls.main, "Method", &Control::label);
                QCOMPARE(method.options[method.get()],
                         capitalised(methodName(Method(second))) + " | " + methodName(Method(first)));
            }
    }

    void aModelWithoutClassesSaysWhy()
    {
        Driver& user = *m_user;
        user.drop({fixture("models/dinov2")});
        user.click("Explain");
        QVERIFY(wordsOf(user.rendered()).join(' ').contains("has no classes"));
        user.click("Experiment");
        QVERIFY(wordsOf(user.rendered()).contains("1.000"));
        QCOMPARE(user.banner(), "");
    }

    void strokesPaintAndUndo()
    {
        Driver& user = *m_user;
        user.click("Experiment");
        stroke({1, 0}, {1, 3});
        stroke({1, 1}, {1, 1}, Qt::ShiftModifier);
        QCOMPARE(mask(), "2,1\n2,3:2,4");
        user.press(Qt::Key_Z, Qt::ControlModifier);
        QCOMPARE(mask(), "2,1:2,4");
        user.click("Undo");
        QCOMPARE(mask(), "");
        user.click("Redo");
        user.click("Keep only");
        stroke({0, 0}, {0, 3});
        QCOMPARE(mask(), "3,1:3,4\n4,1:4,4");
        user.click("Reset");
        QVERIFY(!user.session().scene().run.isExperiment());
    }

    void paintingNeverShowsAnotherMasksResult()
    {
        Driver& user = *m_user;
        user.click("Experiment");
        std::vector<QStringList> frames;
        connect(&user.session(), &Session::renderedChanged, this, [&] { frames.push_back(wordsOf(user.rendered())); });
        for (int row = 0; row < 3; ++row) {
            stroke({row, 0}, {row, 3});
            QTest::qWait(row);
        }
        user.settle();
        user.session().disconnect(this);

        // Each frame names its mask, and has either that mask's probability or none.
        const int top = user.rendered().run->classOrder()[0];
        Cache empty;
        CacheAccess access(empty);
        for (const QStringList& words : frames) {
            PatchSet missing(16);
            std::fill_n(missing.begin(), words[1].section(' ', 0, 0).toInt(), true);
            const QString expected =
                probabilityText(scoresWithout(access, user.rendered().run, {missing}, top)[0].value_or(-1));
            const QString shown = words[words.indexOf("Predictions") + 1];
            QVERIFY2(shown == expected || shown == "…", qPrintable(words.join('|')));
        }
        QCOMPARE(frames.back()[1], "12 patches masked");
        QVERIFY(!frames.back().contains("…"));
    }

    void everyExampleRunsOnEveryPage()
    {
        Driver& user = *m_user;
        user.click("Experiment");
        QMenu* menu = user.window.findChild<QPushButton*>("examples")->menu();
        emit menu->aboutToShow();
        for (QAction* example : menu->actions()) {
            example->trigger();
            for (const View* view : viewsFor()) {
                user.session().edit([&](Scene& scene) { scene.figure.view = view->info().name; });
                user.settle();
                QCOMPARE(user.banner(), "");
                QCOMPARE(user.rendered().view, view);
                QVERIFY(user.session().scene().run.isExperiment());
            }
        }
    }

    void aNewGridDropsTheMask()
    {
        Driver& user = *m_user;
        user.click("Experiment");
        stroke({3, 3}, {3, 3});
        user.session().edit([](Scene& scene) { scene.run.inputSize.size = {16, 16}; });
        user.press(Qt::Key_Z, Qt::ControlModifier);
        QCOMPARE(mask(), "");
        QCOMPARE(user.banner(), "");
    }
};

VITRINE_TEST(ExplainTest)
#include "ExplainTest.moc"

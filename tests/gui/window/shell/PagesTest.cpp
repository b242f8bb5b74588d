#include "gui/window/shell/PlaybackStrip.h"
#include "tests/gui/window/Driver.h"

#include <QDialog>

#include <QMenu>
#include <QPushButton>
#include <random>

using namespace vitrine;
using namespace vitrine::test;

/// The pages, by mouse and keys.
class PagesTest : public QObject {
    Q_OBJECT

    std::unique_ptr<Driver> m_user;

private slots:
    void init() { startAfresh(m_user); }

    void hoverReadsAndAClickPins()
    {
        Driver& user = *m_user;
        user.point(user.centreOf({1, 2}));
        QCOMPARE(user.canvas().hover().heading, "Row 2, column 3");
        user.click(user.centreOf({1, 2}));
        QCOMPARE(user.rendered().at.patch, (Patch{1, 2}));
        user.press(Qt::Key_Down, Qt::ShiftModifier);
        user.press(Qt::Key_2, Qt::ControlModifier);
        QCOMPARE(user.rendered().at.patch, (Patch{2, 2}));
        user.press(Qt::Key_Escape);
        QCOMPARE(user.rendered().at.token, 0);
    }

    void noListedInputSizeOutgrowsTheMemoryBound()
    {
        QMenu* menu = m_user->window.findChild<QPushButton*>("inputSize")->menu();
        emit menu->aboutToShow();
        QStringList grids;
        for (const QAction* entry : menu->actions())
            if (entry->text().contains("patches"))
                grids << entry->text().section('\t', 1).section(' ', 0, 0);
        QCOMPARE(m_user->rendered().run->shape().patchSize, 8);
        QCOMPARE(grids.mid(1), (QStringList{"14", "28", "48"}));
    }

    void layersStepAndPlayWithoutRunningAgain()
    {
        Driver& user = *m_user;
        const auto trace = user.rendered().run->trace;
        user.press(Qt::Key_Left);
        QCOMPARE(user.rendered().at.layer, 2);
        auto* strip = user.window.findChild<PlaybackStrip*>();
        QTest::mouseClick(strip, Qt::LeftButton, {}, strip->cell(3).center().toPoint());
        user.press(Qt::Key_Space);
        QTRY_COMPARE(user.rendered().at.layer, 0);
        user.press(Qt::Key_Space);
        QVERIFY(!strip->isPlaying());
        user.click("Focused");
        QCOMPARE(user.rendered().caption.subtitle.text(), "from the class token, through layers 2 to 4");
        QVERIFY(user.rendered().at.hidesHighNorm);
        QCOMPARE(user.rendered().run->trace, trace);
    }

    void zoomKeepsThePatchUnderThePointer()
    {
        Driver& user = *m_user;
        const QPointF at = user.centreOf({2, 1});
        QWheelEvent wheel(at, at, {}, {0, 480}, {}, {}, Qt::NoScrollPhase, false);
        QApplication::sendEvent(&user.canvas(), &wheel);
        user.settle();
        QVERIFY(user.rendered().figure.zoom.scale > 2);
        QVERIFY((user.centreOf({2, 1}) - at).manhattanLength() < 1);
        user.click(at);
        QCOMPARE(user.rendered().at.patch, (Patch{2, 1}));
        user.press(Qt::Key_F);
        QCOMPARE(user.rendered().figure.zoom.scale, 1);
    }

    void headsPreviewUnderThePointer()
    {
        Driver& user = *m_user;
        user.click("Heads");
        const std::optional<Patch> own = user.rendered().at.patch;
        const Patch other = own == Patch{3, 0} ? Patch{0, 3} : Patch{3, 0};
        user.point(user.centreOf(other));
        QCOMPARE(user.rendered().at.patch, other);
        user.point({5, 5});
        QCOMPARE(user.rendered().at.patch, own);
        user.click(user.centreOf({1, 1}, 3));
        QCOMPARE(user.rendered().at.head, 2);
        user.press(Qt::Key_Up);
        QCOMPARE(user.rendered().at.head, 1);

        user.click("Atlas");
        user.click(user.centreOf({1, 1}, 2 * 3 + 2));
        QCOMPARE(user.rendered().view->info().name, "heads");
        QCOMPARE(user.rendered().at.headId(), (HeadId{2, 2}));
        user.click("Overview");
        QCOMPARE(user.rendered().at.layer, 3);
    }

    void findingAHeadOpensIt()
    {
        Driver& user = *m_user;
        user.click("Heads");
        QMenu* menu = user.window.findChild<QPushButton*>("findHead")->menu();
        emit menu->aboutToShow();
        QTRY_VERIFY(menu->actions().at(1)->isEnabled());
        menu->actions().at(1)->trigger();
        user.settle();
        const HeadId id = user.rendered().at.headId();
        QVERIFY(
            menu->actions().at(1)->text().contains(QString("layer %1, head %2").arg(id.layer + 1).arg(id.head + 1)));
    }

    void switchingModelKeepsTheQuerysPlace()
    {
        Driver& user = *m_user;
        user.click(user.centreOf({2, 1}));
        const QPointF place = user.session().scene().figure.query.place;
        user.drop({fixture("models/dinov2")});
        QCOMPARE(user.rendered().at.patch, patchNear(user.rendered().run->geometry, place));
        QVERIFY(user.predictions().contains("predicts nothing"));
    }

    void noViewEnlargesTheWindow()
    {
        Driver& user = *m_user;
        const QSize projector(1280, 690);
        user.window.resize(projector);
        for (const View* from : views())
            for (const View* to : {from, views().front(), from, views().back()}) {
                user.session().edit([&](Scene& scene) { scene.figure.view = to->info().name; });
                user.settle();
                QCOMPARE(user.window.size(), projector);
            }
    }

    void theHelpSheetListsEveryShortcut()
    {
        m_user->press(Qt::Key_F1);
        QStringList listed;
        for (const QLabel* label : m_user->window.findChild<QDialog*>("helpSheet")->findChildren<QLabel*>())
            listed << label->text();
        for (const QAction* action : m_user->window.actions())
            QVERIFY(action->shortcut().isEmpty() ||
                    listed.count(action->shortcut().toString(QKeySequence::NativeText)) >= 1);
    }

    void afterAnyBurstTheWindowShowsTheScene()
    {
        Driver& user = *m_user;
        user.drop({":/samples/camera.png"});
        QStringList actions{"previous layer", "next layer",     "next head",  "query left", "query down",
                            "escape",         "previous photo", "next photo", "grid"};
        for (const PageInfo& page : pages())
            actions << "page " + page.title;
        std::mt19937 random(3);
        for (int burst = 0; burst < 30; ++burst) {
            for (int step = 0; step < 8; ++step) {
                const auto choice = qsizetype(random() % (actions.size() + 3));
                if (choice < actions.size())
                    user.window.findChild<QAction*>(actions[choice])->trigger();
                else if (choice == actions.size())
                    user.session().setModel(fixture(
                        QStringList{"models/vit", "models/timm-avg", "models/dinov2"}[qsizetype(random() % 3)]));
                else
                    user.session().edit(
                        [&](Scene& scene) { scene.figure.view = views()[random() % views().size()]->info().name; });
                QCoreApplication::processEvents();
            }
            user.settle();
            QCOMPARE(user.banner(), "");
            Cache empty;
            CacheAccess access(empty);
            const RenderedFigure fresh = renderFigure(user.session().liveScene(), access,
                                                      {user.canvas().size(), 1, user.session().preferences().isDark()});
            const QRect body = fresh.image.rect().adjusted(0, 52, 0, 0);
            QCOMPARE(user.rendered().image.copy(body), fresh.image.copy(body));
        }
    }
};

VITRINE_TEST(PagesTest)
#include "PagesTest.moc"

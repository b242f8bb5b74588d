#include "gui/views/View.h"
#include "tests/gui/window/Driver.h"

using namespace vitrine;
using namespace vitrine::test;

/// What views and pages declare holds together, and the window follows it.
class ViewsTest : public QObject {
    Q_OBJECT
private slots:
    void declarationsAgree()
    {
        for (const PageInfo& page : pages()) {
            QVERIFY(&pageInfo(page.page) == &page && !viewsOn(page.page).empty());
            QVERIFY(std::ranges::count(tabs(), page.page, &Tab::page) <= 5);
        }
        for (const View* view : views()) {
            const View::Info& info = view->info();
            const QByteArray name = info.name.toUtf8();
            QVERIFY2(&viewNamed(info.name) == view, name);
            const bool showsUsersOwn = info.name == FigureSpec::textSlide || view == &ownMapView();
            QVERIFY2(tabOf(view) || info.page == Page::Tour || showsUsersOwn, name);
            for (const Setting& each : info.mainControls)
                QVERIFY2(view->accepts(each) && each.control.kind != ControlSpec::Kind::None, name);
        }
    }

    void anAxisMovesOnlySettingsThatItsViewAccepts()
    {
        Cache cache;
        CacheAccess access(cache);
        const auto run = tryGetRun(access, sceneOf().run);
        for (const View* view : views()) {
            const PlaybackAxis* axis = view->info().axis;
            QVERIFY2(axis || !view->accepts(setting::layer), qPrintable(view->info().name));
            for (int stop = 0; axis && stop < axis->stops(*run).size(); ++stop) {
                Scene scene;
                axis->goTo(scene, *run, stop);
                QCOMPARE(axis->stopOf(scene, {}, *run), stop);
                for (const Setting& each : settings())
                    QVERIFY2(each.isDefault(scene) || view->accepts(each), qPrintable(view->info().name));
            }
        }
    }

    void onlyViewsThatSuitTheModelAreOffered()
    {
        std::unique_ptr<Driver> user;
        startAfresh(user);
        const auto offers = [&](const QString& label) {
            return std::ranges::any_of(user->window.findChildren<QAbstractButton*>(), [&](const QAbstractButton* each) {
                return each->isVisible() && each->text() == label;
            });
        };
        user->click("Experiment");
        QVERIFY(offers("Before and after") && offers("Each layer"));
        user->drop({fixture("models/vit-backbone")});
        QVERIFY(offers("Before and after") && !offers("Each layer"));
    }
};

VITRINE_TEST(ViewsTest)
#include "ViewsTest.moc"

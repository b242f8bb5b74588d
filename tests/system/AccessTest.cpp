#include "gui/window/shell/PlaybackStrip.h"
#include "tests/gui/window/Driver.h"
#include "tests/support/Views.h"

#include <QAccessible>
#include <QDialog>

using namespace vitrine;
using namespace vitrine::test;

class AccessTest : public QObject {
    Q_OBJECT

    static QString nameOf(QWidget* widget)
    {
        return QAccessible::queryAccessibleInterface(widget)->text(QAccessible::Name);
    }

    /// Goes once round with Tab. Lists what has no name, shows no focus, or is never reached.
    QStringList faultsOf(QWidget* top, const QString& where)
    {
        QStringList faults;
        const auto note = [&](QWidget* widget, const char* fault) {
            faults << QString("%1: %2 “%3” %4").arg(where, widget->metaObject()->className(), nameOf(widget), fault);
        };
        top->activateWindow();
        if (!QTest::qWaitForWindowActive(top))
            return {where + " is not active"};
        QSet<QWidget*> reached;
        for (QTest::keyClick(top->windowHandle(), Qt::Key_Tab); !reached.contains(top->focusWidget());) {
            QWidget* widget = top->focusWidget();
            reached << widget;
            if (nameOf(widget).isEmpty())
                note(widget, "has no name");
            const QImage focused = widget->grab().toImage();
            QTest::keyClick(top->windowHandle(), Qt::Key_Tab);
            if (widget->isVisible() && widget != top->focusWidget() && widget->grab().toImage() == focused)
                note(widget, "shows no focus");
        }
        for (QAbstractButton* button : top->findChildren<QAbstractButton*>())
            if (button->isVisible() && button->isEnabled() && button->window() == top && !reached.contains(button))
                note(button, "is never reached");
        return faults;
    }

    std::unique_ptr<Driver> m_user;

private slots:
    void init() { startAfresh(m_user); }
    void cleanup() { m_user.reset(); }

    void everyControlIsReachedNamedAndShowsFocus()
    {
        MainWindow& window = m_user->window;
        QStringList faults;
        for (const char* view : {"rollout", "attention", "heads", "deletion", "relevance", "experiment", "distance",
                                 "tour-attention", "tour-norm", "tour-classes"}) {
            m_user->session().edit([&](Scene& scene) { scene.figure.view = view; });
            m_user->settle();
            faults << faultsOf(&window, view);
        }
        for (const char* action : {"export", "models", "teach", "help"}) {
            window.findChild<QAction*>(action)->trigger();
            auto* dialog = qobject_cast<QDialog*>(QApplication::activeModalWidget());
            QVERIFY2(dialog, action);
            QTest::qWait(100);
            faults << faultsOf(dialog, action);
            dialog->reject();
            m_user->activate();
        }
        window.findChild<QAction*>("add slide")->trigger();
        m_user->settle();
        faults << faultsOf(&window, "lesson");
        m_user->press(Qt::Key_W, Qt::ControlModifier);
        faults << faultsOf(&window, "start");
        for (const QString& fault : faults)
            qWarning().noquote() << fault;
        QCOMPARE(faults.size(), 0);
    }

    void everyFigureSaysWhatItShows()
    {
        for (const View* view : viewsFor()) {
            m_user->session().edit([&](Scene& scene) { scene.figure.view = view->info().name; });
            m_user->settle();
            const Caption& caption = m_user->rendered().caption;
            QVERIFY(view->info().name == "text" || caption.shows.size() > 20); // A text slide has its own words.
            QVERIFY(nameOf(&m_user->canvas()).contains(caption.title));
            QVERIFY(m_user->canvas().accessibleDescription().startsWith(caption.shows));
        }
    }

    void keysDoWhatThePointerDoes()
    {
        Driver& user = *m_user;
        const auto point = [&](std::initializer_list<Qt::Key> keys) {
            for (const Qt::Key key : keys)
                user.press(key, Qt::ControlModifier);
        };
        const auto toCorner = [&] {
            for (int i = 0; i < 5; ++i)
                point({Qt::Key_Up, Qt::Key_Left});
        };
        toCorner();
        point({Qt::Key_Right, Qt::Key_Down, Qt::Key_Down});
        QVERIFY(user.canvas().accessibleDescription().startsWith("Row 3, column 2"));
        user.press(Qt::Key_Return);
        QVERIFY(user.rendered().at.patch == (Patch{2, 1}));

        // From a button, Enter presses it and the arrows go back to the figure.
        for (QAbstractButton* button : user.window.findChildren<QAbstractButton*>())
            if (button->text() == "Experiment")
                button->setFocus(Qt::TabFocusReason);
        user.press(Qt::Key_Return);
        QVERIFY(user.session().page() == Page::Experiment);
        toCorner();
        user.press(Qt::Key_Return);
        point({Qt::Key_Right});
        user.press(Qt::Key_Return);
        QCOMPARE(settingForFlag("mask").get(user.session().scene()), "1,1:1,2");
        user.press(Qt::Key_Return, Qt::ShiftModifier);
        QCOMPARE(settingForFlag("mask").get(user.session().scene()), "1,1");
    }
};

VITRINE_TEST(AccessTest)
#include "AccessTest.moc"

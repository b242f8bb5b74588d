#pragma once

#include "gui/window/shell/Canvas.h"
#include "gui/window/shell/MainWindow.h"
#include "gui/window/widgets/Banner.h"
#include "tests/support/Drag.h"
#include "tests/support/Scenes.h"

#include <QApplication>
#include <QDropEvent>
#include <QMessageBox>
#include <QMimeData>
#include <QSettings>

namespace vitrine::test {

/// A window, worked as a user would. Each step returns once the window has come to rest.
class Driver {
public:
    /// An empty `model` leaves the saved one.
    explicit Driver(const QString& model = fixture("models/vit"))
    {
        window.start({}, [&](Scene scene) {
            if (!model.isEmpty())
                scene.run.model = model;
            return scene;
        });
        window.show();
        window.resize(1280, 720);
        activate();
    }

    void activate()
    {
        window.activateWindow();
        QVERIFY(QTest::qWaitForWindowActive(&window));
        settle();
    }

    void settle()
    {
        // A new figure can show or hide a bar. Qt updates one level of layouts a turn, and the figure is then redrawn.
        const auto isAtRest = [&] {
            for (int turn = 0; turn < 4 && window.isSettled(); ++turn)
                QCoreApplication::processEvents();
            return window.isSettled();
        };
        QVERIFY(QTest::qWaitFor(isAtRest, 60'000));
    }

    void drop(const QMimeData& data)
    {
        QDragEnterEvent enter = dragEnter({600, 300}, Qt::CopyAction | Qt::MoveAction, data);
        QApplication::sendEvent(&window, &enter);
        QDropEvent drop({600, 300}, Qt::CopyAction | Qt::MoveAction, &data, Qt::LeftButton, {});
        if (enter.isAccepted())
            QApplication::sendEvent(&window, &drop);
        settle();
    }

    void drop(const QStringList& paths)
    {
        QList<QUrl> urls;
        for (const QString& path : paths)
            urls << QUrl::fromLocalFile(path);
        QMimeData data;
        data.setUrls(urls);
        drop(data);
    }

    void press(Qt::Key key, Qt::KeyboardModifiers modifiers = {})
    {
        QTest::keyClick(window.windowHandle(), key, modifiers);
        settle();
    }

    void point(QPointF at)
    {
        for (const QPoint gap : {QPoint(1, 0), QPoint()})
            QTest::mouseMove(window.windowHandle(), canvas().mapTo(&window, at.toPoint() - gap));
        settle();
    }

    void click(QPointF at, Qt::KeyboardModifiers modifiers = {})
    {
        QTest::mouseClick(&canvas(), Qt::LeftButton, modifiers, at.toPoint());
        settle();
    }

    /// The visible button with that text, accessible name or object name.
    void click(const QString& name)
    {
        const auto buttons = window.findChildren<QAbstractButton*>();
        const auto found = std::ranges::find_if(buttons, [&](const QAbstractButton* button) {
            return button->isVisible() &&
                   QStringList{button->text(), button->accessibleName(), button->objectName()}.contains(name);
        });
        QVERIFY2(found != buttons.end(), qPrintable(name));
        QTest::mouseClick(*found, Qt::LeftButton, {}, {20, (*found)->height() / 2});
        settle();
    }

    /// The visible widget with that accessible name; or null.
    template <typename Widget>
    Widget* named(const QString& name)
    {
        for (Widget* widget : window.findChildren<Widget*>())
            if (widget->isVisible() && widget->accessibleName() == name)
                return widget;
        return nullptr;
    }

    /// Gives `answer` to the question that `ask` brings up, and says whether one came.
    bool answering(const QString& answer, const std::function<void()>& ask)
    {
        bool wasAsked = false;
        QTimer timer;
        QObject::connect(&timer, &QTimer::timeout, &timer, [&] {
            if (auto* box = qobject_cast<QMessageBox*>(QApplication::activeModalWidget())) {
                const auto buttons = box->buttons();
                const auto found = std::ranges::find(buttons, answer, &QAbstractButton::text);
                wasAsked = found != buttons.end();
                (wasAsked ? *found : box->escapeButton())->click();
            }
        });
        timer.start(5);
        ask();
        if (window.isVisible() && !QApplication::activeModalWidget())
            activate();
        return wasAsked;
    }

    /// Sets up a view of the open photo, with `flags` as sceneOf() takes them, and adds it to the lesson.
    void addSlide(const QString& title, const QString& flags)
    {
        session().edit([&](Scene& scene) {
            const QString photo = scene.run.photo.name;
            scene = sceneOf(flags);
            scene.run.photo.name = photo;
        });
        settle();
        press(Qt::Key_L, Qt::ControlModifier);
        editor().setText(&Slide::title, title);
        settle();
    }

    /// `frame` counts the figure's photos, in the order that they are drawn.
    QPointF centreOf(Patch patch, int frame = 0)
    {
        for (const Group& group : rendered().figure.groups)
            for (const PhotoFrame& each : group.frames)
                if (frame-- == 0)
                    return rendered().figure.transform(group).map(each.patchRect(patch).center());
        return {};
    }

    Canvas& canvas() { return *window.findChild<Canvas*>(); }
    LessonEditor& editor() { return window.lessons().editor(); }
    Session& session() { return window.session(); }
    const RenderedFigure& rendered() { return session().rendered(); }
    QString predictions() const { return window.findChild<QWidget*>("predictions")->accessibleDescription(); }
    QString banner(const QString& name = "problem") const
    {
        const Banner* found = window.findChild<Banner*>(name);
        return found->isVisible() ? found->text() : QString();
    }

    MainWindow window;
};

/// A window with no saved settings, and the fixture photo open.
inline void startAfresh(std::unique_ptr<Driver>& user)
{
    user.reset();
    QSettings().clear();
    user = std::make_unique<Driver>();
    user->drop({fixture("models/photo.png")});
}

} // namespace vitrine::test

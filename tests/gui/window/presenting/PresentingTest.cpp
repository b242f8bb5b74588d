#include "tests/gui/window/Driver.h"
#include "tests/support/Views.h"

#include <QSignalSpy>

using namespace vitrine;
using namespace vitrine::test;

class PresentingTest : public QObject {
    Q_OBJECT

    QImage seen() { return m_user->canvas().grab().toImage(); }
    QString words() { return m_user->rendered().figure.words(); }
    QString answer() { return m_user->rendered().run->predictions(1)[0].label; }

    void present()
    {
        m_user->press(Qt::Key_F5);
        m_user->window.setGeometry(0, 0, 1280, 720);
        m_user->settle();
    }

    void drag(QPoint from, QPoint to, const std::function<void()>& beforeRelease = {})
    {
        QWindow* window = m_user->window.windowHandle();
        QTest::mousePress(window, Qt::LeftButton, {}, from);
        for (const QPoint point : {(from + to) / 2, to})
            QTest::mouseMove(window, point);
        if (beforeRelease)
            beforeRelease();
        QTest::mouseRelease(window, Qt::LeftButton, {}, to);
        m_user->settle();
    }

    std::unique_ptr<Driver> m_user;

private slots:
    void init() { startAfresh(m_user); }
    void cleanup() { m_user.reset(); }

    void aSlideOpensHiddenUntilTheNextKey()
    {
        m_user->addSlide("What is it?", "view=relevance");
        auto* chooser = m_user->window.findChild<QPushButton*>("hiddenPart");
        emit chooser->menu()->aboutToShow();
        chooser->menu()->actions()[int(HiddenPart::Predictions)]->trigger();
        m_user->addSlide("Next", "view=patches");
        m_user->window.lessons().goTo(0);
        m_user->settle();
        QVERIFY(m_user->rendered().caption.subtitle.text().contains(answer()));

        int leaks = 0;
        const auto watch = connect(&m_user->session(), &Session::renderedChanged, this,
                                   [&] { leaks += int(m_user->rendered().isSlide && words().contains(answer())); });
        m_user->window.findChild<QAction*>("present")->trigger();
        const QImage first = seen(); // Nothing has been drawn for the audience yet.
        for (int y = 60; y < first.height(); y += 20)
            QCOMPARE(first.pixel(first.width() / 2, y), first.pixel(0, first.height() - 1));
        m_user->settle();
        m_user->drop({fixture("photos/jpeg6.turned.jpg")});
        disconnect(watch);
        QCOMPARE(leaks, 0);

        m_user->press(Qt::Key_Right);
        QVERIFY(m_user->editor().current() == 0 && words().contains(answer()));
        m_user->press(Qt::Key_H);
        QVERIFY(!words().contains(answer()));
        m_user->press(Qt::Key_Right);
        m_user->press(Qt::Key_Right);
        QCOMPARE(m_user->editor().current(), 1);
        m_user->press(Qt::Key_Left);
        QVERIFY(!words().contains(answer()));
    }

    void noViewGivesTheAnswerAway()
    {
        // Two sets of names, so that whatever names a class differs; and two layers, so that a map does.
        const QTemporaryDir folder;
        for (const QString name : {"a", "b"}) {
            QFile file(folder.filePath(name));
            QVERIFY(file.open(QIODevice::WriteOnly));
            for (int i = 0; i < 10; ++i)
                file.write((name + QString::number(i) + '\n').toLatin1());
        }
        Cache cache;
        const auto drawn = [&](const QString& flags, HiddenPart hidden, const QString& labels) {
            Scene scene = sceneOf(flags);
            scene.run.labels = folder.filePath(labels);
            CacheAccess access(cache);
            return renderFigure(scene, access, {.size = {1024, 576}, .slide = SlideDress{"A question", hidden, true}})
                .image;
        };
        const QImage photoAlone = drawn("view=lens", HiddenPart::Both, "a");
        for (const View* view : viewsFor()) {
            const QString flags = "view=" + view->info().name;
            for (const QString& each : {flags, flags + " compare-photo=sample:coffee"})
                QVERIFY2(drawn(each, HiddenPart::Predictions, "a") == drawn(each, HiddenPart::Predictions, "b"),
                         qPrintable(each));
            if (view->isOneMap())
                QVERIFY2(drawn(flags + " layer=1 query=cls", HiddenPart::Both, "a") == photoAlone &&
                             drawn(flags + " layer=1 query=cls", HiddenPart::Map, "a") ==
                                 drawn(flags + " layer=3 query=cls", HiddenPart::Map, "a"),
                         qPrintable(flags));
        }
        QVERIFY(drawn("view=rollout", HiddenPart::Map, "a") != drawn("view=rollout", HiddenPart::Map, "b"));
        QVERIFY(drawn("view=rollout", HiddenPart::Predictions, "a") != photoAlone);
    }

    void noKeyOpensAListOrAPreviewOfTheHiddenAnswer()
    {
        m_user->addSlide("Which class?", "view=relevance");
        m_user->editor().setHidden(HiddenPart::Both);
        present();
        for (const QAction* action : m_user->window.actions())
            for (const QKeySequence& keys : action->shortcuts()) {
                if (!action->isEnabled() || action->objectName() == "quit" || keys[0].key() == Qt::Key_Escape ||
                    QStringList{"help", "glossary"}.contains(action->objectName()))
                    continue;
                QTest::sendKeyEvent(QTest::Click, m_user->window.windowHandle(), keys[0].key(), QString(),
                                    keys[0].keyboardModifiers());
                QVERIFY2(!QApplication::activePopupWidget() && !QApplication::activeModalWidget(),
                         qPrintable(action->objectName()));
                m_user->window.lessons().presentation().start(0);
                m_user->settle();
            }
        QVERIFY(!m_user->window.findChild<QAction*>("class a")->isEnabled());
        m_user->press(Qt::Key_Right);
        QVERIFY(m_user->window.findChild<QAction*>("class a")->isEnabled());
    }

    void aSlideHasPredictionsOnlyIfItsAuthorSaysSo()
    {
        m_user->addSlide("The photo", "view=patches");
        for (const bool has : {false, true}) {
            present();
            QCOMPARE(words().contains(answer()), has);
            m_user->press(Qt::Key_Escape);
            m_user->click("Present with predictions");
        }
    }

    void wordsCanBeTypedOnOneScreen()
    {
        m_user->session().setModel(fixture("models/clip"));
        m_user->settle();
        for (int i = 0; i < 2; ++i)
            m_user->press(Qt::Key_L, Qt::ControlModifier);
        present();
        m_user->press(Qt::Key_W);
        for (const char letter : QByteArray("Dog ears 2."))
            QTest::keyClick(m_user->window.windowHandle(), letter);
        m_user->press(Qt::Key_Return);
        QVERIFY(m_user->rendered().run->labels->full.contains("Dog ears 2.") && m_user->editor().current() == 0);
        m_user->press(Qt::Key_PageDown);
        m_user->press(Qt::Key_B);
        QVERIFY(m_user->editor().current() == 1 && m_user->canvas().isBlack());
    }

    void aNumberJumpsToItsSlide()
    {
        for (int i = 0; i < 12; ++i)
            m_user->press(Qt::Key_L, Qt::ControlModifier);
        present();
        const auto after = [&](std::initializer_list<Qt::Key> keys) {
            for (const Qt::Key key : keys)
                m_user->press(key);
            return m_user->editor().current() + 1;
        };
        QCOMPARE(after({Qt::Key_1, Qt::Key_1}), 1);
        QCOMPARE(after({Qt::Key_Return}), 11);
        QCOMPARE(after({Qt::Key_3, Qt::Key_9, Qt::Key_Backspace, Qt::Key_Enter}), 3);
        QCOMPARE(after({Qt::Key_1, Qt::Key_3, Qt::Key_Return}), 3);
        QCOMPARE(after({Qt::Key_7, Qt::Key_Escape, Qt::Key_Return}), 4);
    }

    void aDragPointsOrDraws()
    {
        m_user->addSlide("One", "view=rollout");
        m_user->addSlide("Two", "view=rollout");
        present();
        const QSignalSpy drags(&m_user->canvas(), &Canvas::dragStarted);
        const QPoint from(300, 300);
        const QPoint to(500, 400);
        const auto colourAt = [&](QPoint point) { return seen().pixelColor(point); };
        const QColor plain = colourAt((from + to) / 2);
        drag(from, to, [&] { QCOMPARE(colourAt(to), QColor(0xFF, 0x2D, 0x37)); });
        QVERIFY(drags.isEmpty());
        m_user->point({5, 700});
        QCOMPARE(colourAt((from + to) / 2), plain);

        m_user->press(Qt::Key_L);
        m_user->point(from);
        QCOMPARE(colourAt(from), QColor(0xFF, 0x2D, 0x37));

        m_user->press(Qt::Key_D);
        for (const auto& [key, modifiers] : {std::pair(Qt::Key_E, Qt::NoModifier),
                                             {Qt::Key_Z, Qt::ControlModifier},
                                             {Qt::Key_Right, Qt::NoModifier}}) {
            drag(from, to);
            QCOMPARE(colourAt((from + to) / 2), QColor(0x2B, 0xE5, 0x84));
            m_user->press(key, modifiers);
            QCOMPARE(colourAt((from + to) / 2), plain);
        }
        QVERIFY(!m_user->session().scene().figure.query.isPinned());
        drag(from, to);
        QVERIFY(m_user->canvas().ink().hasStrokes());
        m_user->window.setGeometry(0, 0, 1024, 768);
        m_user->settle();
        QVERIFY(!m_user->canvas().ink().hasStrokes());
    }

    void simpleLastsForTheTalkAndChangesNoSlide()
    {
        m_user->addSlide("One", "view=rollout");
        m_user->addSlide("Two", "view=heads");
        const Lesson lesson = m_user->editor().lesson();
        present();
        m_user->press(Qt::Key_V);
        m_user->press(Qt::Key_Right);
        QVERIFY(m_user->session().scene().figure.simple);
        m_user->press(Qt::Key_B);
        QCOMPARE(seen().pixelColor(640, 360), QColor(Qt::black));
        m_user->press(Qt::Key_Escape);
        m_user->press(Qt::Key_G);
        m_user->window.lessons().presentation().end();
        m_user->settle();
        QVERIFY(!m_user->session().scene().figure.simple);
        m_user->window.lessons().goTo(0);
        QVERIFY(m_user->editor().lesson() == lesson);
    }
};

VITRINE_TEST(PresentingTest)
#include "PresentingTest.moc"
